//! Welch's t-test between a fixed and a random class, for the mean and for the variance.

use std::f64::consts::PI;

/// With fewer traces in a class, a bit would be constant by chance at too many points.
pub const FEWEST_TRACES: u32 = 16;
/// The threshold that is customary for a single point.
const LOWEST_THRESHOLD: f64 = 4.5;
/// The chance that a channel without a leak has any point over the threshold.
const FALSE_ALARM: f64 = 0.01;
/// Rounding errors stay below this, and a single differing trace gives more.
const NEGLIGIBLE: f64 = 1e-8;

/// The statistic at first and second order, or `None` if there is nothing to compare. `sums` has,
/// for each class, the sums of a sample's first four powers over `traces` traces.
///
/// What is constant in each class, but differs between them, gives infinity.
pub fn t(sums: [[u64; 4]; 2], traces: u32) -> [Option<f64>; 2] {
    let traces = f64::from(traces);
    let [fixed, random] = sums.map(|sums| estimates(sums.map(|sum| sum as f64 / traces)));
    [0, 1].map(|order| {
        let difference = fixed[order].0 - random[order].0;
        let variance = fixed[order].1 + random[order].1;
        if variance < NEGLIGIBLE {
            return (difference.abs() > NEGLIGIBLE).then(|| f64::INFINITY.copysign(difference));
        }
        Some(difference / (variance / (traces - 1.0)).sqrt())
    })
}

/// For each order, the mean and the variance of what is compared: the sample, and its squared
/// distance from the class's mean. Schneider and Moradi (CHES 2015) give the formulas.
fn estimates([mean, m2, m3, m4]: [f64; 4]) -> [(f64, f64); 2] {
    let variance = m2 - mean * mean;
    let fourth = m4 - mean * (4.0 * m3 - mean * (6.0 * m2 - 3.0 * mean * mean));
    [(mean, variance), (variance, fourth - variance * variance)]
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

    #[test]
    fn the_threshold_grows_with_the_points_and_for_few_traces() {
        assert!((threshold(1, 1_000_000) - 4.5).abs() < 0.01);
        // Two-sided quantiles for a chance of 1e-8: normal, and Student's with 30 degrees.
        assert!((threshold(1_000_000, 1_000_000) - 5.731).abs() < 0.01);
        assert!((7.8..7.9).contains(&threshold(1_000_000, 31)));
    }
}
