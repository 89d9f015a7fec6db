//! Gaussian templates of the first order: a mean for each label, and one covariance.

use anyhow::Result;
use ndarray::{Array2, Axis};

use super::bits::Bits;
use super::profile::{Label, Profile, Profiler};
use super::{Method, Scorer};

pub struct Means {
    samples: Vec<u32>,
    /// What each label adds to each sample.
    signals: Array2<f32>,
    profile: Profile,
}

impl Means {
    pub fn new(profiler: &Profiler, bits: &Bits, label: Label) -> Result<Self> {
        let samples = bits.clearest(bits.bare.iter(), profiler.most_samples());
        let mut signals = Array2::zeros((profiler.piece.values(), samples.len()));
        for wire in &bits.bare {
            let pattern = wire.pattern(&samples);
            for (label, mut signal) in signals.axis_iter_mut(Axis(0)).enumerate() {
                signal.scaled_add(wire.table.sign(label) / 2.0, &pattern);
            }
        }
        let profile = profiler.profile(&samples, |batch, samples| {
            *samples -= &signals.select(Axis(0), &batch.each_ref().map(label)).t();
        })?;
        Ok(Self { samples, signals, profile })
    }
}

impl Method for Means {
    fn name(&self) -> &'static str {
        "first order"
    }

    fn samples(&self) -> &[u32] {
        &self.samples
    }

    /// The logarithm of each label's likelihood, less what they all share.
    fn scorer(&self, noise: f64) -> Scorer<'_> {
        let filters = self.profile.filters(&self.signals, noise);
        let offsets = (&filters * (&self.signals / 2.0 + &self.profile.mean)).sum_axis(Axis(1));
        Box::new(move |samples| samples.t().dot(&filters.t()) - &offsets)
    }
}
