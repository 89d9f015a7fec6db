//! What each defence buys: the traces until noisy simulated power shows a leak, or gives up a piece
//! of the key. `docs/recovery.md` has the method.

mod balanced;
mod chart;
mod detection;
mod figure;
mod key;
mod noise;
mod report;
mod target;
mod traces;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use catalogue::Filter;
use emulator::Threads;
use emulator::firmware::{Build, Images};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use results::paths;

use crate::replay::{Channel, LANES};
use figure::Finding;
use noise::Snr;
use target::{Kind, Target};
use traces::{Source, USUAL_CHANNELS};

const FULL_TRACES: u32 = 32_768;
/// The formulas are rough for a handful of traces, and resampling is rough for many.
const MOST_DISAGREEMENT: f64 = 2.0;
/// Without masks, a circuit and a table still leak other words.
const MOST_GAIN_OF_ZERO_MASKS: u64 = 10;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    filter: Filter,
    /// The variance of a random word's weight over that of the noise, from 0.001 to 100
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_values_t = Snr::USUAL)]
    #[arg(allow_negative_numbers = true)]
    snr: Vec<Snr>,
    /// The channels that leak [default: all but flash, bank and those of interrupts]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_enum)]
    #[arg(default_values_t = USUAL_CHANNELS, hide_default_value = true)]
    channels: Vec<Channel>,
    /// The most traces that one analysis simulates; fewer give rougher figures and lower bounds
    #[arg(long, value_name = "N", default_value_t = FULL_TRACES)]
    #[arg(value_parser = clap::value_parser!(u32).range(4_096..=262_144))]
    traces: u32,
    /// Print only `cipher variant snr detection key`, separated by tabs
    #[arg(long)]
    tsv: bool,
    /// Where the chart goes [default: target/lab/img]
    #[arg(long, value_name = "DIR", conflicts_with = "tsv")]
    charts: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

/// What is simulated.
#[derive(Clone, Copy)]
struct Model<'a> {
    ratios: &'a [Snr],
    channels: &'a [Channel],
    traces: u32,
}

/// What was measured of one target, at each ratio of signal to noise.
struct Row {
    target: Target,
    detection: Vec<Finding>,
    /// Empty for a cipher whose key is not sought.
    key: Vec<Finding>,
}

pub fn run(options: &Options) -> Result<()> {
    options.threads.start()?;
    let Options { snr: ratios, channels, traces, .. } = options;
    let (rows, failures) = measure(&options.filter, Model { ratios, channels, traces: *traces })?;
    if options.tsv {
        report::print_tsv(&rows, ratios);
    } else {
        report::print(&rows, ratios);
        let folder = options.charts.clone().unwrap_or(paths::output().join("img"));
        chart::draw(&rows, ratios, &folder.join("recovery.svg"))?;
    }
    check(&rows, failures)
}

/// Prints the tables for some targets, with the usual options.
pub fn demonstrate(filter: &Filter) -> Result<()> {
    let model = Model { ratios: &Snr::USUAL, channels: &USUAL_CHANNELS, traces: FULL_TRACES };
    let (rows, failures) = measure(filter, model)?;
    report::print(&rows, &Snr::USUAL);
    check(&rows, failures)
}

/// Also says which targets could not be measured. They do not stop the others.
fn measure(filter: &Filter, model: Model) -> Result<(Vec<Row>, Vec<String>)> {
    let targets = Target::select(filter)?;
    let images = Build::CORTEX_M4.compile(targets.iter().map(Target::program))?;
    let progress = ProgressBar::new(targets.len() as u64)
        .with_style(ProgressStyle::with_template("{pos} of {len} {wide_bar} {elapsed}")?);
    let measure_one = |&target: &Target| {
        let started = Instant::now();
        let row = Row::measure(target, &images, model);
        progress.suspend(|| eprintln!("{target}: {:.1?}", started.elapsed()));
        progress.inc(1);
        row.with_context(|| target.to_string())
    };
    let results: Vec<_> = targets.par_iter().with_max_len(1).map(measure_one).collect();
    progress.finish_and_clear();

    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(row) => rows.push(row),
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    Ok((rows, failures))
}

fn check(rows: &[Row], mut failures: Vec<String>) -> Result<()> {
    for row in rows {
        failures.extend(row.check(rows).err().map(|error| format!("{}: {error}", row.target)));
    }
    ensure!(failures.is_empty(), "not passed:\n{}", failures.join("\n"));
    Ok(())
}

impl Row {
    fn measure(target: Target, images: &Images, model: Model) -> Result<Self> {
        let (ratios, batches) = (model.ratios, model.traces as usize / LANES);
        let source = Source::new(target, images.get(&target.program())?, model.channels)?;
        let detection = detection::measure(&source, ratios, batches / 4)?;
        Ok(Self { target, detection, key: key::measure(&source, ratios, batches)? })
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.detection.iter().chain(&self.key)
    }

    /// Judges the controls and the formulas. No count of traces fails a type.
    fn check(&self, rows: &[Self]) -> Result<()> {
        for factor in self.findings().filter_map(|finding| finding.disagreement) {
            ensure!(factor <= MOST_DISAGREEMENT, "formula and resampling differ {factor:.1}-fold");
        }
        let mut found = self.findings().map(|finding| finding.figure.found());
        match self.target.kind {
            Kind::Shuffled => ensure!(found.all(|it| it.is_none()), "the control found something"),
            Kind::ZeroMasks => {
                let table = rows.iter().find(|row| row.target == self.target.unprotected());
                let table = table.context("`Table` was not measured")?;
                let is_close = |(ours, table): (Option<u64>, &Finding)| {
                    let both = ours.zip(table.figure.found());
                    both.is_some_and(|(ours, table)| ours <= MOST_GAIN_OF_ZERO_MASKS * table)
                };
                ensure!(found.zip(table.findings()).all(is_close), "it does better than `Table`");
            }
            Kind::Type | Kind::Balanced(_) => {}
        }
        Ok(())
    }
}
