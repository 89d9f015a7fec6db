//! All the trials of one job, under each seed.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::plan::{CleanRun, Effect, Share};
use super::probe::Probe;
use super::program::Program;
use super::stage::{Device, Draw, Outcome, Stage};
use super::trials::{BATCH, Runner, Trial};

/// Masks that no seed of a campaign has.
const OTHER_MASKS: u64 = 1 << 32;
/// The integrity value of a wrapped key, which is the one check without a tag of its own.
const INTEGRITY_BYTES: usize = 8;
/// One batch in this many has a trial run again alone, as a check of the lanes.
const BATCHES_PER_AUDIT: usize = 64;

pub trait Job {
    fn stage(&self, program: &Program, draw: Draw) -> Result<Stage>;

    /// Whether it compares a tag, and can be staged with another key.
    fn can_be_prepared_for(&self) -> bool;
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub seeds: u64,
    pub one_in: u64,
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
        if job.can_be_prepared_for() {
            let remasked = job.stage(program, Draw { masks: seed + OTHER_MASKS, ..draw })?;
            probe = Probe::find(program, [&stage, &remasked])?;
            ensure!(
                probe.is_some(),
                "it compares no tag through `modes::masked`, or has no symbols"
            );
        }
        let faults = clean.faults(Share { seed, seeds: effort.seeds, one_in: effort.one_in });
        let mut trials: Vec<_> = faults.into_iter().map(Trial::new).collect();
        let runner = Runner::new(&stage, clean, probe);
        let label = format!("{name}, seed {} of {}", seed + 1, effort.seeds);
        run_all(&runner, &mut trials, &label)?;

        if probe.is_some() {
            let draw = Draw { masks: seed + OTHER_MASKS, device: Device::Other, ..draw };
            let other = job.stage(program, draw)?;
            let again = Runner::new(&other, CleanRun::new(program, &other)?, probe);
            ensure!(
                again.clean.steps.len() == runner.clean.steps.len(),
                "with another key it takes another path"
            );
            mark_prepared(&again, other.tag.is_some(), &mut trials, &(label + ", prepared"))?;
        }

        let steps = &runner.clean.steps;
        tally.instructions = steps.len();
        tally.instructions_in_cipher = steps.iter().filter(|step| step.is_in_cipher).count();
        for Trial { fault, outcome, .. } in trials {
            let kind = if fault.effect == Effect::Skip { Kind::Skip } else { Kind::Flip };
            let (address, is_in_cipher) =
                (steps[fault.step].address, steps[fault.step].is_in_cipher);
            *tally.sites.entry(Site { outcome, kind, is_in_cipher, address }).or_default() += 1;
        }
    }
    Ok(tally)
}

/// Repeats each fault that changed the expected tag on a device with another key, and sends that
/// tag. Where there is no tag to send, it is enough that both devices expect the same.
fn mark_prepared(other: &Runner, has_tag: bool, trials: &mut [Trial], label: &str) -> Result<()> {
    let is_candidate =
        |it: &&mut Trial| it.outcome == Outcome::Refused && it.expected_tag.is_some();
    let mut candidates: Vec<_> = trials.iter_mut().filter(is_candidate).collect();
    let forge = |it: &&mut Trial| Trial { forged_tag: it.expected_tag, ..Trial::new(it.fault) };
    let mut forgeries: Vec<_> = candidates.iter().map(forge).collect();
    run_all(other, &mut forgeries, label)?;
    for (trial, forgery) in candidates.iter_mut().zip(forgeries) {
        let [first, second] = [trial.expected_tag, forgery.expected_tag]
            .map(|tag| tag.and_then(|tag| tag.first_chunk::<INTEGRITY_BYTES>().copied()));
        if forgery.outcome == Outcome::Accepted || !has_tag && first == second {
            trial.outcome = Outcome::Prepared;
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
        runner.run_together(batch);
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
