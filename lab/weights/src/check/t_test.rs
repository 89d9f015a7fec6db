//! The fixed-against-random test of one subject.

use std::iter::zip;

use anyhow::{Result, ensure};
use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};
use results::welch;

use super::inputs::{Class, Masking, Masks};
use super::probe::{Point, Probe, Trace, Weights};
use super::subjects::{Masked, Subject};

/// What the test showed of one statistic.
pub struct Finding {
    /// The points that are not constant.
    pub varying: Vec<Point>,
    /// The largest |t| under the first seed, and its limit.
    pub peak: f64,
    pub limit: f64,
    /// The points that are over the limit under both seeds, with the same sign, and their first t.
    pub leaks: Vec<(Point, f64)>,
}

pub struct Outcome {
    /// In one trace.
    pub instructions: usize,
    /// Of the weight's mean, of its variance, and of the folded weight's mean.
    pub findings: [Finding; 3],
}

pub struct TTest<'a> {
    pub subject: &'a Subject,
    pub code: &'a Masked,
    pub masking: Masking,
    /// In each class.
    pub traces: u32,
    pub most_steps: usize,
}

impl TTest<'_> {
    pub fn run(&self, probe: &mut Probe) -> Result<Outcome> {
        let mut path = Vec::new();
        let first = self.statistics(1, &mut path, probe)?;
        let points = probe.points(&path);
        let mut second = None;
        let mut find = |statistic: usize| -> Result<Finding> {
            let varying =
                first.iter().enumerate().filter_map(|(index, t)| Some((index, t[statistic]?)));
            let limit = welch::threshold(varying.clone().count(), self.traces);
            let suspects: Vec<_> = varying.clone().filter(|(_, t)| t.abs() > limit).collect();
            if !suspects.is_empty() && second.is_none() {
                second = Some(self.statistics(2, &mut path, probe)?);
            }
            let second_limit = welch::threshold(suspects.len(), self.traces);
            let repeats = |&(index, t): &(usize, f64)| {
                let again = second.as_ref().and_then(|second| second[index][statistic]);
                again.is_some_and(|again| again * t.signum() > second_limit)
            };
            Ok(Finding {
                varying: varying.clone().map(|(index, _)| points[index]).collect(),
                peak: varying.fold(0.0, |peak, (_, t)| t.abs().max(peak)),
                limit,
                leaks: suspects.into_iter().filter(repeats).map(|(i, t)| (points[i], t)).collect(),
            })
        };
        let findings = [find(0)?, find(1)?, find(2)?];
        Ok(Outcome { instructions: path.len(), findings })
    }

    /// The t of each point and statistic. Every trace must take `path`, which the very first sets.
    fn statistics(
        &self,
        seed: u64,
        path: &mut Vec<u64>,
        probe: &mut Probe,
    ) -> Result<Vec<[Option<f64>; 3]>> {
        // Registers and the stack keep values from before a trace. So all secrets are shared before
        // the first, and the classes come in a random order.
        let Subject { operands, shares, result, plain, .. } = self.subject;
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut classes = [Class::Fixed, Class::Random].repeat(self.traces as usize);
        classes.sort_by_cached_key(|_| rng.next_u64());
        let prepare = |class: &Class| {
            let mut masks = Masks::new(self.masking, rng.next_u64());
            let secrets = operands.map(|(_, words)| class.secret(words, rng));
            let inputs = [0, 1].map(|i| operands[i].0.split(&secrets[i], *shares, &mut masks));
            (inputs, masks, plain(&secrets[0], &secrets[1]))
        };
        let prepared: Vec<_> = classes.iter().map(prepare).collect();

        // Whatever is detected only once is detected here.
        let [first, second] = &mut prepared[0].0.clone();
        (self.code)(first, second, Masks::new(self.masking, 0), &mut |job| job());

        let mut sums = Vec::new();
        for (&class, ([mut first, second], masks, expected)) in zip(&classes, prepared) {
            let mut trace = Trace::default();
            (self.code)(&mut first, &second, masks, &mut |job| {
                trace = probe.trace(self.most_steps, job)
            });
            ensure!(result.join(&first) == expected, "the result is wrong");
            if path.is_empty() {
                path.clone_from(&trace.path);
            }
            ensure!(trace.path == *path, "two traces ran different instructions");
            sums.resize(trace.weights.len(), [[[0; 4]; 2]; 2]);
            for (sums, Weights { whole, folded }) in zip(&mut sums, trace.weights) {
                for (sums, weight) in zip(sums, [whole, folded]) {
                    for (sum, power) in zip(&mut sums[class as usize], 1..) {
                        *sum += u64::from(weight).pow(power);
                    }
                }
            }
        }
        let t = sums.into_iter().map(|sums| sums.map(|sums| welch::t(sums, self.traces)));
        Ok(t.map(|[[mean, variance], [folded, _]]| [mean, variance, folded]).collect())
    }
}
