//! Which bits of which samples hold a secret, bare or under a mask.
//!
//! Two batches give each lane the same label. In one, everything else is the same in all lanes, so
//! a bit's history there is a truth table. In the other, everything else is random. The XOR of a
//! bit's two histories is what masks it: nothing, if the label alone decides the bit. Two bits
//! with the same mask are two shares of the XOR of their tables.

use std::array;
use std::collections::BTreeMap;

use anyhow::{Context, Result};
use multiversion::multiversion;
use results::Random;

use super::profile::{Label, Profiler};
use crate::recovery::traces::Input;
use crate::replay::{LANES, Row};

/// One bit, in each lane. Lane `n` has the label `n`, modulo the number of labels.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct History([u32; LANES / 32]);

impl History {
    /// 1 for a one, and -1 for a zero.
    pub fn sign(self, lane: usize) -> f32 {
        if self.0[lane % self.0.len()] >> (lane / self.0.len()) & 1 == 1 { 1.0 } else { -1.0 }
    }
}

/// Every place at which one bit, or its complement, is seen.
pub struct Wire {
    pub table: History,
    /// A sample, and what the bit adds to it: less than nothing, for the complement.
    pub sightings: Vec<(u32, f32)>,
}

pub struct Bits {
    /// Those that the label alone decides.
    pub bare: Vec<Wire>,
    /// Two or more for each mask.
    pub shared: Vec<Vec<Wire>>,
    /// Of each sample of the window, in the random batch.
    pub variances: BTreeMap<u32, f32>,
}

impl Bits {
    pub fn find(profiler: &Profiler, label: Label) -> Result<Self> {
        let Profiler { source, piece, .. } = *profiler;
        let words = |mut batch: [Input; LANES]| {
            for (lane, input) in batch.iter_mut().enumerate() {
                let mut all = (0..piece.values()).map(|difference| piece.flip(*input, difference));
                let labelled = all.find(|it| label(it) == lane % piece.values());
                *input = labelled.context("no plaintext gives a label")?;
            }
            source.words(&batch, &source.window)
        };
        let batch = Input::batch(&mut Random::new(6));
        let (still, random) = (words([batch[0]; LANES])?, words(batch)?);

        let weights = source.target.weights();
        let mut all = Vec::new();
        let mut variances = BTreeMap::new();
        for (&sample, (still, random)) in source.window.iter().zip(still.iter().zip(&random)) {
            let samples = ndarray::Array1::from_iter(random.0.map(|it| f32::from(weights.of(it))));
            variances.insert(sample, samples.var(0.0));
            let masks = histories(&Row(array::from_fn(|lane| still.0[lane] ^ random.0[lane])));
            for (bit, (mask, table)) in masks.into_iter().zip(histories(still)).enumerate() {
                // Tables start with a zero, so that a bit and its complement are one wire.
                let complement = (table.0[0] & 1).wrapping_neg();
                let weight = -table.sign(0) * f32::from(weights.of(1 << bit));
                let table = History(table.0.map(|it| it ^ complement));
                if mask != History::default() || table != History::default() {
                    all.push((mask, table, (sample, weight)));
                }
            }
        }
        all.sort_by_key(|&(mask, table, _)| (mask, table));

        let mut bits = Self { bare: Vec::new(), shared: Vec::new(), variances };
        for same_mask in all.chunk_by(|a, b| a.0 == b.0) {
            let wires = same_mask.chunk_by(|a, b| a.1 == b.1).map(|same| Wire {
                table: same[0].1,
                sightings: same.iter().map(|it| it.2).collect(),
            });
            match wires.collect::<Vec<_>>() {
                wires if same_mask[0].0 == History::default() => bits.bare = wires,
                wires if wires.len() > 1 => bits.shared.push(wires),
                _ => {}
            }
        }
        Ok(bits)
    }

    /// In order, the samples that show most of these wires for their variance.
    pub fn clearest<'a>(&self, wires: impl Iterator<Item = &'a Wire>, most: usize) -> Vec<u32> {
        let mut shown = BTreeMap::new();
        for &(sample, _) in wires.flat_map(|wire| &wire.sightings) {
            // Noise keeps a narrow word from counting for much more than a wide one.
            *shown.entry(sample).or_insert(0.0) += 1.0 / (self.variances[&sample] + 8.0);
        }
        let mut samples: Vec<_> = shown.keys().copied().collect();
        samples.sort_by(|a, b| f32::total_cmp(&shown[b], &shown[a]));
        samples.truncate(most);
        samples.sort_unstable();
        samples
    }
}

impl Wire {
    /// What the bit adds to each of these samples.
    pub fn pattern(&self, samples: &[u32]) -> ndarray::Array1<f32> {
        let mut pattern = ndarray::Array1::zeros(samples.len());
        for (sample, weight) in &self.sightings {
            if let Ok(place) = samples.binary_search(sample) {
                pattern[place] += weight;
            }
        }
        pattern
    }
}

/// By bit.
#[multiversion(targets("x86_64+avx2"))]
fn histories(words: &Row) -> [History; 32] {
    let mut all = [History::default(); 32];
    for (bit, History(history)) in all.iter_mut().enumerate() {
        for (place, words) in words.0.as_chunks::<{ LANES / 32 }>().0.iter().enumerate() {
            for (part, word) in history.iter_mut().zip(words) {
                *part |= (word >> bit & 1) << place;
            }
        }
    }
    all
}
