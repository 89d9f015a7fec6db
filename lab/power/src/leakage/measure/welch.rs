//! Welch's t-test on running sums, for the mean and for the variance.

use multiversion::multiversion;

use crate::leakage::experiment::PER_CLASS;
use crate::replay::{LANES, Row};

/// Samples are at most 32, so this many squares fit a `u32`.
pub const MOST_TRACES: u32 = u32::MAX / (32 * 32);

/// The sums of a sample's first four powers, in one class.
#[derive(Clone, Copy, Default)]
struct Powers {
    low: [u32; 2],
    high: [u64; 2],
}

impl Powers {
    fn add(&mut self, other: Self) {
        self.low = [0, 1].map(|it| self.low[it] + other.low[it]);
        self.high = [0, 1].map(|it| self.high[it] + other.high[it]);
    }

    /// Multiplying 16-bit numbers and adding the products is one vector instruction.
    #[inline(always)]
    fn of(samples: &[i16; PER_CLASS]) -> Self {
        let mut squares = [0; PER_CLASS];
        for (square, sample) in squares.iter_mut().zip(samples) {
            *square = sample * sample;
        }
        let low = [samples.iter().sum::<i16>() as u32, dot(samples, samples)];
        Self { low, high: [dot(&squares, samples).into(), dot(&squares, &squares).into()] }
    }

    fn sums(self) -> [u64; 4] {
        [self.low[0].into(), self.low[1].into(), self.high[0], self.high[1]]
    }
}

#[inline(always)]
fn dot(a: &[i16; PER_CLASS], b: &[i16; PER_CLASS]) -> u32 {
    let mut sum = 0;
    for (&a, &b) in a.iter().zip(b) {
        sum += i32::from(a) * i32::from(b);
    }
    sum as u32
}

/// All that the tests need to know of one sample, by class.
#[derive(Clone, Copy, Default)]
pub struct Sums([Powers; 2]);

impl Sums {
    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| ours.add(theirs));
    }

    /// The statistic for each `Order`, or `None` if there is nothing to compare.
    pub fn t(&self, traces: u32) -> [Option<f64>; 2] {
        results::welch::t(self.0.map(Powers::sums), traces)
    }
}

/// Adds each lane's Hamming distance. `wanted` has all ones in a lane that counts, and else zero.
#[multiversion(targets("x86_64+avx512bw+avx512vl+avx512vpopcntdq+avx512vnni", "x86_64+avx2"))]
pub fn add_distances(sums: &mut Sums, a: &Row, b: &Row, wanted: &Row) {
    let mut distances = [0; LANES];
    for (lane, distance) in distances.iter_mut().enumerate() {
        *distance = ((a.0[lane] ^ b.0[lane]) & wanted.0[lane]).count_ones() as i16;
    }
    for (sums, class) in sums.0.iter_mut().zip(distances.as_chunks().0) {
        sums.add(Powers::of(class));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each trace comes in a batch of its own, beside lanes that must not count.
    fn t_of(fixed: &[u32], random: &[u32]) -> [Option<f64>; 2] {
        let mut total = Sums::default();
        for (lane, (&fixed_weight, &random_weight)) in fixed.iter().zip(random).enumerate() {
            let (mut words, mut wanted) = (Row([0x0f0f; LANES]), Row::ZERO);
            for (lane, weight) in [(lane, fixed_weight), (PER_CLASS + lane, random_weight)] {
                (words.0[lane], wanted.0[lane]) = (u32::MAX.unbounded_shl(weight), u32::MAX);
            }
            let mut sums = Sums::default();
            add_distances(&mut sums, &words, &Row([u32::MAX; LANES]), &wanted);
            total.merge(&sums);
        }
        total.t(fixed.len() as u32)
    }

    #[test]
    fn the_statistics_follow_their_definitions() {
        let [first, second] = t_of(&[1, 2, 3], &[28, 30, 32]).map(Option::unwrap);
        // Means 2 and 30, variances 1 and 4.
        assert!((first - -28.0 / f64::sqrt(1.0 / 3.0 + 4.0 / 3.0)).abs() < 1e-9);
        // The centred squares are 1, 0, 1 and 4, 0, 4: means 2/3 and 8/3, variances 1/3 and 16/3.
        assert!((second - -2.0 / f64::sqrt(1.0 / 9.0 + 16.0 / 9.0)).abs() < 1e-9);
    }

    #[test]
    fn no_variance_is_never_a_nan() {
        assert_eq!(t_of(&[31; 3], &[31; 3]), [None, None]);
        assert_eq!(t_of(&[7; 3], &[8; 3]), [Some(f64::NEG_INFINITY), None]);
        assert_eq!(t_of(&[7; 2], &[6, 8]), [Some(0.0), Some(f64::NEG_INFINITY)]);
    }
}
