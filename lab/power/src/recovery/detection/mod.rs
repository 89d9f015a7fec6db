//! The traces until a t-test tells a plaintext of zeros from random ones, under a key of zeros.
//!
//! One set of traces screens every statistic. The most promising are estimated on a second set, so
//! that luck in the first does not count. Neither has noise: its effect on t is known.

mod screen;
mod statistic;

use anyhow::Result;
use results::Random;

use super::figure::{Figure, Finding, factor_between};
use super::noise::Snr;
use super::target::Kind;
use super::traces::{Batch, Input, Source};
use crate::replay::LANES;
use screen::Screen;
use statistic::{Order, Statistic};

/// A batch has the fixed class in its first half.
const PER_CLASS: usize = LANES / 2;

/// A finding for each ratio, from two sets of so many batches.
pub fn measure(source: &Source, ratios: &[Snr], batches: usize) -> Result<Vec<Finding>> {
    let random = &mut Random::new(1);
    let variances: Vec<_> =
        ratios.iter().map(|ratio| ratio.variance(source.target.weights().unit())).collect();
    let mut screen = Screen::new(source.window.len());
    for _ in 0..batches {
        screen.add(&source.columns(&batch(source, random), &source.window)?);
    }
    let candidates = screen.most_promising(&variances);

    let mut places: Vec<_> = candidates.iter().flat_map(|it| it.places).collect();
    places.sort_unstable();
    places.dedup();
    let samples: Vec<_> = places.iter().map(|&place| source.window[place]).collect();
    let mut values = vec![[Vec::new(), Vec::new()]; samples.len()];
    for _ in 0..batches {
        let columns = source.columns(&batch(source, random), &samples)?;
        for (classes, column) in values.iter_mut().zip(&columns) {
            for (class, half) in classes.iter_mut().zip(column.chunks(PER_CLASS)) {
                class.extend(half.iter().map(|&sample| f64::from(sample)));
            }
        }
    }
    let values_at = |place| &values[places.partition_point(|&it| it < place)];
    let statistics = candidates.iter().map(|it| Statistic::new(it.order, it.places.map(values_at)));
    let leaks: Vec<_> = statistics.filter(Statistic::leaks).collect();
    Ok(variances.iter().map(|&variance| best(&leaks, variance, batches * PER_CLASS)).collect())
}

fn batch(source: &Source, random: &mut Random) -> Batch {
    let mut batch = Input::batch(random);
    for (lane, input) in batch.iter_mut().enumerate() {
        let is_fixed = match source.target.kind {
            Kind::Shuffled => random.word() & 1 == 1,
            _ => lane < PER_CLASS,
        };
        input.key.fill(0);
        if is_fixed {
            input.plaintext.fill(0);
        }
    }
    batch
}

/// `simulated` is the count of traces in each class.
fn best(leaks: &[Statistic], variance: f64, simulated: usize) -> Finding {
    let needs = leaks.iter().map(|leak| (leak.traces_to_detect(variance), leak));
    let Some((needed, leak)) = needs.min_by_key(|&(needed, leak)| (needed, leak.order)) else {
        let figure = Figure::Above(2 * simulated as u64);
        return Finding { figure, method: Order::First.name(), disagreement: None };
    };
    let disagreement = (needed <= simulated as u64).then(|| {
        let resampled = leak.resampled_t(variance, needed as usize);
        factor_between(leak.expected_t(variance, needed), resampled).powi(2)
    });
    let figure = if disagreement.is_some() { Figure::Resampled } else { Figure::Extrapolated };
    Finding { figure: figure(2 * needed), method: leak.order.name(), disagreement }
}
