//! The traces until profiled templates find a piece of the first subkey.
//!
//! Templates are profiled under random keys, with known masks. They are then tried on new traces
//! under one key, of which they get only the noisy samples and the plaintexts.

mod bits;
mod means;
mod piece;
mod products;
mod profile;
mod refill;
mod success;

use anyhow::Result;
use catalogue::Variant;
use ndarray::{Array2, Axis};
use results::Random;

use super::figure::{Figure, Finding, factor_between};
use super::noise::{self, Snr};
use super::target::Kind;
use super::traces::{Input, Source};
use crate::replay::LANES;
use bits::Bits;
use means::Means;
use products::Products;
use profile::Profiler;
use refill::Refill;
use success::Evidence;

pub use piece::Piece;

/// With fewer traces, a sum of scores is too far from normal to check the formula.
const FEWEST_TO_COMPARE: u64 = 16;

/// Takes a batch's samples, with a column for each trace. Gives a row for each trace, with a score
/// for each input of the S-box.
type Scorer<'a> = Box<dyn Fn(&Array2<f32>) -> Array2<f32> + 'a>;

trait Method {
    fn name(&self) -> &'static str;

    /// Those that it reads, in order.
    fn samples(&self) -> &[u32];

    /// The templates for noise of this variance.
    fn scorer(&self, noise: f64) -> Scorer<'_>;

    /// Whether noise only spreads the scores, and leaves their means as they are.
    fn has_steady_means(&self) -> bool {
        true
    }
}

/// The best method's finding for each ratio, or none if the cipher's key is not sought.
pub fn measure(source: &Source, ratios: &[Snr], batches: usize) -> Result<Vec<Finding>> {
    let target = source.target;
    let Some(piece) = Piece::of(target.subject.cipher) else { return Ok(Vec::new()) };
    let profiler = Profiler { source, piece, batches: batches / 2 };
    let label = |input: &Input| piece.sbox_input(input);
    let bits = Bits::find(&profiler, &label)?;

    let mut methods: Vec<Box<dyn Method>> = vec![Box::new(Means::new(&profiler, &bits, &label)?)];
    if target.kind == Kind::Type && target.subject.variant.is_masked() {
        methods.push(Box::new(Products::new(&profiler, &bits)?));
    }
    if target.subject.variant == Variant::MaskedTable {
        methods.push(Box::new(Refill::new(&profiler)?));
    }

    let variances: Vec<_> = ratios.iter().map(|it| it.variance(target.weights().unit())).collect();
    let trial = |method| Trial { source, piece, method, variances: &variances }.run(batches);
    let all = methods.iter().map(|method| trial(&**method)).collect::<Result<Vec<_>>>()?;
    let best = |ratio: usize| all.iter().map(|findings| findings[ratio]).min_by_key(Finding::rank);
    Ok((0..ratios.len()).filter_map(best).collect())
}

/// One method against one key.
struct Trial<'a> {
    source: &'a Source<'a>,
    piece: Piece,
    method: &'a dyn Method,
    /// Of the noise.
    variances: &'a [f64],
}

impl Trial<'_> {
    fn run(&self, batches: usize) -> Result<Vec<Finding>> {
        let scorers: Vec<_> = self.variances.iter().map(|&it| self.method.scorer(it)).collect();
        let noisy = self.gather(&scorers, batches / 4, true)?;
        // Where they can, traces without noise give the means, far more exactly.
        let clean = self.method.has_steady_means().then(|| self.gather(&scorers, batches, false));
        let clean = clean.transpose()?;

        let finding = |(noisy, basis): (&Evidence, &Evidence)| {
            let formula = basis.means().and_then(|means| noisy.formula(&means));
            let resampled = noisy.resample();
            let figure = match (resampled, formula) {
                (Some(traces), _) => Figure::Resampled(traces),
                (None, Some(traces)) => Figure::Extrapolated(traces),
                (None, None) => Figure::Above(basis.reach()),
            };
            let both = resampled.filter(|&traces| traces >= FEWEST_TO_COMPARE).zip(formula);
            let disagreement = both.map(|(a, b)| factor_between(a as f64, b as f64));
            Finding { figure, method: self.method.name(), disagreement }
        };
        Ok(noisy.iter().zip(clean.as_ref().unwrap_or(&noisy)).map(finding).collect())
    }

    /// What each scorer makes of the same traces.
    fn gather(&self, scorers: &[Scorer], batches: usize, is_noisy: bool) -> Result<Vec<Evidence>> {
        let key = Input::random(&mut Random::new(3)).key;
        let random = &mut Random::new(4 + u64::from(is_noisy));
        let mut all = vec![Evidence::new(self.piece.values()); scorers.len()];
        for _ in 0..batches {
            let mut batch = Input::batch(random).map(|input| Input { key, ..input });
            let clean = profile::matrix(&self.source.columns(&batch, self.method.samples())?);
            let mut normal = Array2::zeros((if is_noisy { clean.nrows() } else { 0 }, LANES));
            normal.iter_mut().zip(noise::normal(random)).for_each(|(slot, it)| *slot = it);
            if self.source.target.kind == Kind::Shuffled {
                batch.rotate_left(1);
            }
            for ((evidence, scorer), variance) in all.iter_mut().zip(scorers).zip(self.variances) {
                let noisy = is_noisy.then(|| &normal * variance.sqrt() as f32 + &clean);
                let scores = scorer(noisy.as_ref().unwrap_or(&clean));
                for (scores, input) in scores.axis_iter(Axis(0)).zip(&batch) {
                    evidence.add(scores, self.piece.sbox_input(input));
                }
            }
        }
        Ok(all)
    }
}
