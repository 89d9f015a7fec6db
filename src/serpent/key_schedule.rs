//! The key schedule: section 4 of the specification.
//!
//! Round keys differ from the specification's by public constants, which make up for the ones
//! that the S-box circuits omit. The same keys serve both directions.

use core::ops::BitXor;

use super::sbox::fewest_gates::{self, OMITTED};
use super::spec::{PHI, ROUNDS};
use crate::direction::Encrypt;
use crate::key;
use crate::low::compiler::opaque;
use crate::low::memory::Secret;
use crate::words::Plain;

pub(crate) type RoundKeys<W = u32> = [[W; 4]; ROUNDS + 1];

/// Eight consecutive words of the recurrence, which can slide either way.
///
/// The recurrence is affine. A masked key runs it on one share at a time, and leaves the padding
/// and the constants to share 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prekeys([u32; 8]);

impl Prekeys {
    /// Puts the words of a key of `len` bytes in a window of zeros.
    #[inline(always)]
    pub fn load(&mut self, len: usize, mut word: impl FnMut(usize) -> u32) {
        for i in 0..len.div_ceil(4) {
            self.0[i % 8] = word(i);
        }
    }

    /// Sets the bit that follows a short key.
    #[inline(always)]
    pub fn pad(&mut self, len: usize) {
        if let Some(word) = self.0.get_mut(len / 4) {
            *word ^= 1 << (len % 4 * 8);
        }
    }

    /// Slides on to take in the four words of the next round key, and returns them.
    #[inline(always)]
    pub fn advance(&mut self, constants: [u32; 4]) -> [u32; 4] {
        let [w0, w1, w2, w3, w4, w5, w6, w7] = self.0;
        // The barriers leave only one XOR between a word and the next.
        let w8 = (opaque(w0 ^ w3 ^ w5 ^ constants[0]) ^ w7).rotate_left(11);
        let w9 = (opaque(w1 ^ w4 ^ w6 ^ constants[1]) ^ w8).rotate_left(11);
        let w10 = (opaque(w2 ^ w5 ^ w7 ^ constants[2]) ^ w9).rotate_left(11);
        let w11 = (opaque(w3 ^ w6 ^ w8 ^ constants[3]) ^ w10).rotate_left(11);
        self.0 = [w4, w5, w6, w7, w8, w9, w10, w11];
        [w8, w9, w10, w11]
    }

    /// Undoes `advance`, and returns the same words.
    #[inline(always)]
    pub fn retreat(&mut self, constants: [u32; 4]) -> [u32; 4] {
        let [w4, w5, w6, w7, w8, w9, w10, w11] = self.0;
        let w3 = w11.rotate_right(11) ^ w6 ^ w8 ^ w10 ^ constants[3];
        let w2 = w10.rotate_right(11) ^ w5 ^ w7 ^ w9 ^ constants[2];
        let w1 = w9.rotate_right(11) ^ w4 ^ w6 ^ w8 ^ constants[1];
        let w0 = w8.rotate_right(11) ^ w3 ^ w5 ^ w7 ^ constants[0];
        self.0 = [w0, w1, w2, w3, w4, w5, w6, w7];
        [w8, w9, w10, w11]
    }
}

/// What the recurrence adds to the four words of round key `n`.
#[inline(always)]
pub(crate) fn constants(n: usize) -> [u32; 4] {
    let first = PHI ^ (4 * n as u32);
    [first, first ^ 1, first ^ 2, first ^ 3]
}

/// The S-box of round key `n`: S3, S2, S1, S0, S7 and so on.
pub(crate) const fn key_box(n: usize) -> usize {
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

/// Makes round key `n` from the output of its S-box's circuit.
#[inline(always)]
pub(crate) fn correct<W: Copy + BitXor<u32, Output = W>>(n: usize, words: [W; 4]) -> [W; 4] {
    generate!(|i| words[i] ^ CORRECTIONS[n][i])
}

/// Turns prekeys into round keys. `substitute` applies the circuit of an index.
#[inline(always)]
pub(crate) fn finish<W: Copy + BitXor<u32, Output = W>>(
    keys: &mut [[W; 4]],
    mut substitute: impl FnMut(usize, [W; 4]) -> [W; 4],
) {
    // Each call has a constant S-box, which saves an indirect jump for every key.
    finish_box::<0, W>(keys, &mut substitute);
    finish_box::<1, W>(keys, &mut substitute);
    finish_box::<2, W>(keys, &mut substitute);
    finish_box::<3, W>(keys, &mut substitute);
    finish_box::<4, W>(keys, &mut substitute);
    finish_box::<5, W>(keys, &mut substitute);
    finish_box::<6, W>(keys, &mut substitute);
    finish_box::<7, W>(keys, &mut substitute);
}

/// Finishes keys `FIRST`, `FIRST + 8` and so on, which share an S-box.
#[inline(always)]
fn finish_box<const FIRST: usize, W: Copy + BitXor<u32, Output = W>>(
    keys: &mut [[W; 4]],
    substitute: &mut impl FnMut(usize, [W; 4]) -> [W; 4],
) {
    let mut n = FIRST;
    while let Some(key) = keys.get_mut(n) {
        *key = correct(n, substitute(key_box(FIRST), *key));
        // The barrier stops unrolling, which would copy the circuit four or five times.
        n = opaque(n as u32 + 8) as usize;
    }
}

/// Two passes need fewer registers than one, which would spill prekeys to the stack.
#[inline(never)]
fn fill(keys: &mut RoundKeys, key: &[u8], rounds: usize) {
    let keys = &mut keys[..=rounds.min(ROUNDS)];
    let mut prekeys = Secret::new(Prekeys::default());
    prekeys.load(key.len(), |i| key::word(key, i));
    prekeys.pad(key.len());
    for (n, words) in keys.iter_mut().enumerate() {
        *words = prekeys.advance(constants(n));
    }
    finish(
        keys,
        inlined!(|index, words| fewest_gates::select::<Encrypt, _>(
            &mut Plain::new(),
            index,
            words
        )),
    );
}

/// The round keys of the first `rounds` rounds, for a key of a legal length.
#[inline(always)]
pub(crate) fn expand(key: &[u8], rounds: usize) -> Secret<RoundKeys> {
    Secret::build_directly(inlined!(|| [[0; 4]; ROUNDS + 1]), |keys| {
        fill(keys, key, rounds);
        if rounds < ROUNDS {
            let change = super::rounds::xor(CORRECTIONS[rounds], correction(rounds, rounds));
            keys[rounds] = super::rounds::xor(keys[rounds], change);
        }
    })
}
