//! The fixed-against-random tests of one target, on every channel and at both orders.

use std::array;
use std::ops::Range;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use results::welch;

use super::sites::{self, Leak};
use super::welch::{Sums, add_distances};
use crate::leakage::claims::{Claim, Claims, Order, Test};
use crate::leakage::experiment::{self, Experiment, PER_CLASS, Seed};
use crate::leakage::report::outcome::{Finding, INFINITE, PLOT_COLUMNS, Peaks};
use crate::replay::{Channel, Point, Row, Sink};

/// Each thread has sums of its own, as long as they all fit in this many bytes.
const MEMORY_FOR_SUMS: usize = 4 << 30;
/// The second seed stops after one of these counts of traces, if no more are needed.
const STAGES: [u32; 2] = [PER_CLASS as u32, 8 * PER_CLASS as u32];

/// A point over the threshold under the first seed.
struct Suspect {
    point: Point,
    order: Order,
    t: f32,
    repeats: bool,
}

impl Suspect {
    fn test(&self) -> Test {
        Test::Welch(self.order, self.point.channel)
    }
}

pub struct TTests<'a> {
    pub name: &'a str,
    pub experiment: &'a Experiment<'a>,
    /// In each class.
    pub traces: u32,
}

impl TTests<'_> {
    /// The findings are in the order of `Test::index`.
    pub fn run(&self, claims: Claims) -> Result<(Vec<Finding>, Peaks)> {
        let tests = |order| Channel::with_exceptions().map(move |it| Test::Welch(order, it));
        let finding = |test| Finding::new(test, claims.on(test));
        let mut findings: Vec<_> = Order::BOTH.into_iter().flat_map(tests).map(finding).collect();

        let sums = self.collect(Seed::First, experiment::batches(self.traces), None)?;
        let bounded = |t: Option<f64>| t.map(|t| (t as f32).clamp(-INFINITE, INFINITE));
        let t: Vec<_> = sums.into_par_iter().map(|it| it.t(self.traces).map(bounded)).collect();
        let (mut suspects, peaks) = self.scan(&t, &mut findings);
        self.repeat(&mut suspects, &mut findings)?;
        for finding in findings.iter_mut().filter(|finding| !finding.passes()) {
            let leaks = suspects.iter().filter(|it| it.repeats && it.test() == finding.test);
            finding.sites = sites::describe(&self.experiment.recording, leaks.map(leak));
        }
        Ok((findings, peaks))
    }

    /// `t` is by sample and `Order`.
    fn scan(&self, t: &[[Option<f32>; 2]], findings: &mut [Finding]) -> (Vec<Suspect>, Peaks) {
        let recording = &self.experiment.recording;
        let varying = || {
            recording.points.iter().flat_map(|&point| {
                let suspect = move |(order, t): (_, Option<_>)| {
                    Some(Suspect { point, order, t: t?, repeats: false })
                };
                Order::BOTH.into_iter().zip(t[point.sample as usize]).filter_map(suspect)
            })
        };
        let steps = recording.path.len();
        let columns = PLOT_COLUMNS.min(steps);
        let mut peaks = [vec![0f32; columns], vec![0.0; columns]];
        varying().for_each(|it| {
            let finding = &mut findings[it.test().index()];
            finding.tested += 1;
            finding.peak = finding.peak.max(it.t.abs());
            if it.order == Order::First {
                let line = &mut peaks[usize::from(it.point.channel != Channel::Value)];
                let peak = &mut line[it.point.step as usize * columns / steps];
                *peak = peak.max(it.t.abs());
            }
        });
        for finding in findings.iter_mut() {
            finding.threshold = welch::threshold(finding.tested as usize, self.traces) as f32;
        }
        let mut suspects = Vec::new();
        varying().for_each(|it| {
            let finding = &mut findings[it.test().index()];
            if it.t.abs() > finding.threshold {
                finding.suspects += 1;
                suspects.push(it);
            }
        });
        (suspects, peaks)
    }

    /// Runs the second seed. A suspect repeats if it is over the threshold again, with the same
    /// sign. One repeat settles a test, unless it breaks a claim: then all are wanted.
    fn repeat(&self, suspects: &mut [Suspect], findings: &mut [Finding]) -> Result<()> {
        let mut samples: Vec<_> = suspects.iter().map(|it| it.point.sample as usize).collect();
        samples.sort_unstable();
        samples.dedup();
        let is_open = |it: &Finding| it.suspects > 0 && (!it.leaks() || it.claim == Claim::NoLeak);
        let (mut sums, mut done) = (vec![Sums::default(); samples.len()], 0);
        for traces in STAGES.into_iter().filter(|&it| it < self.traces).chain([self.traces]) {
            if !findings.iter().any(is_open) {
                break;
            }
            let batches = done..experiment::batches(traces).end;
            done = batches.end;
            merge(&mut sums, &self.collect(Seed::Second, batches, Some(&samples))?);
            let threshold = |finding: &Finding| welch::threshold(finding.suspects, traces);
            let thresholds: Vec<_> = findings.iter().map(threshold).collect();
            for suspect in suspects.iter_mut().filter(|suspect| !suspect.repeats) {
                let place = samples.partition_point(|&it| it < suspect.point.sample as usize);
                let again = sums[place].t(traces)[suspect.order as usize].unwrap_or(0.0);
                let test = suspect.test().index();
                suspect.repeats = again * f64::from(suspect.t.signum()) > thresholds[test];
                findings[test].repeats += usize::from(suspect.repeats);
            }
        }
        Ok(())
    }

    /// The sums of these batches, for all samples or `only` for some, which are in order.
    fn collect(
        &self,
        seed: Seed,
        batches: Range<usize>,
        only: Option<&[usize]>,
    ) -> Result<Vec<Sums>> {
        let samples = only.map_or(self.experiment.recording.samples, <[_]>::len);
        let fitting = MEMORY_FOR_SUMS / (size_of::<Sums>() * samples).max(1);
        let parts = rayon::current_num_threads().min(batches.len()).min(fitting).max(1);
        let progress = ProgressBar::new(batches.len() as u64)
            .with_style(ProgressStyle::with_template("{msg} {wide_bar} {eta} left")?)
            .with_message(format!("{}, seed {}", self.name, seed as u32));
        let part = |part| {
            let sums = vec![Sums::default(); samples];
            let mut adder = Adder { sums, only, next: 0, wanted: Row::ZERO };
            for batch in batches.clone().skip(part).step_by(parts) {
                let is_wanted = |lane| experiment::is_wanted(batch, lane, self.traces);
                adder.wanted = Row(array::from_fn(|it| if is_wanted(it) { u32::MAX } else { 0 }));
                adder.next = 0;
                self.experiment.run(seed, batch, &mut adder)?;
                progress.inc(1);
            }
            Ok(adder.sums)
        };
        let mut parts = (0..parts).into_par_iter().map(part).collect::<Result<Vec<_>>>()?;
        let mut total = parts.pop().unwrap_or_default();
        parts.iter().for_each(|sums| merge(&mut total, sums));
        Ok(total)
    }
}

struct Adder<'a> {
    sums: Vec<Sums>,
    only: Option<&'a [usize]>,
    /// The place of the next sample that counts.
    next: usize,
    wanted: Row,
}

impl Sink for Adder<'_> {
    #[inline]
    fn sample(&mut self, sample: usize, a: &Row, b: &Row) {
        if self.only.is_none_or(|only| only.get(self.next) == Some(&sample)) {
            add_distances(&mut self.sums[self.next], a, b, &self.wanted);
            self.next += 1;
        }
    }
}

fn merge(total: &mut [Sums], more: &[Sums]) {
    total.iter_mut().zip(more).for_each(|(total, more)| total.merge(more));
}

fn leak(&Suspect { point, t, .. }: &Suspect) -> Leak {
    let old = (point.since != point.step).then(|| ("replacing the value from".into(), point.since));
    Leak {
        strength: t.abs(),
        evidence: if t.abs() < INFINITE { format!("t = {t:.1}") } else { "t is infinite".into() },
        first: (format!("{} at", point.wire), point.step),
        second: old,
    }
}
