//! The fixed-against-random test of one target.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::checkpoint::Checkpoint;
use super::export::Export;
use super::outcome::{Finding, INFINITE, PLOT_COLUMNS};
use super::target::{Claim, Experiment};
use super::trace::{Layout, Model, Trace};
use super::welch::{self, Sums};
use crate::device::Device;
use crate::table::grouped;
use crate::workers::Workers;

/// With fewer traces in a class, a bit would be constant by chance at too many points.
pub const FEWEST_TRACES: u32 = 16;
const MOST_SITES: usize = 8;
/// The sums are saved after about this many instructions, which take a few minutes.
const LEG_INSTRUCTIONS: u64 = 1_000_000_000;

pub struct Campaign<'a> {
    pub name: &'a str,
    pub experiment: &'a Experiment,
    pub layout: &'a Layout<'a>,
    pub workers: Workers,
    /// In each class.
    pub traces: u32,
    /// Both are for the first seed.
    pub export: Option<Export>,
    pub checkpoint: Option<Checkpoint>,
}

/// The first finds suspects, and the second shows which of them repeat.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seed {
    First = 1,
    Second,
}

/// A point over the threshold under the first seed.
struct Suspect {
    point: usize,
    t: f64,
    repeats: bool,
}

/// What is known so far under one model.
struct Case {
    model: Model,
    finding: Finding,
    suspects: Vec<Suspect>,
}

impl Case {
    /// A suspect repeats if it is over the threshold again, with the same sign.
    fn confirm(&mut self, sums: &[Sums; 2], last_point: usize, traces: u32) {
        let threshold = welch::threshold(self.suspects.len(), traces);
        for suspect in self.suspects.iter_mut().filter(|suspect| suspect.point <= last_point) {
            let again = t(sums, suspect.point, self.model).unwrap_or(0.0);
            suspect.repeats |= again * suspect.t.signum() > threshold;
        }
    }

    fn is_settled(&self) -> bool {
        self.suspects.is_empty() || self.suspects.iter().any(|suspect| suspect.repeats)
    }
}

