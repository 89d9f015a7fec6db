//! Welch's t-test on running sums.

use std::f64::consts::PI;

/// Samples are at most 32, so this many squares fit a `u32`.
pub const MOST_TRACES: u32 = u32::MAX / (32 * 32);

/// The threshold that is customary for a single point.
const LOWEST_THRESHOLD: f64 = 4.5;
/// The chance that a run without a leak has any point over the threshold.
const FALSE_ALARM: f64 = 0.01;

/// For one class, each sample's sum and sum of squares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sums {
    traces: u32,
    values: Vec<u32>,
    squares: Vec<u32>,
}

impl Sums {
    pub fn new(samples: usize) -> Self {
        Self { traces: 0, values: vec![0; samples], squares: vec![0; samples] }
    }

    pub fn traces(&self) -> u32 {
        self.traces
    }

    /// The fields in order, as little-endian words.
    pub fn to_bytes(&self) -> Vec<u8> {
        let words = [&self.traces].into_iter().chain(&self.values).chain(&self.squares);
        words.flat_map(|word| word.to_le_bytes()).collect()
    }

    /// `None` unless `bytes` holds exactly this many samples.
    pub fn from_bytes(bytes: &[u8], samples: usize) -> Option<Self> {
        let (words, []) = bytes.as_chunks() else { return None };
        let words: Vec<_> = words.iter().copied().map(u32::from_le_bytes).collect();
        let (&traces, sums) = words.split_first().filter(|(_, sums)| sums.len() == 2 * samples)?;
        Some(Self { traces, values: sums[..samples].into(), squares: sums[samples..].into() })
    }

    pub fn add(&mut self, samples: &[u8]) {
        self.traces += 1;
        for ((value, square), &sample) in self.values.iter_mut().zip(&mut self.squares).zip(samples)
        {
            *value += u32::from(sample);
            *square += u32::from(u16::from(sample) * u16::from(sample));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.traces += other.traces;
        self.values.iter_mut().zip(&other.values).for_each(|(sum, other)| *sum += other);
        self.squares.iter_mut().zip(&other.squares).for_each(|(sum, other)| *sum += other);
    }

    /// A sample's mean, and the variance of that mean. No variance comes out as exactly zero.
    fn estimate(&self, sample: usize) -> (f64, f64) {
        let [traces, sum, squares] =
            [self.traces, self.values[sample], self.squares[sample]].map(u64::from);
        let spread = (traces * squares - sum * sum) as f64;
        let traces = traces as f64;
        (sum as f64 / traces, spread / (traces * traces * (traces - 1.0)))
    }
}

/// The statistic for one sample, or `None` if it has one value in all traces.
///
/// A sample that is constant in each class, but differs between them, gives infinity.
pub fn t([fixed, random]: &[Sums; 2], sample: usize) -> Option<f64> {
    let (fixed, random) = (fixed.estimate(sample), random.estimate(sample));
    let (difference, variance) = (fixed.0 - random.0, fixed.1 + random.1);
    if variance == 0.0 {
        return (difference != 0.0).then(|| f64::INFINITY.copysign(difference));
    }
    Some(difference / variance.sqrt())
}

/// The limit on |t| for the largest of `points` tests with `traces` in each class.
pub fn threshold(points: usize, traces: u32) -> f64 {
    // Bonferroni's correction, solved with the bound 2·φ(z)/z on the normal tails.
    let chance = FALSE_ALARM / points.max(1) as f64;
    let improve = |z: f64, _| (-2.0 * (chance * z * (PI / 2.0).sqrt()).ln()).sqrt();
    let z = (0..8).fold(LOWEST_THRESHOLD, improve).max(LOWEST_THRESHOLD);
    // Few traces give Student's heavier tails. Welch's test has at least this many degrees of
    // freedom, and the formula is an upper bound on the quantile.
    let freedom = f64::from(traces - 1);
    (freedom * (z * z / (freedom - 0.5)).exp_m1()).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn t_of(fixed: &[u8], random: &[u8]) -> Option<f64> {
        let sums = |samples: &[u8]| {
            let (mut all, mut rest) = (Sums::new(1), Sums::new(1));
            all.add(&samples[..1]);
            samples[1..].chunks(1).for_each(|sample| rest.add(sample));
            all.merge(&rest);
            all
        };
        t(&[sums(fixed), sums(random)], 0)
    }

    #[test]
    fn the_statistic_follows_its_definition() {
        // Means 2 and 6, variances 1 and 4.
        let expected = -4.0 / f64::sqrt(1.0 / 3.0 + 4.0 / 3.0);
        assert!((t_of(&[1, 2, 3], &[4, 6, 8]).unwrap() - expected).abs() < 1e-12);
    }

    #[test]
    fn no_variance_is_never_a_nan() {
        assert_eq!(t_of(&[7; 3], &[7; 3]), None);
        assert_eq!(t_of(&[7; 3], &[8; 3]), Some(f64::NEG_INFINITY));
        assert_eq!(t_of(&[7; 3], &[6, 7, 8]), Some(0.0));
    }

    #[test]
    fn the_threshold_grows_with_the_points_and_for_few_traces() {
        assert!((threshold(1, 1_000_000) - 4.5).abs() < 0.01);
        // Two-sided quantiles for a chance of 1e-8: normal, and Student's with 30 degrees.
        assert!((threshold(1_000_000, 1_000_000) - 5.731).abs() < 0.01);
        assert!((7.8..7.9).contains(&threshold(1_000_000, 31)));
    }
}
