//! Messerges' method: two shares, and an S-box that is recomputed under fresh masks.

use rand_core::CryptoRng;

use super::expand_masked;
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::key::KeyLengths;
use crate::masking::frames::{ByteTable, Framed, Recomputed};
use crate::masking::rng::supply::reserve;
use crate::masking::{KeyShares, MaskedWord, Random, Scheme};
use crate::rijndael::sbox::sbox;
use crate::rijndael::spec::{KEY_LENGTHS, MAX_ROUND_KEYS, bounded, round_count, row_shift};
use crate::words::Word;

static SBOX: [ByteTable; 1] = [ByteTable::new(&sbox::<Encrypt>())];
static INVERSE_SBOX: [ByteTable; 1] = [ByteTable::new(&sbox::<Decrypt>())];

/// Four rows, each with column `c` in byte `c`, so that ShiftRows is a rotation.
type Rows = [Framed; 4];

#[derive(Clone, Copy)]
pub(crate) struct RoundKeys {
    keys: [Rows; MAX_ROUND_KEYS],
    rounds: usize,
    /// Kept here so that a block need not clear and wipe it.
    sbox: Recomputed<1>,
}

impl Scheme<2> for RoundKeys {
    type Word = Framed;

    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self =
        Self { keys: [[Framed::ZERO; 4]; MAX_ROUND_KEYS], rounds: 0, sbox: Recomputed::BLANK };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, 2>, rng: &mut R) {
        self.rounds = bounded(round_count::<16>(key.len()));
        self.sbox.recompute(&SBOX, rng);
        let keys = &mut self.keys[..self.rounds + 1];
        expand_masked(keys.as_flattened_mut(), key, rng, |word, rng| {
            self.sbox.substitute(word, [0; 4], rng)
        });
        keys.iter_mut().for_each(transpose);
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Framed], rng: &mut R) {
        let rounds = bounded(self.rounds);
        let key_of =
            inlined!(|step: usize| bounded(if D::DECRYPTS { rounds - step } else { step }));
        for rows in words.as_chunks_mut().0 {
            self.sbox.recompute(if D::DECRYPTS { &INVERSE_SBOX } else { &SBOX }, rng);
            transpose(rows);
            let mut x = add_key(*rows, &mut self.keys[key_of(0)], rng.draw());
            for step in 1..rounds + 1 {
                let masks = &mut reserve::<5, R>(rng);
                x = shift_rows::<D>(sub_bytes(&self.sbox, x, masks));
                if !D::DECRYPTS && step < rounds {
                    x = mix_columns::<D>(x);
                }
                x = add_key(x, &mut self.keys[key_of(step)], masks.draw());
                if D::DECRYPTS && step < rounds {
                    x = mix_columns::<D>(x);
                }
            }
            *rows = x;
            transpose(rows);
        }
    }
}

#[inline(always)]
fn sub_bytes(sbox: &Recomputed<1>, [a, b, c, d]: Rows, masks: &mut impl Random<u32>) -> Rows {
    let mut substitute = inlined!(|row| sbox.substitute(row, [0; 4], masks));
    [substitute(a), substitute(b), substitute(c), substitute(d)]
}

/// Refreshes `key`, and adds it.
#[inline(always)]
fn add_key([a, b, c, d]: Rows, key: &mut Rows, mask: u32) -> Rows {
    Framed::remask_key(key, mask);
    [a ^ key[0], b ^ key[1], c ^ key[2], d ^ key[3]]
}

#[inline(always)]
fn shift_rows<D: Direction>([a, b, c, d]: Rows) -> Rows {
    let shift = inlined!(|word: Framed, row| word.rotr(8 * row_shift::<D>(4, row) as u32));
    [a, shift(b, 1), shift(c, 2), shift(d, 3)]
}

/// [`mix_column`](crate::rijndael::spec::mix_column) on rows.
#[inline(always)]
fn mix_columns<D: Direction>([mut a, mut b, mut c, mut d]: Rows) -> Rows {
    if D::DECRYPTS {
        let (even, odd) = (double(double(a ^ c)), double(double(b ^ d)));
        (a, b, c, d) = (a ^ even, b ^ odd, c ^ even, d ^ odd);
    }
    let (top, bottom) = (a ^ b, c ^ d);
    let sum = top ^ bottom;
    let (a, b, c) = (b ^ bottom ^ double(top), b ^ sum ^ double(b ^ c), d ^ top ^ double(bottom));
    // MixColumns keeps the sum of a column.
    [a, b, c, sum ^ a ^ b ^ c]
}

/// Multiplies each byte by x. A top bit that falls off comes back as `0x1b`.
#[inline(always)]
fn double(row: Framed) -> Framed {
    let top = row & 0x8080_8080;
    let twice = top ^ top.rotl(1);
    twice.rotr(7) ^ (row ^ top).rotl(1) ^ twice.rotr(4)
}

/// Turns columns into rows, or back.
#[inline(never)]
fn transpose(words: &mut Rows) {
    let swap = inlined!(|low: Framed, high: Framed, distance, mask: u32| {
        let difference = (low.rotr(distance) ^ high) & mask;
        (low ^ difference.rotl(distance), high ^ difference)
    });
    let [a, b, c, d] = *words;
    let ((a, b), (c, d)) = (swap(a, b, 8, 0x00ff_00ff), swap(c, d, 8, 0x00ff_00ff));
    let ((a, c), (b, d)) = (swap(a, c, 16, 0xffff), swap(b, d, 16, 0xffff));
    *words = [a, b, c, d];
}
