//! First-order leakage tests on simulated power traces of the Cortex-M4 code.

mod campaign;
mod checkpoint;
mod ciphers;
mod correlation;
mod export;
mod gadgets;
mod inputs;
mod outcome;
mod report;
mod target;
mod trace;
mod welch;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::device::Device;
use crate::filter::Filter;
use crate::firmware::{Build, Image, Images};
use crate::paths;
use crate::subject::{Cipher, Variant};
use crate::table::grouped;
use crate::workers::Workers;
use campaign::{Campaign, FEWEST_TRACES};
use checkpoint::Checkpoint;
use correlation::Analysis;
use export::Export;
use outcome::Outcome;
use target::Target;
use trace::Layout;

const USUAL_KEY_BYTES: u8 = 16;

// Traces in each class.
const FULL_TRACES: u32 = 10_000;
/// For MARS with fixed addresses.
const LONG_TRACES: u32 = 2_000;
/// A cipher without masks shows in far fewer.
const CONTROL_TRACES: u32 = 200;

/// What `--quick` spends on one cipher type.
const QUICK_INSTRUCTIONS: u64 = 15_000_000;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    filter: Filter,
    /// Test gadgets in full and ciphers briefly, which finds only gross leaks in those
    #[arg(long)]
    quick: bool,
    /// Traces in each class [default: 10,000, and 2,000 for `mars::Masked`]
    #[arg(long, value_name = "N", conflicts_with = "quick")]
    #[arg(value_parser = clap::value_parser!(u32).range(FEWEST_TRACES as i64..=welch::MOST_TRACES as i64))]
    traces: Option<u32>,
    /// The length of the ciphers' keys
    #[arg(long, value_name = "N", default_value_t = USUAL_KEY_BYTES, value_parser = clap::value_parser!(u8).range(1..))]
    key_bytes: u8,
    /// Also write the traces and their labels to the results folder, as NumPy files
    #[arg(long)]
    export: bool,
    /// Go on from the saved results and sums, where the code has not changed
    #[arg(long, conflicts_with = "export")]
    resume: bool,
    /// Run nothing, and report the saved results
    #[arg(long, conflicts_with_all = ["resume", "export", "traces"])]
    report: bool,
    /// Where results are saved [default: target/lab/leakage, or leakage-quick]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Where the plots go [default: the results folder]
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
    #[command(flatten)]
    workers: Workers,
}

impl Options {
    fn folder(&self) -> PathBuf {
        let name = if self.quick { "leakage-quick" } else { "leakage" };
        let folder = self.results.clone().unwrap_or_else(|| paths::output().join(name));
        match self.key_bytes {
            USUAL_KEY_BYTES => folder,
            other => folder.join(format!("key-{other}")),
        }
    }

    fn traces(&self, target: Target, instructions: u64) -> u32 {
        let Some(subject) = target.subject() else { return self.traces.unwrap_or(FULL_TRACES) };
        let full = match (subject.cipher, subject.variant) {
            _ if target.is_control() => CONTROL_TRACES,
            (Cipher::Mars, Variant::Masked(_)) => LONG_TRACES,
            _ => FULL_TRACES,
        };
        let fitting = (QUICK_INSTRUCTIONS / (2 * instructions)) as u32;
        self.traces.unwrap_or(if self.quick { fitting.clamp(FEWEST_TRACES, full) } else { full })
    }
}

