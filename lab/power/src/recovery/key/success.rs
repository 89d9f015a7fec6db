//! From the scores of single traces to the traces after which the right guess leads.

use ndarray::ArrayView1;
use results::Random;

use crate::recovery::noise::pick;

const TRIALS: usize = 4_000;
const SUCCESSES: usize = TRIALS * 9 / 10;
/// A trial draws at most this part of the traces. With more, all trials would share their luck.
const RESAMPLED_PART: usize = 16;
/// Means count if the right guess leads after this part of the traces that gave them.
const TRUSTED_PART: usize = 8;
/// So many traces add up to something close to normal.
const TRACES_TO_NORMAL: usize = 128;

/// For each trace, by how much the right guess leads each wrong one.
#[derive(Clone)]
pub struct Evidence {
    rivals: usize,
    leads: Vec<f32>,
}

impl Evidence {
    pub fn new(guesses: usize) -> Self {
        Self { rivals: guesses - 1, leads: Vec::new() }
    }

    /// `scores` are by the S-box's input, which was `right`. A guess that is wrong by some bits
    /// makes the input wrong by the same.
    pub fn add(&mut self, scores: ArrayView1<f32>, right: usize) {
        self.leads.extend((1..=self.rivals).map(|error| scores[right] - scores[right ^ error]));
    }

    fn traces(&self) -> usize {
        self.leads.len() / self.rivals
    }

    /// The most traces for which these could show a success.
    pub fn reach(&self) -> u64 {
        (self.traces() / TRUSTED_PART) as u64
    }

    fn add_random_trace(&self, sums: &mut [f32], random: &mut Random) {
        let leads = &self.leads[self.rivals * pick(random, self.traces())..];
        sums.iter_mut().zip(leads).for_each(|(sum, lead)| *sum += lead);
    }

    /// Counts the traces that real analyses need, if these are enough to draw them from.
    pub fn resample(&self) -> Option<u64> {
        let (mut sums, random) = (vec![0.0; TRIALS * self.rivals], &mut Random::new(9));
        (1..=(self.traces() / RESAMPLED_PART) as u64).find(|_| {
            let mut successes = 0;
            for sums in sums.chunks_mut(self.rivals) {
                self.add_random_trace(sums, random);
                successes += usize::from(sums.iter().all(|&lead| lead > 0.0));
            }
            successes >= SUCCESSES
        })
    }

    fn rough_means(&self) -> Vec<f32> {
        let mut sums = vec![0.0; self.rivals];
        for leads in self.leads.chunks(self.rivals) {
            sums.iter_mut().zip(leads).for_each(|(sum, &lead)| *sum += f64::from(lead));
        }
        sums.iter().map(|sum| (sum / self.traces() as f64) as f32).collect()
    }

    /// The mean leads, unless they could be luck.
    pub fn means(&self) -> Option<Vec<f32>> {
        let means = self.rough_means();
        self.formula(&means).is_some_and(|traces| traces <= self.reach()).then_some(means)
    }

    /// Rivain's estimate (SAC 2008), with these traces' covariance: the leads after `n` traces are
    /// normal, so a trial that deviates by `z` succeeds once `n·mean + √n·z` is positive.
    pub fn formula(&self, means: &[f32]) -> Option<u64> {
        if !means.iter().all(|&mean| mean > 0.0) {
            return None;
        }
        let (own_means, random) = (self.rough_means(), &mut Random::new(10));
        let mut needs = [(); TRIALS].map(|()| {
            let mut sums: Vec<_> =
                own_means.iter().map(|it| -it * TRACES_TO_NORMAL as f32).collect();
            (0..TRACES_TO_NORMAL).for_each(|_| self.add_random_trace(&mut sums, random));
            let worst = sums.iter().zip(means).map(|(sum, mean)| -sum / mean).fold(0.0, f32::max);
            f64::from(worst).powi(2) / TRACES_TO_NORMAL as f64
        });
        needs.sort_by(f64::total_cmp);
        Some(needs[SUCCESSES - 1] as u64 + 1)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::recovery::noise::normal;

    fn one_rival(lead: f32) -> Evidence {
        let mut evidence = Evidence::new(2);
        for noise in normal(&mut Random::new(0)).take(100_000) {
            evidence.add(array![0.0, lead + noise].view(), 1);
        }
        evidence
    }

    #[test]
    fn both_counts_are_the_theorys() {
        // The normal distribution's 90th percentile is 1.28, so it takes (1.28 / 0.1)² traces.
        let evidence = one_rival(0.1);
        for traces in [evidence.resample(), evidence.formula(&evidence.means().unwrap())] {
            assert!((130..200).contains(&traces.unwrap()), "{traces:?}");
        }
    }

    #[test]
    fn noise_alone_gives_no_count() {
        let evidence = one_rival(0.0);
        assert!(evidence.resample().is_none() && evidence.means().is_none());
    }
}