impl Campaign<'_> {
    /// A finding for each `Model`. `earlier` has the sums of the first traces, if they are known.
    pub fn run(&self, claims: [Claim; 2], earlier: Option<[Sums; 2]>) -> Result<[Finding; 2]> {
        let points = self.layout.points.len();
        let sums = self.complete(earlier.unwrap_or_else(|| no_sums(points)))?;
        let mut cases = Model::BOTH.map(|it| self.scan(&sums, it, claims[it as usize]));
        drop(sums);

        // Leaks that are expected tend to start at once, so a glance at the start settles them.
        let expected = cases.iter_mut().filter(|case| case.finding.claim != Claim::NoLeak);
        self.repeat(expected.collect(), FEWEST_TRACES, points / 32)?;
        self.repeat(cases.iter_mut().collect(), self.traces, points)?;
        let [weight, distance] = cases.map(|case| self.conclude(case));
        Ok([weight?, distance?])
    }

    /// Adds the traces of the first seed that `sums` lacks.
    fn complete(&self, mut sums: [Sums; 2]) -> Result<[Sums; 2]> {
        let leg = LEG_INSTRUCTIONS.div_ceil(2 * self.layout.instructions()) as u32;
        let progress = self.progress(Seed::First, sums[0].traces()..self.traces)?;
        for start in (sums[0].traces()..self.traces).step_by(leg as usize) {
            let traces = start..self.traces.min(start + leg);
            let more = self.collect(Seed::First, traces, self.layout.points.len(), &progress)?;
            merge(&mut sums, &more);
            self.checkpoint.iter().try_for_each(|checkpoint| checkpoint.save(&sums))?;
            // Progress bars show only on a terminal.
            if progress.is_hidden() && sums[0].traces() < self.traces {
                let [done, all] = [sums[0].traces(), self.traces].map(|it| grouped(it.into()));
                eprintln!("{}: {done} of {all} traces in each class", self.name);
            }
        }
        Ok(sums)
    }

    /// Runs the second seed on the suspects before `horizon`, as long as a case is open.
    fn repeat(&self, mut open: Vec<&mut Case>, most_traces: u32, horizon: usize) -> Result<()> {
        open.retain(|case| !case.is_settled());
        let suspects = open.iter().flat_map(|case| &case.suspects).map(|suspect| suspect.point);
        let Some(last) = suspects.filter(|&point| point < horizon).max() else { return Ok(()) };
        let (mut sums, mut done) = (no_sums(last + 1), 0);
        while done < most_traces && open.iter().any(|case| !case.is_settled()) {
            let goal = (done * 3).max(FEWEST_TRACES).min(most_traces);
            let progress = self.progress(Seed::Second, done..goal)?;
            merge(&mut sums, &self.collect(Seed::Second, done..goal, last + 1, &progress)?);
            done = goal;
            open.iter_mut().for_each(|case| case.confirm(&sums, last, done));
        }
        Ok(())
    }

    fn progress(&self, seed: Seed, traces: Range<u32>) -> Result<ProgressBar> {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} traces, {eta} left")?;
        Ok(ProgressBar::new(2 * traces.len() as u64)
            .with_style(style)
            .with_message(format!("{}, seed {}", self.name, seed as u32)))
    }

    /// The sums of these traces of each class, up to `horizon`.
    fn collect(
        &self,
        seed: Seed,
        traces: Range<u32>,
        horizon: usize,
        progress: &ProgressBar,
    ) -> Result<[Sums; 2]> {
        let jobs = 2 * traces.start as usize..2 * traces.end as usize;
        let export = self.export.as_ref().filter(|_| seed == Seed::First);
        let start = || {
            Ok((
                Device::new(self.layout.image)?,
                Trace::new(self.layout, horizon),
                no_sums(horizon),
            ))
        };
        let states = self.workers.run(jobs, start, |(device, trace, sums), job| {
            let inputs = self.experiment.inputs(seed as u32, job);
            let class = inputs.class;
            let samples = trace.record(|trace| self.experiment.trace(device, inputs, trace))?;
            sums[class as usize].add(samples.as_flattened());
            progress.inc(1);
            export.map_or(Ok(()), |export| export.write(job, class, samples))
        });
        let mut total = no_sums(horizon);
        states?.iter().for_each(|(_, _, sums)| merge(&mut total, sums));
        Ok(total)
    }

    fn scan(&self, sums: &[Sums; 2], model: Model, claim: Claim) -> Case {
        let all = self.layout.points.len();
        let varying: Vec<_> = (0..all).filter_map(|it| Some((it, t(sums, it, model)?))).collect();
        let threshold = welch::threshold(varying.len(), self.traces);
        let mut peaks = vec![0.0; PLOT_COLUMNS.min(all)];
        let columns = peaks.len();
        for &(point, t) in &varying {
            let peak = &mut peaks[point * columns / all];
            *peak = f32::max(*peak, (t.abs() as f32).min(INFINITE));
        }
        let over = varying.iter().filter(|(_, t)| t.abs() > threshold);
        let suspects: Vec<_> =
            over.map(|&(point, t)| Suspect { point, t, repeats: false }).collect();
        let finding = Finding {
            claim,
            points: varying.len(),
            threshold: threshold as f32,
            peaks,
            suspects: suspects.len(),
            leaks: false,
            sites: Vec::new(),
        };
        Case { model, finding, suspects }
    }

    /// Records whether a leak repeated, and at which instructions it is strongest.
    fn conclude(&self, Case { finding, suspects, .. }: Case) -> Result<Finding> {
        let mut by_instruction = BTreeMap::<_, Vec<_>>::new();
        for suspect in suspects.iter().filter(|suspect| suspect.repeats) {
            by_instruction
                .entry(self.layout.points[suspect.point].address)
                .or_default()
                .push(suspect);
        }
        let strength = |a: &&Suspect, b: &&Suspect| a.t.abs().total_cmp(&b.t.abs());
        let strongest =
            |all: Vec<_>| all.iter().copied().max_by(strength).map(|it| (it, all.len()));
        let mut sites: Vec<_> = by_instruction.into_values().filter_map(strongest).collect();
        sites.sort_by(|a, b| strength(&b.0, &a.0));
        let describe = |&(suspect, count): &(&Suspect, usize)| {
            let point = self.layout.points[suspect.point];
            let (t, call) = (suspect.t, self.layout.call_at(suspect.point));
            let instruction = self.layout.image.describe(point.address)?;
            Ok(format!("t = {t:.1} on {} in {call}, {count} points at {instruction}", point.wire))
        };
        Ok(Finding {
            leaks: !sites.is_empty(),
            sites: sites.iter().take(MOST_SITES).map(describe).collect::<Result<_>>()?,
            ..finding
        })
    }
}

fn t(sums: &[Sums; 2], point: usize, model: Model) -> Option<f64> {
    welch::t(sums, 2 * point + model as usize)
}

fn merge(total: &mut [Sums; 2], more: &[Sums; 2]) {
    total.iter_mut().zip(more).for_each(|(total, more)| total.merge(more));
}

fn no_sums(points: usize) -> [Sums; 2] {
    [(); 2].map(|()| Sums::new(2 * points))
}