pub fn run(options: &Options) -> Result<()> {
    // `None` stands for the correlation analysis.
    let all = Target::all().into_iter().map(Some).chain([None]).collect();
    let tags = |it: &Option<Target>| it.map_or(vec![correlation::NAME.into()], |it| it.tags());
    let chosen = options.filter.select(all, tags)?;
    let targets: Vec<_> = chosen.iter().flatten().copied().collect();
    let analysed = if targets.len() < chosen.len() { &correlation::TARGETS[..] } else { &[] };

    let programs = targets.iter().chain(analysed.iter().map(|it| &it.0)).map(Target::program);
    let images = (!options.report).then(|| Build::CORTEX_M4.compile(programs)).transpose()?;
    let mut failed = Vec::new();
    let mut fail = |name: &str, error: anyhow::Error| {
        eprintln!("{name}: {error:#}");
        failed.push(name.to_owned());
    };
    let mut outcomes = Vec::new();
    for target in targets {
        let outcome = match &images {
            Some(images) => images.get(&target.program()).and_then(|it| test(options, target, it)),
            None => saved(options, &target.name()),
        };
        match outcome.inspect(report::print_leaks) {
            Ok(outcome) => outcomes.push(outcome),
            Err(error) => fail(&target.name(), error),
        }
    }
    let analyses = match &images {
        _ if analysed.is_empty() => Ok(Vec::new()),
        Some(images) => analyse(options, images),
        None => saved(options, correlation::NAME),
    };
    let analyses = analyses.map_err(|error| fail(correlation::NAME, error)).unwrap_or_default();

    report::print(&outcomes);
    correlation::print(&analyses);
    report::plot(&outcomes, &options.charts.clone().unwrap_or_else(|| options.folder()))?;
    failed.extend(outcomes.into_iter().filter(|it| !it.passes()).map(|it| it.name));
    failed.extend(analyses.iter().any(|it| !it.passes).then(|| correlation::NAME.into()));
    ensure!(failed.is_empty(), "not passed: {}", failed.join(", "));
    Ok(())
}

fn saved<T: serde::de::DeserializeOwned>(options: &Options, name: &str) -> Result<T> {
    outcome::load(&options.folder(), name)?.context("no result is saved")
}

fn test(options: &Options, target: Target, image: &Image) -> Result<Outcome> {
    let (name, folder, started) = (target.name(), options.folder(), Instant::now());
    let experiment = target.experiment(options.key_bytes.into(), image)?;
    let layout = Layout::record(image, |layout| {
        experiment.trace(&mut Device::new(image)?, experiment.inputs(0, 0), layout)
    })?;
    let (instructions, points) = (layout.instructions(), layout.points.len());
    let (traces, fingerprint) = (options.traces(target, instructions), layout.fingerprint());
    let is_current = |saved: &Outcome| saved.fingerprint == fingerprint && saved.traces >= traces;
    // A damaged file is simply measured again.
    let mut saved = outcome::load(&folder, &name).ok().flatten().filter(is_current);
    if let Some(saved) = saved.take_if(|_| options.resume) {
        eprintln!("{name}: the saved result stands");
        return Ok(saved);
    }

    let export =
        options.export.then(|| Export::create(&folder, &name, 2 * traces as usize, points));
    let (checkpoint, earlier) =
        Checkpoint::open(&folder, &name, layout.identity(), layout.samples());
    let earlier = earlier.filter(|[fixed, _]| options.resume && fixed.traces() <= traces);
    let campaign = Campaign {
        name: &name,
        experiment: &experiment,
        layout: &layout,
        workers: options.workers,
        traces,
        export: export.transpose()?,
        checkpoint: (!options.quick).then_some(checkpoint),
    };
    let findings = campaign.run(target.claims(), earlier)?;
    let [count, length] = [traces.into(), instructions].map(grouped);
    let [weight, distance] = findings.each_ref().map(|finding| finding.verdict());
    eprintln!(
        "{name}: 2 x {count} traces of {length} instructions in {:.1?}; weight: {weight}; distance: {distance}",
        started.elapsed()
    );
    let calls =
        layout.calls.iter().map(|&(start, call)| (call.into(), start as f32 / points as f32));
    let (batch, calls) = (experiment.batch(), calls.collect());
    let outcome = Outcome { name, fingerprint, traces, instructions, batch, calls, findings };
    // A short run that passes must not replace a long one.
    if !outcome.passes() || saved.is_none_or(|saved| saved.traces == traces) {
        outcome::save(&folder, &outcome.name, &outcome)?;
    }
    Ok(outcome)
}

fn analyse(options: &Options, images: &Images) -> Result<Vec<Analysis>> {
    let analyses = options.workers.map(&correlation::TARGETS, |&(target, traces)| {
        correlation::analyse(target, traces, images.get(&target.program())?)
    });
    let analyses = analyses.into_iter().collect::<Result<_>>()?;
    outcome::save(&options.folder(), correlation::NAME, &analyses)?;
    Ok(analyses)
}
