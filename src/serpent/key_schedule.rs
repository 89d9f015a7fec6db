//! The key schedule.
//!
//! Round keys differ from the specification's by public constants, which make up for the ones
//! that the S-box circuits omit. The same keys serve both directions.

use super::ROUNDS;
use super::sboxes::{self, OMITTED};
use crate::engine::{Plain, Secret, Word, generate};
use crate::key;

/// The fractional part of the golden ratio.
const PHI: u32 = 0x9e37_79b9;

pub(super) type RoundKeys<W = u32> = [[W; 4]; ROUNDS + 1];

/// A word of the key schedule, perhaps masked.
pub(super) trait KeyWord: Word {
    const ZERO: Self;

    fn xor_public(self, constant: u32) -> Self;
}

impl KeyWord for u32 {
    const ZERO: u32 = 0;

    #[inline(always)]
    fn xor_public(self, constant: u32) -> u32 {
        self ^ constant
    }
}

/// Eight consecutive words of the linear recurrence, which can slide either way.
#[derive(Clone, Copy)]
pub(super) struct Prekeys<W>([W; 8]);

impl<W: KeyWord> Prekeys<W> {
    pub const BLANK: Self = Self([W::ZERO; 8]);

    /// Puts a padded key of `len` bytes in a blank window. `word` gives the key's words.
    #[inline(always)]
    pub fn load(&mut self, len: usize, mut word: impl FnMut(usize) -> W) {
        for (i, slot) in self.0.iter_mut().enumerate().take(len.div_ceil(4)) {
            *slot = word(i);
        }
        if let Some(slot) = self.0.get_mut(len / 4) {
            *slot = slot.xor_public(1 << (len % 4 * 8));
        }
    }

    /// Slides on to take in the four words of round key `n`, and returns them.
    #[inline(always)]
    pub fn advance(&mut self, n: usize) -> [W; 4] {
        let [w0, w1, w2, w3, w4, w5, w6, w7] = self.0;
        let constant = PHI ^ (4 * n as u32);
        let w8 = ((w0 ^ w3 ^ w5).xor_public(constant) ^ w7).rotl(11);
        let w9 = ((w1 ^ w4 ^ w6).xor_public(constant ^ 1) ^ w8).rotl(11);
        let w10 = ((w2 ^ w5 ^ w7).xor_public(constant ^ 2) ^ w9).rotl(11);
        let w11 = ((w3 ^ w6 ^ w8).xor_public(constant ^ 3) ^ w10).rotl(11);
        self.0 = [w4, w5, w6, w7, w8, w9, w10, w11];
        [w8, w9, w10, w11]
    }

    /// Undoes `advance(n)`, and returns the same words.
    #[inline(always)]
    pub fn retreat(&mut self, n: usize) -> [W; 4] {
        let [w4, w5, w6, w7, w8, w9, w10, w11] = self.0;
        let constant = PHI ^ (4 * n as u32);
        let w3 = (w11.rotr(11) ^ w6 ^ w8 ^ w10).xor_public(constant ^ 3);
        let w2 = (w10.rotr(11) ^ w5 ^ w7 ^ w9).xor_public(constant ^ 2);
        let w1 = (w9.rotr(11) ^ w4 ^ w6 ^ w8).xor_public(constant ^ 1);
        let w0 = (w8.rotr(11) ^ w3 ^ w5 ^ w7).xor_public(constant);
        self.0 = [w0, w1, w2, w3, w4, w5, w6, w7];
        [w8, w9, w10, w11]
    }
}

/// The S-box of round key `n`: S3, S2, S1, S0, S7 and so on.
const fn key_box(n: usize) -> usize {
    (ROUNDS + 3 - n) % 8
}

/// The constant that circuit `index` omits, in all 32 columns.
const fn omitted(index: usize) -> [u32; 4] {
    let bits = OMITTED[index % 8] as u32;
    [(bits & 1) * !0, (bits >> 1 & 1) * !0, (bits >> 2 & 1) * !0, (bits >> 3) * !0]
}

/// What round key `n` of `rounds` must add: the constant that its own S-box omits, and that of
/// the round before, carried through the linear transformation if that round has one.
const fn correction(n: usize, rounds: usize) -> [u32; 4] {
    let [mut x0, mut x1, mut x2, mut x3] = if n > 0 { omitted(n - 1) } else { [0; 4] };
    if n < rounds {
        // The first two rotations do nothing to words that are all zeros or all ones.
        (x1, x3) = ((x1 ^ x0 ^ x2).rotate_left(1), (x3 ^ x2 ^ x0 << 3).rotate_left(7));
        (x0, x2) = ((x0 ^ x1 ^ x3).rotate_left(5), (x2 ^ x3 ^ x1 << 7).rotate_left(22));
    }
    let own = omitted(key_box(n));
    [own[0] ^ x0, own[1] ^ x1, own[2] ^ x2, own[3] ^ x3]
}

static CORRECTIONS: RoundKeys = {
    let mut corrections = [[0; 4]; ROUNDS + 1];
    let mut n = 0;
    while n <= ROUNDS {
        corrections[n] = correction(n, ROUNDS);
        n += 1;
    }
    corrections
};

/// Makes round key `n` from its four prekeys. `substitute` applies the circuit of an index.
#[inline(always)]
pub(super) fn round_key<W: KeyWord>(
    n: usize,
    prekeys: [W; 4],
    substitute: impl FnOnce(usize, [W; 4]) -> [W; 4],
) -> [W; 4] {
    let words = substitute(key_box(n), prekeys);
    generate(
        #[inline(always)]
        |i| words[i].xor_public(CORRECTIONS[n][i]),
    )
}

/// Fills `keys` with the first round keys.
///
/// Two passes need fewer registers than one, and so spill fewer secrets.
#[inline(always)]
pub(super) fn fill<W: KeyWord>(
    keys: &mut [[W; 4]],
    prekeys: &mut Prekeys<W>,
    mut substitute: impl FnMut(usize, [W; 4]) -> [W; 4],
) {
    for (n, key) in keys.iter_mut().enumerate() {
        *key = prekeys.advance(n);
    }
    // All the keys of one S-box in turn, so that its circuit is chosen once.
    for first in 0..8 {
        let mut n = first;
        while let Some(key) = keys.get_mut(n) {
            *key = round_key(n, *key, |_, words| substitute(key_box(first), words));
            n += 8;
        }
    }
}

#[inline(never)]
fn fill_unmasked(keys: &mut RoundKeys, key: &[u8], rounds: usize) {
    let mut prekeys = Secret::new(Prekeys::BLANK);
    prekeys.load(key.len(), |i| key::word(key, i));
    fill(&mut keys[..=rounds.min(ROUNDS)], &mut prekeys, |index, words| {
        sboxes::select::<false, _>(&mut Plain::new(), index, words)
    });
}

/// The round keys of the first `rounds` rounds, for a key of a legal length.
#[inline(always)]
pub(super) fn expand(key: &[u8], rounds: usize) -> Secret<RoundKeys> {
    Secret::build([[0; 4]; ROUNDS + 1], |keys| {
        fill_unmasked(keys, key, rounds);
        if rounds < ROUNDS {
            let change = super::rounds::xor(CORRECTIONS[rounds], correction(rounds, rounds));
            keys[rounds] = super::rounds::xor(keys[rounds], change);
        }
    })
}
