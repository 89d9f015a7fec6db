//! Reading `MaskedTable`'s two masks from the refill of its table.
//!
//! The refill handles the same two bytes hundreds of times, so one trace gives them away. With
//! those, a look-up's index and its entry are as good as bare, and first-order templates apply.

use std::array;

use anyhow::{Context, Result};
use emulator::machine::Masks;
use ndarray::{Array1, Array2, ArrayView1, Axis};
use results::Random;

use super::bits::Bits;
use super::means::Means;
use super::piece::rijndael_sbox;
use super::profile::{Label, Profiler, matrix};
use super::{Method, Scorer};
use crate::recovery::traces::{Batch, Input, Source};
use crate::replay::LANES;

/// The table's masks are the low bytes of one of the first so many words that a block draws.
const EARLY_WORDS: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
struct TableMasks {
    index: u8,
    entry: u8,
}

/// The word of the pool that holds them.
#[derive(Clone, Copy)]
struct Position(u32);

impl Position {
    /// The word that decides the most samples.
    fn find(source: &Source) -> Result<Self> {
        let (first, mut counts) = (source.first_mask()?, Vec::new());
        for position in (first..first + EARLY_WORDS).map(Self) {
            let batch = position.batch(0, |_| TableMasks { index: 0, entry: 0 });
            let columns = source.columns(&batch, &source.window)?;
            counts.push((columns.iter().filter(|it| **it == [it[0]; LANES]).count(), position));
        }
        Ok(counts.into_iter().max_by_key(|it| it.0).context("no word was tried")?.1)
    }

    fn masks(self, input: &Input) -> TableMasks {
        let [index, entry, ..] = Masks::Seeded(input.seed).word(self.0).to_le_bytes();
        TableMasks { index, entry }
    }

    /// Random inputs, but for the table's masks in each lane.
    fn batch(self, seed: u64, wanted: impl Fn(u8) -> TableMasks) -> Batch {
        let mut batch = Input::batch(&mut Random::new(!seed));
        for (lane, input) in (0..=u8::MAX).zip(&mut batch) {
            while self.masks(input) != wanted(lane) {
                input.seed = input.seed.wrapping_add(1);
            }
        }
        batch
    }
}

/// Exact templates of the samples that the two masks decide. For each index mask, such a sample
/// is affine in the bits of the entry mask.
struct Reader {
    samples: Vec<u32>,
    /// Nine rows for each index mask: the samples under an entry mask of zero, and what each of
    /// its bits adds.
    terms: Array2<f32>,
    /// Half of each template's square, by index mask and entry mask.
    energies: Vec<[f32; 256]>,
}

impl Reader {
    fn new(source: &Source, position: Position) -> Result<Self> {
        let replay = |seed, entry: &dyn Fn(u8) -> u8| {
            let batch = position.batch(seed, |index| TableMasks { index, entry: entry(index) });
            anyhow::Ok(matrix(&source.columns(&batch, &source.window)?))
        };
        let mut terms = vec![replay(0, &|_| 0)?];
        for bit in 0..8 {
            terms.push(replay(1 + bit, &|_| 1 << bit)? - &terms[0]);
        }
        // A sample counts if the terms predict it under other masks.
        let entries = Random::new(8).bytes(LANES);
        let mut errors = replay(9, &|index| entries[usize::from(index)])? - &terms[0];
        for (bit, term) in terms[1..].iter().enumerate() {
            errors -=
                &(term * Array1::from_iter(entries.iter().map(|it| f32::from(it >> bit & 1))));
        }
        let is_exact = |&place: &usize| errors.row(place).iter().all(|&error| error == 0.0);
        let places: Vec<_> = (0..errors.nrows()).filter(is_exact).collect();

        let term = |(row, it): (usize, usize)| terms[row % 9][[places[it], row / 9]];
        let terms = Array2::from_shape_fn((9 * LANES, places.len()), term);
        let choices =
            Array2::from_shape_fn((256, 9), |(it, term)| ((2 * it + 1) >> term & 1) as f32);
        let energies = terms.axis_chunks_iter(Axis(0), 9).map(|terms| {
            let templates = choices.dot(&terms);
            array::from_fn(|entry| templates.row(entry).dot(&templates.row(entry)) / 2.0)
        });
        let samples = places.iter().map(|&place| source.window[place]).collect();
        Ok(Self { samples, energies: energies.collect(), terms })
    }

    /// The likeliest masks of each trace.
    fn read(&self, samples: &Array2<f32>) -> Vec<TableMasks> {
        let matches = samples.t().dot(&self.terms.t());
        matches.axis_iter(Axis(0)).map(|matches| self.nearest(matches)).collect()
    }

    /// `matches` are a trace's products with the terms.
    fn nearest(&self, matches: ArrayView1<f32>) -> TableMasks {
        let mut best = (f32::NEG_INFINITY, TableMasks { index: 0, entry: 0 });
        for (index, energies) in (0..=u8::MAX).zip(&self.energies) {
            let term = |term| matches[9 * usize::from(index) + term];
            let mut sums = [term(0); 256];
            for bit in 0..8 {
                let ((without, with), term) = (sums.split_at_mut(1 << bit), term(1 + bit));
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without + term);
            }
            for (entry, (sum, energy)) in sums.iter().zip(energies).enumerate() {
                if sum - energy > best.0 {
                    best = (sum - energy, TableMasks { index, entry: entry as u8 });
                }
            }
        }
        best.1
    }
}

pub struct Refill {
    samples: Vec<u32>,
    reader: Reader,
    index: Means,
    entry: Means,
}

impl Refill {
    pub fn new(profiler: &Profiler) -> Result<Self> {
        let (position, sbox) = (Position::find(profiler.source)?, rijndael_sbox());
        let means = |label: Label| Means::new(profiler, &Bits::find(profiler, label)?, label);
        let bare = |input: &Input| profiler.piece.sbox_input(input);
        let index = means(&|it| bare(it) ^ usize::from(position.masks(it).index))?;
        let entry = means(&|it| usize::from(sbox[bare(it)] ^ position.masks(it).entry))?;
        let reader = Reader::new(profiler.source, position)?;
        let mut samples = [&reader.samples, index.samples(), entry.samples()].concat();
        samples.sort_unstable();
        samples.dedup();
        Ok(Self { samples, reader, index, entry })
    }
}

impl Method for Refill {
    fn name(&self) -> &'static str {
        "masks from the refill"
    }

    fn samples(&self) -> &[u32] {
        &self.samples
    }

    fn scorer(&self, noise: f64) -> Scorer<'_> {
        let (index, entry) = (self.index.scorer(noise), self.entry.scorer(noise));
        let sbox = rijndael_sbox();
        Box::new(move |all| {
            let part = |samples: &[u32]| {
                let row = |sample| self.samples.partition_point(|it| it < sample);
                all.select(Axis(0), &Vec::from_iter(samples.iter().map(row)))
            };
            let masks = self.reader.read(&part(&self.reader.samples));
            let indices = index(&part(self.index.samples()));
            let entries = entry(&part(self.entry.samples()));
            Array2::from_shape_fn(indices.dim(), |(trace, input)| {
                let TableMasks { index, entry } = masks[trace];
                indices[[trace, input ^ usize::from(index)]]
                    + entries[[trace, usize::from(sbox[input] ^ entry)]]
            })
        })
    }

    /// Noise makes it misread masks.
    fn has_steady_means(&self) -> bool {
        false
    }
}
