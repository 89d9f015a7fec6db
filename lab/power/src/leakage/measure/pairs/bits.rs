//! The words of many traces, turned so that each bit's history lies in a few machine words.

use std::hash::BuildHasher;

use anyhow::Result;
use multiversion::multiversion;
use rustc_hash::FxBuildHasher;

use crate::leakage::experiment::{Experiment, PER_CLASS, Seed};
use crate::replay::{Row, Sink};

/// In each class.
pub const TRACES: usize = 512;
const BATCHES: usize = TRACES / PER_CLASS;

/// Element `bit` has that bit of a word, from 32 traces.
type Group = [[u8; 4]; 32];

/// One word in all traces, by class.
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub struct Bits([[Group; TRACES / 32]; 2]);

/// For each bit: in how many more traces of the fixed class than of the random class two words
/// differ there.
pub type Excess = [i32; 32];

impl Bits {
    /// For each bit and class, a hash of its history. A bit and its complement get the same.
    pub fn histories(&self) -> [[u64; 2]; 32] {
        std::array::from_fn(|bit| {
            let complement = u32::from(self.0[0][0][bit][0] & 1).wrapping_neg();
            let history = |class: &[Group; TRACES / 32]| {
                class.each_ref().map(|it| u32::from_ne_bytes(it[bit]) ^ complement)
            };
            self.0.each_ref().map(|class| FxBuildHasher.hash_one(history(class)))
        })
    }
}

/// Also returns the largest of them, without its sign.
#[multiversion(targets("x86_64+avx512bw+avx512bitalg", "x86_64+avx2"))]
pub fn excess(a: &Bits, b: &Bits) -> (Excess, u32) {
    let mut counts = [[0u32; 32]; 2];
    for (counts, (a, b)) in counts.iter_mut().zip(a.0.iter().zip(&b.0)) {
        // AVX2 counts the ones of bytes much faster than those of words.
        let mut bytes: Group = [[0; 4]; 32];
        for (place, count) in bytes.as_flattened_mut().iter_mut().enumerate() {
            for (a, b) in a.iter().zip(b) {
                *count += (a.as_flattened()[place] ^ b.as_flattened()[place]).count_ones() as u8;
            }
        }
        for (count, bytes) in counts.iter_mut().zip(bytes) {
            let word = u32::from_ne_bytes(bytes);
            let halves = (word & 0x00ff_00ff) + (word >> 8 & 0x00ff_00ff);
            *count = (halves & 0xffff) + (halves >> 16);
        }
    }
    let (mut excess, mut largest) = ([0; 32], 0);
    for (excess, (fixed, random)) in excess.iter_mut().zip(counts[0].iter().zip(counts[1])) {
        *excess = fixed.wrapping_sub(random) as i32;
        largest = largest.max(excess.unsigned_abs());
    }
    (excess, largest)
}

/// Some of a recording's words.
pub struct Table<'a> {
    pub bits: Vec<Bits>,
    /// Their numbers, in order.
    words: &'a [u32],
    batch: usize,
    next: usize,
}

impl<'a> Table<'a> {
    pub fn new(words: &'a [u32]) -> Self {
        let bits = vec![Bits([[[[0; 4]; 32]; TRACES / 32]; 2]); words.len()];
        Self { bits, words, batch: 0, next: 0 }
    }

    /// Each `round` has other traces.
    pub fn fill(&mut self, experiment: &Experiment, seed: Seed, round: usize) -> Result<()> {
        for batch in 0..BATCHES {
            (self.batch, self.next) = (batch, 0);
            experiment.run(seed, round * BATCHES + batch, self)?;
        }
        Ok(())
    }
}

impl Sink for Table<'_> {
    fn word(&mut self, word: usize, row: &Row) {
        if self.words.get(self.next) == Some(&(word as u32)) {
            let classes = self.bits[self.next].0.iter_mut().zip(row.0.as_chunks().0);
            for (groups, lanes) in classes {
                transpose(lanes, &mut groups.as_chunks_mut().0[self.batch]);
            }
            self.next += 1;
        }
    }
}

/// Transposes 32 × 32 bit matrices by swapping ever smaller squares (Hacker's Delight, 7-3). Each
/// matrix takes every fourth lane, so that one vector instruction serves all four.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn transpose(lanes: &[u32; PER_CLASS], groups: &mut [Group; MATRICES]) {
    let mut words = *lanes;
    swap_squares::<16>(&mut words, 0x0000_ffff);
    swap_squares::<8>(&mut words, 0x00ff_00ff);
    swap_squares::<4>(&mut words, 0x0f0f_0f0f);
    swap_squares::<2>(&mut words, 0x3333_3333);
    swap_squares::<1>(&mut words, 0x5555_5555);
    for (matrix, group) in groups.iter_mut().enumerate() {
        for (bit, history) in group.iter_mut().enumerate() {
            *history = words[bit * MATRICES + matrix].to_ne_bytes();
        }
    }
}

const MATRICES: usize = PER_CLASS / 32;

#[inline(always)]
fn swap_squares<const SIDE: usize>(words: &mut [u32; PER_CLASS], mask: u32) {
    for both in words.chunks_exact_mut(2 * SIDE * MATRICES) {
        let (upper, lower) = both.split_at_mut(SIDE * MATRICES);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let change = (*upper >> SIDE ^ *lower) & mask;
            *upper ^= change << SIDE;
            *lower ^= change;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array;

    use super::*;
    use results::Random;

    #[test]
    fn the_excess_counts_differing_bits_by_class() {
        let (mut random, mut table) = (Random::new(0), Table::new(&[0, 2]));
        let mut expected = [0; 32];
        for batch in 0..BATCHES {
            let rows = [(); 3].map(|()| Row(array::from_fn(|_| random.word() as u32)));
            (table.batch, table.next) = (batch, 0);
            rows.iter().enumerate().for_each(|(word, row)| table.word(word, row));
            for (lane, (a, b)) in rows[0].0.iter().zip(rows[2].0).enumerate() {
                for (bit, expected) in expected.iter_mut().enumerate() {
                    *expected +=
                        ((a ^ b) >> bit & 1) as i32 * if lane < PER_CLASS { 1 } else { -1 };
                }
            }
        }
        let largest = expected.iter().map(|it| it.unsigned_abs()).max().unwrap();
        assert_eq!(excess(&table.bits[0], &table.bits[1]), (expected, largest));
    }
}
