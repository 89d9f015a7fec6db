//! Gaussian noise.

use std::f32::consts::TAU;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use results::Random;

/// Of the Hamming weight of a random 32-bit word.
const SIGNAL_VARIANCE: f64 = 8.0;

/// A ratio of signal to noise, as variances.
#[derive(Clone, Copy, PartialEq)]
pub struct Snr(pub f64);

impl Snr {
    pub const USUAL: [Self; 3] = [Self(10.0), Self(1.0), Self(0.1)];

    /// Of the noise on a sample in which a bit weighs `unit`.
    pub fn variance(self, unit: u8) -> f64 {
        SIGNAL_VARIANCE * f64::from(unit).powi(2) / self.0
    }
}

impl FromStr for Snr {
    type Err = Error;

    /// With less noise, rounding errors would show in the templates' covariances.
    fn from_str(text: &str) -> Result<Self> {
        let ratio = text.trim().parse().ok().filter(|ratio| (0.001..=100.0).contains(ratio));
        ratio.map(Self).context("expected a ratio from 0.001 to 100, not decibels")
    }
}

impl fmt::Display for Snr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Standard normal numbers, by Box and Muller's method.
pub fn normal(random: &mut Random) -> impl Iterator<Item = f32> {
    let pair = || {
        let word = random.word();
        let [u, v] = [word >> 40, word & 0xff_ffff].map(|it| (it + 1) as f32 / (1 << 24) as f32);
        let (radius, (sine, cosine)) = ((-2.0 * u.ln()).sqrt(), (TAU * v).sin_cos());
        [radius * sine, radius * cosine]
    };
    std::iter::repeat_with(pair).flatten()
}

/// A number below `count`.
pub fn pick(random: &mut Random, count: usize) -> usize {
    (((random.word() >> 32) * count as u64) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_noise_has_a_normal_distributions_moments() {
        let noise: Vec<_> = normal(&mut Random::new(0)).take(100_000).map(f64::from).collect();
        let moment = |power| noise.iter().map(|it| it.powi(power)).sum::<f64>() / 1e5;
        assert!(moment(1).abs() < 0.02 && (moment(2) - 1.0).abs() < 0.02);
        assert!((moment(4) - 3.0).abs() < 0.1);
    }
}
