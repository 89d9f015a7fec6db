//! The fixed-against-random test of one target.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::export::Export;
use super::outcome::{Finding, INFINITE, PLOT_COLUMNS};
use super::target::{Claim, Experiment};
use super::trace::{Layout, Model, Trace};
use super::welch::{self, Sums};
use crate::device::Device;
use crate::workers::Workers;

/// With fewer traces in a class, a bit would be constant by chance at too many points.
pub const FEWEST_TRACES: u32 = 24;
const MOST_SITES: usize = 8;

pub struct Campaign<'a> {
    pub name: &'a str,
    pub experiment: &'a Experiment,
    pub layout: &'a Layout<'a>,
    pub workers: Workers,
    /// In each class.
    pub traces: u32,
}

/// A point over the threshold under the first seed.
struct Suspect {
    point: usize,
    t: f64,
    repeats: bool,
}

impl Campaign<'_> {
    /// A finding for each `Model`.
    pub fn run(&self, claims: [Claim; 2], export: Option<&Export>) -> Result<[Finding; 2]> {
        let sums = self.collect(1, 0..self.traces, export)?;
        let [mut weight, mut distance] =
            Model::BOTH.map(|it| self.scan(&sums, it, claims[it as usize]));
        drop(sums);

        // The second seed runs only as long as it has something to decide.
        let mut sums = self.no_sums();
        let mut done = 0;
        while done < self.traces && !(is_settled(&weight) && is_settled(&distance)) {
            let goal = (done * 3).max(FEWEST_TRACES).min(self.traces);
            merge(&mut sums, &self.collect(2, done..goal, None)?);
            done = goal;
            confirm(&mut weight.1, &sums, Model::Weight, done);
            confirm(&mut distance.1, &sums, Model::Distance, done);
        }
        Ok([self.conclude(weight)?, self.conclude(distance)?])
    }

    fn no_sums(&self) -> [Sums; 2] {
        [(); 2].map(|()| Sums::new(2 * self.layout.points.len()))
    }

    /// The sums of these traces of each class.
    fn collect(&self, seed: u32, traces: Range<u32>, export: Option<&Export>) -> Result<[Sums; 2]> {
        let jobs = 2 * traces.start as usize..2 * traces.end as usize;
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} traces, {eta} left")?;
        let progress = ProgressBar::new(jobs.len() as u64).with_style(style);
        progress.set_message(format!("{}, seed {seed}", self.name));
        let start = || {
            Ok((Device::new(self.layout.image)?, Trace::new(&self.layout.effects), self.no_sums()))
        };
        let states = self.workers.run(jobs, start, |(device, trace, sums), job| {
            let inputs = self.experiment.inputs(seed, job);
            let class = inputs.class;
            trace.clear();
            self.experiment.trace(device, inputs, trace)?;
            let samples = trace.finish(self.layout)?;
            sums[class as usize].add(samples.as_flattened());
            progress.inc(1);
            export.map_or(Ok(()), |export| export.write(job, class, samples))
        });
        progress.finish_and_clear();
        let mut total = self.no_sums();
        states?.iter().for_each(|(_, _, sums)| merge(&mut total, sums));
        Ok(total)
    }

    fn scan(&self, sums: &[Sums; 2], model: Model, claim: Claim) -> (Finding, Vec<Suspect>) {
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
        (finding, suspects)
    }

    /// Records whether a leak repeated, and at which instructions it is strongest.
    fn conclude(&self, (finding, suspects): (Finding, Vec<Suspect>)) -> Result<Finding> {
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

/// A suspect repeats if it is over the threshold again, with the same sign.
fn confirm(suspects: &mut [Suspect], sums: &[Sums; 2], model: Model, traces: u32) {
    let threshold = welch::threshold(suspects.len(), traces);
    for suspect in suspects {
        let again = t(sums, suspect.point, model).unwrap_or(0.0);
        suspect.repeats |= again * suspect.t.signum() > threshold;
    }
}

fn is_settled((_, suspects): &(Finding, Vec<Suspect>)) -> bool {
    suspects.is_empty() || suspects.iter().any(|suspect| suspect.repeats)
}
