//! Templates of the second order. Each share of a bit is estimated from all the samples that hold
//! it, however far apart, and the estimates of shares under one mask are multiplied.
//!
//! That is the first term of Gaussian templates whose covariance depends on the label.

use anyhow::Result;
use ndarray::{Array2, Axis};

use super::bits::Bits;
use super::profile::{Profile, Profiler};
use super::{Method, Scorer};

pub struct Products {
    samples: Vec<u32>,
    /// What each share adds to each sample.
    patterns: Array2<f32>,
    /// Two shares under one mask.
    pairs: Vec<[usize; 2]>,
    /// For each pair and label: 1 if the two are equal, and -1 if not.
    signs: Array2<f32>,
    profile: Profile,
}

impl Products {
    pub fn new(profiler: &Profiler, bits: &Bits) -> Result<Self> {
        let samples = bits.clearest(bits.shared.iter().flatten(), profiler.most_samples());
        let mut patterns = Array2::zeros((0, samples.len()));
        let (mut tables, mut pairs) = (Vec::new(), Vec::new());
        for wires in &bits.shared {
            let mut seen: Vec<_> =
                wires.iter().map(|it| (it.table, it.pattern(&samples))).collect();
            seen.retain(|(_, pattern)| pattern.iter().any(|&weight| weight != 0.0));
            if seen.len() < 2 {
                continue;
            }
            let first = tables.len();
            for (table, pattern) in seen {
                pairs.extend((first..tables.len()).map(|earlier| [earlier, tables.len()]));
                patterns.push_row(pattern.view())?;
                tables.push(table);
            }
        }
        let sign = |(pair, label): (usize, usize)| {
            pairs[pair].iter().map(|&share| tables[share].sign(label)).product()
        };
        let signs = Array2::from_shape_fn((pairs.len(), profiler.piece.values()), sign);
        let profile = profiler.profile(&samples, |_, _| {})?;
        Ok(Self { samples, patterns, pairs, signs, profile })
    }
}

impl Method for Products {
    fn name(&self) -> &'static str {
        "products"
    }

    fn samples(&self) -> &[u32] {
        &self.samples
    }

    fn scorer(&self, noise: f64) -> Scorer<'_> {
        let filters = self.profile.filters(&self.patterns, noise);
        let offsets = filters.dot(&self.profile.mean).insert_axis(Axis(1));
        let usual = |&[a, b]: &[usize; 2]| filters.row(a).dot(&self.patterns.row(b));
        let usual: Vec<_> = self.pairs.iter().map(usual).collect();
        Box::new(move |samples| {
            let shares = filters.dot(samples) - &offsets;
            let mut products = Array2::zeros((self.pairs.len(), samples.ncols()));
            for ((mut row, &[a, b]), usual) in
                products.axis_iter_mut(Axis(0)).zip(&self.pairs).zip(&usual)
            {
                ndarray::azip!((it in &mut row, a in shares.row(a), b in shares.row(b)) {
                    *it = a * b - usual;
                });
            }
            products.t().dot(&self.signs)
        })
    }
}
