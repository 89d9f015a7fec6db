//! The mean and the covariance of some samples, which all templates share.

use anyhow::Result;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Axis, s};
use results::Random;

use super::Piece;
use crate::recovery::traces::{Batch, Column, Input, Source};
use crate::replay::LANES;

/// With fewer, errors in the covariance cost more than another sample gives.
const TRACES_FOR_EACH_SAMPLE: usize = 8;
/// Solving takes time that grows with the cube of this.
const MOST_SAMPLES: usize = 2_048;

/// The secret that a template is about. Changing the plaintext's piece must give it every value.
pub type Label<'a> = &'a dyn Fn(&Input) -> usize;

#[derive(Clone, Copy)]
pub struct Profiler<'a> {
    pub source: &'a Source<'a>,
    pub piece: Piece,
    pub batches: usize,
}

impl Profiler<'_> {
    /// That one template may read.
    pub fn most_samples(&self) -> usize {
        MOST_SAMPLES.min(self.batches * LANES / TRACES_FOR_EACH_SAMPLE)
    }

    /// `explain` takes out of a batch's samples what the template will account for.
    pub fn profile(
        &self,
        samples: &[u32],
        explain: impl Fn(&Batch, &mut Array2<f32>),
    ) -> Result<Profile> {
        let (len, random) = (samples.len(), &mut Random::new(7));
        let (mut sums, mut products) = (Array1::zeros(len), Array2::zeros((len, len)));
        let mut origin = None;
        for _ in 0..self.batches {
            let batch = Input::batch(random);
            let mut rest = matrix(&self.source.columns(&batch, samples)?);
            explain(&batch, &mut rest);
            // Sums around a rough mean keep their precision.
            let origin = origin.get_or_insert_with(|| rest.sum_axis(Axis(1)) / LANES as f32);
            rest -= &origin.view().insert_axis(Axis(1));
            sums += &rest.sum_axis(Axis(1));
            general_mat_mul(1.0, &rest, &rest.t(), 1.0, &mut products);
        }
        let traces = (self.batches * LANES) as f32;
        let offset = (sums / traces).insert_axis(Axis(1));
        let covariance = (products / traces - offset.dot(&offset.t())).mapv(f64::from);
        Ok(Profile { mean: origin.unwrap_or_default() + offset.column(0), covariance })
    }
}

pub struct Profile {
    pub mean: Array1<f32>,
    covariance: Array2<f64>,
}

impl Profile {
    /// Divides each row by the covariance, with noise of this variance. That turns what a signal
    /// adds to the samples into the weights that measure it best.
    pub fn filters(&self, patterns: &Array2<f32>, noise: f64) -> Array2<f32> {
        let len = self.mean.len();
        let lower = cholesky(&self.covariance + Array2::<f64>::eye(len) * noise);
        let mut inverse = Array2::<f64>::eye(len);
        for i in 0..len {
            let (done, mut rest) = inverse.view_mut().split_at(Axis(0), i);
            let mut row = rest.row_mut(0);
            for (j, earlier) in done.axis_iter(Axis(0)).enumerate() {
                row.slice_mut(s![..=j]).scaled_add(-lower[[i, j]], &earlier.slice(s![..=j]));
            }
            row /= lower[[i, i]];
        }
        let inverse = inverse.mapv(|it| it as f32);
        patterns.dot(&inverse.t()).dot(&inverse)
    }
}

/// The factor is on and below the diagonal.
fn cholesky(mut matrix: Array2<f64>) -> Array2<f64> {
    for i in 0..matrix.nrows() {
        for j in 0..=i {
            let rest = matrix[[i, j]] - matrix.slice(s![i, ..j]).dot(&matrix.slice(s![j, ..j]));
            matrix[[i, j]] = if i == j { rest.sqrt() } else { rest / matrix[[j, j]] };
        }
    }
    matrix
}

/// A row for each sample, and a column for each trace.
pub fn matrix(columns: &[Column]) -> Array2<f32> {
    ndarray::aview2(columns).mapv(f32::from)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn filters_undo_the_covariance() {
        let covariance = array![[3.0, 2.0, 1.0], [2.0, 4.0, -1.0], [1.0, -1.0, 5.0]];
        let profile = Profile { mean: Array1::zeros(3), covariance };
        // With the noise, the first row and the sum of the other two.
        let filters = profile.filters(&array![[4.0, 2.0, 1.0], [3.0, 4.0, 5.0]], 1.0);
        let error = filters - array![[1.0, 0.0, 0.0], [0.0, 1.0, 1.0]];
        assert!(error.iter().all(|it| it.abs() < 1e-5), "{error}");
    }
}
