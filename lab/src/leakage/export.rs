//! Traces as NumPy files, in the types that SCALib takes.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::experiment::{self, Experiment, PER_CLASS, Seed, class_of};
use super::samples::Samples;
use crate::paths;
use crate::replay::Channel;

const HEADER_LEN: usize = 128;
const MOST_BYTES: u64 = 8 << 30;

/// Writes the traces of the first seed, the classes in turn.
///
/// `NAME-weight.npy` and `NAME-distance.npy` hold a row of `int16` for each trace: the points of
/// the value channel, and those of all others. `NAME-labels.npy` holds a `uint16` for each: 0 for
/// the fixed class, 1 for the random one.
pub fn write(experiment: &Experiment, traces: u32, folder: &Path, name: &str) -> Result<()> {
    let (recording, rows) = (&experiment.recording, 2 * traces as usize);
    let bytes = 2 * rows as u64 * recording.points.len() as u64;
    ensure!(bytes <= MOST_BYTES, "the export would take {} GiB; lower `--traces`", bytes >> 30);
    let path = |part: &str| paths::result(folder, name, &format!("-{part}.npy"));
    let part = |part, is_value: bool| {
        let points =
            recording.points.iter().filter(|it| (it.channel == Channel::Value) == is_value);
        let columns: Vec<_> = points.map(|point| point.sample).collect();
        let file = Rows::create(&path(part), "i2", &format!("{rows}, {}", columns.len()))?;
        anyhow::Ok((file, columns))
    };
    let mut parts = [part("weight", true)?, part("distance", false)?];
    let mut labels = Rows::create(&path("labels"), "u2", &format!("{rows},"))?;

    let mut samples = Samples::new(recording.samples);
    for batch in experiment::batches(traces) {
        experiment.run(Seed::First, batch, &mut samples)?;
        let lanes = (0..PER_CLASS).flat_map(|lane| [lane, PER_CLASS + lane]);
        for lane in lanes.filter(|&lane| experiment::is_wanted(batch, lane, traces)) {
            for (file, columns) in &mut parts {
                file.write(samples.of(lane, columns))?;
            }
            labels.write([class_of(lane) as u8].into_iter())?;
        }
    }
    Ok(())
}

/// An array of 16-bit numbers.
struct Rows(File);

impl Rows {
    fn create(path: &Path, element: &str, shape: &str) -> Result<Self> {
        // Version 1.0: the magic string, the length of the rest, and a padded dictionary.
        let rest = HEADER_LEN - 10;
        let fields =
            format!("{{'descr': '<{element}', 'fortran_order': False, 'shape': ({shape})}}");
        let fields = format!("{fields:<0$}\n", rest - 1);
        paths::write(
            path,
            [b"\x93NUMPY\x01\x00", &[rest as u8, 0][..], fields.as_bytes()].concat(),
        )?;
        Ok(Self(File::options().append(true).open(path)?))
    }

    fn write(&mut self, values: impl Iterator<Item = u8>) -> Result<()> {
        let bytes: Vec<_> = values.flat_map(|value| [value, 0]).collect();
        self.0.write_all(&bytes).context("cannot write the export")
    }
}
