//! Running every test on one target.

mod hold_off;
mod pairs;
mod sites;
mod t_tests;
pub mod welch;

use std::hash::BuildHasher;
use std::time::Instant;

use anyhow::{Result, ensure};
use emulator::firmware::{Generator, Image, Processor};
use results::units::grouped;
use rustc_hash::FxBuildHasher;

use super::claims::{INTERRUPTS, Test};
use super::experiment::Experiment;
use super::export;
use super::options::Options;
use super::report;
use super::report::outcome::Outcome;
use super::setting::Setting;
use super::targets::Target;
use crate::replay::Watch;
use t_tests::TTests;

pub fn target(
    options: &Options,
    setting: &Setting,
    target: &Target,
    image: &Image,
    traces: u32,
) -> Result<Outcome> {
    let (name, folder, started) = (target.name(), options.folder(setting), Instant::now());
    // ChaCha's own words would crowd the cipher's out of the window, unless it is assembly.
    let has_room = setting.generator == Generator::Pool
        || image.processor == Processor::CortexM4
        || target.claims.is_control();
    let window =
        (options.pairs || (target.claims.include_pairs() && has_room)).then(|| options.window());
    let interrupts = options.interrupts || target.claims.include_any(INTERRUPTS);
    let watch = Watch { words: window.is_some(), exceptions: interrupts, ..Watch::SAMPLES };
    let experiment = Experiment::new(image, (target.job)(image)?, target.masking, watch)?;
    let recording = &experiment.recording;

    ensure!(!recording.points.is_empty(), "the code does not use its input");

    let fingerprint = FxBuildHasher.hash_one((recording.fingerprint, target.claims, interrupts));
    let is_current = |saved: &Outcome| {
        saved.fingerprint == fingerprint && saved.traces >= traces && saved.window >= window
    };
    // A damaged file is simply measured again.
    let mut saved = Outcome::load(&folder, &name).ok().flatten().filter(is_current);
    if let Some(saved) = saved.take_if(|_| options.resume) {
        eprintln!("{name}: the saved result stands");
        return Ok(saved);
    }

    if options.export.wants(target, &options.filter) {
        export::write(&options.export, target, image, traces, &folder)?;
    }
    let tests = TTests { name: &name, experiment: &experiment, traces };
    let (mut findings, peaks) = tests.run(target.claims)?;
    if let Some(window) = window {
        findings.extend(pairs::run(&experiment, target.claims, window)?);
    }
    if interrupts {
        findings.push(hold_off::run(&experiment, target.claims.on(Test::HoldOff))?);
    }

    let instructions = recording.path.len() as u64;
    let starts = recording.starts.iter().map(|&start| start as f32 / instructions as f32);
    let calls = recording.calls.iter().map(|call| call.name.into()).zip(starts).collect();
    let title = target.title();
    let outcome =
        Outcome { name, title, fingerprint, traces, instructions, window, calls, peaks, findings };
    eprintln!(
        "{}: 2 x {} traces of {} instructions in {:.1?}; {}",
        outcome.name,
        grouped(traces.into()),
        grouped(instructions),
        started.elapsed(),
        report::verdict(&outcome.findings)
    );
    // A short run that passes must not replace a long one.
    if !outcome.passes() || saved.is_none_or(|saved| saved.traces == traces) {
        outcome.save(&folder)?;
    }
    Ok(outcome)
}
