//! All the trials of one job, under each seed.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::batch::{self, BATCH};
use super::plan::{CleanRun, Effect, Effort, Step};
use super::probe::Probe;
use super::program::Program;
use super::stage::{Device, Draw, Expected, Outcome, Stage};
use super::trials::{Runner, Trial};

/// Added to a seed, it gives one that no campaign uses.
const OTHER_SEED: u64 = 1 << 32;
/// One batch in this many has a trial run again alone, as a check of the lanes.
const BATCHES_PER_AUDIT: usize = 64;

pub trait Job {
    /// A stage with a tag is also asked for with the other device's key.
    fn stage(&self, program: &Program, draw: Draw) -> Result<Stage>;
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Skip,
    Flip,
}

/// The trials at one instruction that ended in one way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub outcome: Outcome,
    pub kind: Kind,
    /// Whether it computes a subkey or a round.
    pub is_in_cipher: bool,
    pub address: u32,
}

#[derive(Default)]
pub struct Tally {
    pub instructions: usize,
    pub instructions_in_cipher: usize,
    pub sites: BTreeMap<Site, u64>,
}

impl Tally {
    pub fn count(&self, is_wanted: impl Fn(&Site) -> bool) -> u64 {
        self.sites.iter().filter(|(site, _)| is_wanted(site)).map(|(_, count)| count).sum()
    }

    pub fn of(&self, kind: Kind, outcome: Outcome) -> u64 {
        self.count(|site| (site.kind, site.outcome) == (kind, outcome))
    }
}

pub fn run(name: &str, program: &Program, job: &dyn Job, effort: Effort) -> Result<Tally> {
    let mut tally = Tally::default();
    for seed in 0..effort.seeds {
        let draw = Draw { inputs: seed, masks: seed, device: Device::First };
        let stage = job.stage(program, draw)?;
        let clean = CleanRun::new(program, &stage)?;
        ensure!(
            clean.outcome < Outcome::Wrong,
            "with no fault, it accepts its input or gives a wrong output; the input must be a forgery"
        );
        let mut probe = None;
        if stage.tag.is_some() {
            let remasked = job.stage(program, Draw { masks: seed + OTHER_SEED, ..draw })?;
            probe = Probe::find(program, [&stage, &remasked])?;
            ensure!(
                probe.is_some(),
                "it compares no tag through `modes::masked`, or has no symbols"
            );
        }
        let faults = clean.faults(seed, effort);
        let mut trials: Vec<_> = faults.into_iter().map(Trial::new).collect();
        let runner = Runner::new(&stage, clean, probe);
        let label = format!("{name}, seed {} of {}", seed + 1, effort.seeds);
        run_all(&runner, &mut trials, &label)?;

        if probe.is_some() {
            let draw = Draw { masks: seed + OTHER_SEED, device: Device::Other, ..draw };
            let other = job.stage(program, draw)?;
            let again = Runner::new(&other, CleanRun::new(program, &other)?, probe);
            ensure!(
                again.clean.steps.len() == runner.clean.steps.len(),
                "with another key it takes another path"
            );
            let label = label + ", prepared";
            mark_prepared(&again, &mut trials, &label)?;
            if let Some(Expected::Fixed(_)) = stage.tag {
                let third = job.stage(program, Draw { inputs: seed + OTHER_SEED, ..draw })?;
                let runner = Runner::new(&third, CleanRun::new(program, &third)?, probe);
                unmark_constants(&runner, &mut trials, &label)?;
            }
        }

        let steps = &runner.clean.steps;
        tally.instructions = steps.len();
        tally.instructions_in_cipher = steps.iter().filter(|step| step.is_in_cipher).count();
        for Trial { fault, outcome, .. } in trials {
            let kind = if fault.effect == Effect::Skip { Kind::Skip } else { Kind::Flip };
            let Step { address, is_in_cipher, .. } = steps[fault.step];
            let keeps_registers =
                stage.board.instruction(address).is_some_and(|it| it.keeps_registers());
            let is_in_cipher = is_in_cipher && !keeps_registers;
            *tally.sites.entry(Site { outcome, kind, is_in_cipher, address }).or_default() += 1;
        }
    }
    Ok(tally)
}

/// Repeats each fault that changed the expected tag on a device with another key, and sends that
/// tag.
fn mark_prepared(other: &Runner, trials: &mut [Trial], label: &str) -> Result<()> {
    let is_candidate =
        |it: &&mut Trial| it.outcome == Outcome::Refused && it.expected_tag.is_some();
    let mut candidates: Vec<_> = trials.iter_mut().filter(is_candidate).collect();
    let forge = |it: &&mut Trial| Trial { forged_tag: it.expected_tag, ..Trial::new(it.fault) };
    let mut forgeries: Vec<_> = candidates.iter().map(forge).collect();
    run_all(other, &mut forgeries, label)?;
    for (trial, forgery) in candidates.iter_mut().zip(forgeries) {
        if forgery.outcome == Outcome::Accepted {
            trial.outcome = Outcome::Prepared;
        }
    }
    Ok(())
}

/// An integrity value that another forgery leaves as it was is none that a forger can choose.
fn unmark_constants(other_input: &Runner, trials: &mut [Trial], label: &str) -> Result<()> {
    let mut marked: Vec<_> =
        trials.iter_mut().filter(|it| it.outcome == Outcome::Prepared).collect();
    let mut repeats: Vec<_> = marked.iter().map(|it| Trial::new(it.fault)).collect();
    run_all(other_input, &mut repeats, label)?;
    for (trial, repeat) in marked.iter_mut().zip(repeats) {
        if repeat.expected_tag == trial.expected_tag {
            trial.outcome = Outcome::Refused;
        }
    }
    Ok(())
}

fn run_all(runner: &Runner, trials: &mut [Trial], label: &str) -> Result<()> {
    let progress = ProgressBar::new(trials.len().div_ceil(BATCH) as u64)
        .with_style(ProgressStyle::with_template("{msg} {wide_bar} {eta} left")?)
        .with_message(label.to_owned());
    let done = trials.par_chunks_mut(BATCH).enumerate().try_for_each(|(index, batch)| {
        let audited = index / BATCHES_PER_AUDIT % batch.len();
        let mut alone = batch[audited];
        batch::run(runner, batch);
        progress.inc(1);
        if index % BATCHES_PER_AUDIT == 0 {
            runner.run_alone(&mut alone);
            ensure!(
                alone == batch[audited],
                "a lane gave {:?}, but alone {alone:?}",
                batch[audited]
            );
        }
        Ok(())
    });
    progress.finish_and_clear();
    done
}
