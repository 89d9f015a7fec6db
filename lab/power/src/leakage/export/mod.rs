//! Traces as NumPy files, in the types that SCALib takes. `docs/recovery.md` describes the files.

mod npy;
mod options;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{array, fs};

use anyhow::{Result, ensure};
use emulator::firmware::Image;
use indicatif::HumanBytes;
use results::paths;
use results::units::grouped;

use super::experiment::inputs::Class;
use super::experiment::samples::Samples;
use super::experiment::{self, Job, PER_CLASS, Seed, class_of};
use super::targets::Target;
use crate::replay::{Channel, LANES, Point, Recording, Trace, Watch};
use npy::{Element, Rows};

pub use options::Options;

const MOST_BYTES: u64 = 8 << 30;

/// The arrays of samples: those of the value channel, and all others.
const ARRAYS: [&str; 2] = ["weight", "distance"];

/// Writes the traces of the first seed, the classes in turn.
pub fn write(
    options: &Options,
    target: &Target,
    image: &Image,
    traces: u32,
    folder: &Path,
) -> Result<()> {
    let (job, name) = ((target.job)(image)?, target.name());
    ensure!(!options.one_key || target.subject.is_some(), "`--export-one-key` needs a cipher");
    let trace = |class, number| {
        let of = |class, seed| experiment::trace(&*job, target.masking, seed, class, number);
        let mut trace = of(class, Seed::First);
        if options.one_key && class == Class::Random {
            trace.inputs[0] = of(Class::Fixed, Seed::Second).inputs.swap_remove(0);
        }
        trace
    };
    let reference = trace(Class::Fixed, 0);
    let recording = Recording::new(image, job.calls(), &reference, Watch::EVERY_SAMPLE)?;
    let (weights, distances): (Vec<_>, _) =
        options.points(&recording)?.into_iter().partition(|it| it.channel == Channel::Value);
    let points = [weights, distances];
    let map = column_map(&recording, &points)?;
    let columns = points.map(|points| Vec::from_iter(points.iter().map(|point| point.sample)));

    let outputs = recording.calls.iter().flat_map(|call| &call.outputs);
    let blank: Vec<_> = outputs.map(|buffer| vec![0; buffer.len]).collect();
    let mut shapes = vec![("labels", Element::Label, 1)];
    shapes.extend(ARRAYS.iter().zip(&columns).map(|(&part, it)| (part, Element::Sample, it.len())));
    let parts = data(&*job, &reference, &blank);
    shapes.extend(parts.iter().map(|(part, bytes)| (*part, Element::Byte, bytes.len())));

    let rows = 2 * traces as usize;
    let arrays = shapes.iter().map(|&(_, element, width)| Rows::size(element, rows, width));
    let bytes = arrays.sum::<u64>() + map.len() as u64;
    let count = grouped(columns.iter().map(Vec::len).sum::<usize>() as u64);
    let size =
        format!("{} traces of {count} samples take {}", grouped(rows as u64), HumanBytes(bytes));
    ensure!(
        bytes <= MOST_BYTES,
        "{size}; lower `--traces`, or narrow the export with `--export-channels` or `--export-steps`"
    );
    eprintln!("{name}: {size} in {}", folder.display());

    paths::write(&paths::result(folder, &name, "-columns.tsv"), map)?;
    let mut files = BTreeMap::new();
    for (part, element, width) in shapes {
        let path = paths::result(folder, &name, &format!("-{part}.npy"));
        if width > 0 {
            files.insert(part, Rows::create(&path, element, rows, width)?);
        } else {
            // One from an earlier export would not fit the others.
            fs::remove_file(path).ok();
        }
    }
    let mut samples = Samples::new(recording.samples);
    for batch in experiment::batches(traces) {
        let all: [_; LANES] =
            array::from_fn(|lane| trace(class_of(lane), batch * PER_CLASS + lane % PER_CLASS));
        let outputs = recording.replay(&all, batch == 0, &mut samples)?;
        let lanes = (0..PER_CLASS).flat_map(|lane| [lane, PER_CLASS + lane]);
        for lane in lanes.filter(|&lane| experiment::is_wanted(batch, lane, traces)) {
            job.check(class_of(lane), &all[lane].inputs, &outputs[lane])?;
            let mut parts = data(&*job, &all[lane], &outputs[lane]);
            parts.push(("labels", vec![class_of(lane) as u8]));
            let of_lane = columns.iter().map(|columns| samples.of(lane, columns).collect());
            for (part, row) in parts.into_iter().chain(ARRAYS.into_iter().zip(of_lane)) {
                files.get_mut(part).map_or(Ok(()), |file| file.write(&row))?;
            }
        }
    }
    files.into_values().try_for_each(Rows::finish)
}

/// What a trace took and gave, as the firmware saw it and with its shares joined.
fn data(job: &dyn Job, trace: &Trace, outputs: &[Vec<u8>]) -> Vec<(&'static str, Vec<u8>)> {
    let mut parts = job.secrets(&trace.inputs, outputs);
    parts.extend([("input-shares", trace.inputs.concat()), ("output-shares", outputs.concat())]);
    parts
}

/// A line for each column of the two arrays of samples.
fn column_map(recording: &Recording, points: &[Vec<Point>; 2]) -> Result<String> {
    let site = |point: &Point| recording.path.site(point.step);
    let places = recording.path.places(recording.image, points.iter().flatten().map(site));
    let mut map = String::from("array\tcolumn\tchannel\twire\tcall\tstep\taddress\tinstruction\n");
    for (array, points) in ARRAYS.iter().zip(points) {
        for (column, point @ Point { channel, wire, step, .. }) in points.iter().enumerate() {
            let (channel, call) = (options::word_for(*channel), recording.call_at(*step));
            let instruction = places[&site(point)].instruction.replacen("  ", "\t", 1);
            writeln!(map, "{array}\t{column}\t{channel}\t{wire}\t{call}\t{step}\t{instruction}")?;
        }
    }
    Ok(map)
}
