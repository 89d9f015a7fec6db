//! The specification's revised key expansion, for any engine of one block.

use core::hint::black_box;
use core::ops::{BitAnd, BitXor};

use super::rounds::Engine;
use super::spec::{PATTERNS, Subkeys};
use crate::key;
use crate::low::memory::Secret;
use crate::words::Word;

/// What the key schedule needs beyond the rounds.
pub(crate) trait Scheduler: Engine<Word: Word> {
    fn constant(&mut self, value: u32) -> Self::Word;

    fn and(&mut self, a: Self::Word, b: Self::Word) -> Self::Word;

    /// The one of `PATTERNS` that the low two bits of `key` choose.
    fn pattern(&mut self, key: Self::Word) -> Self::Word;
}

/// A version of the key schedule, for the kernels that run it on plain words.
pub(crate) trait Version {
    /// Expands a key of a length that this version defines.
    fn expand(engine: impl Scheduler<Word = u32>, key: &[u8], keys: &mut Subkeys);
}

/// The key schedule of 1999, which is the one that MARS has now.
pub(crate) struct Revised;

impl Version for Revised {
    #[inline(always)]
    fn expand(mut engine: impl Scheduler<Word = u32>, key: &[u8], keys: &mut Subkeys) {
        expand(&mut engine, key.len() / 4, |_, i| key::word(key, i), keys);
    }
}

/// Expands a key of `length` words, 4 to 14, which `key_word` reads.
#[inline(always)]
pub(crate) fn expand<E: Scheduler>(
    engine: &mut E,
    length: usize,
    key_word: impl Fn(&mut E, usize) -> E::Word,
    keys: &mut Subkeys<E::Word>,
) {
    let mut pool = Secret::new([engine.constant(0); 15]);
    for (i, word) in pool.iter_mut().enumerate() {
        let padding = if i == length { length as u32 } else { 0 };
        *word = if i < length { key_word(engine, i) } else { engine.constant(padding) };
    }

    // `black_box` keeps the pool in its own storage, which is wiped, and out of spill slots.
    for (pass, keys) in (0..).zip(keys.as_chunks_mut::<10>().0) {
        for i in 0..15 {
            let earlier = pool[behind(i, 7)] ^ pool[behind(i, 2)];
            pool[i] = pool[i] ^ earlier.rotl(3) ^ engine.constant(4 * i as u32 + pass);
            black_box(&mut pool);
        }
        let mut previous = pool[14];
        for _ in 0..4 {
            for word in black_box(&mut pool).iter_mut() {
                let entry = engine.entry(previous);
                previous = engine.add(*word, entry).rotl(9);
                *word = previous;
            }
        }
        for (key, i) in keys.iter_mut().zip([0, 4, 8, 12, 1, 5, 9, 13, 2, 6]) {
            *key = black_box(&mut pool)[i];
        }
    }
    for [addend, factor] in keys[4..36].as_chunks_mut().0 {
        *factor = fix(engine, *factor, *addend);
    }
}

/// `i - distance` modulo 15.
#[inline(always)]
fn behind(i: usize, distance: usize) -> usize {
    if i < distance { i + 15 - distance } else { i - distance }
}

/// Makes a multiplication key end in two ones, and breaks up its runs of ten or more equal bits.
#[inline(always)]
fn fix<E: Scheduler>(engine: &mut E, key: E::Word, previous: E::Word) -> E::Word {
    let word = !(!key).shr(2).shl(2);
    let pattern = engine.pattern(key);
    let pattern = engine.rotl_by(pattern, previous);
    let inside = inside_runs(engine, word);
    word ^ engine.and(pattern, inside)
}

/// [`Scheduler::pattern`] from gates. `spread` gives all ones if the top bit is set, else zero.
#[inline(always)]
pub(crate) fn pattern_by_gates<W: Word + BitXor<u32, Output = W> + BitAnd<u32, Output = W>>(
    key: W,
    spread: impl Fn(W) -> W,
    and: impl FnOnce(W, W) -> W,
) -> W {
    let (bit_0, bit_1) = (spread(key.shl(31)), spread(key.shl(30)));
    let [a, b, c, d] = PATTERNS;
    let (low, high) = ((bit_0 & (a ^ b)) ^ a, (bit_0 & (c ^ d)) ^ c);
    low ^ and(bit_1, low ^ high)
}

/// The bits from 2 to 30 that lie in a run of ten or more, but at neither of its ends.
#[inline(always)]
pub(super) fn inside_runs<E: Scheduler>(engine: &mut E, word: E::Word) -> E::Word {
    // Bit `i` says that bits `i` and `i + 1` agree. Nine such bits in a row start a long run.
    let agree = (!(word ^ word.shr(1))).shl(1).shr(1);
    let two = engine.and(agree, agree.shr(1));
    let four = engine.and(two, two.shr(2));
    let eight = engine.and(four, four.shr(4));
    let starts = engine.and(eight, eight.shr(1));
    // Each start covers the eight bits above it, and none lies above bit 22.
    let mut outside = !starts.shl(1);
    outside = engine.and(outside, outside.rotl(1));
    outside = engine.and(outside, outside.rotl(2));
    outside = engine.and(outside, outside.rotl(4));
    (!outside).shr(2).shl(2)
}
