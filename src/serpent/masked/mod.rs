//! The rounds and the key schedule on shares.

mod vector;

use rand_core::CryptoRng;

use super::key_schedule::{self, Prekeys, RoundKeys};
use super::rounds::{self, Layers};
use super::sbox::fewest_ands::{ANDS, apply};
use super::spec::{KEY_LENGTHS, ROUNDS};
use crate::direction::{Direction, Encrypt};
use crate::key::KeyLengths;
use crate::low::compiler::{apart, in_registers};
use crate::low::memory::Secret;
use crate::masking::{KeyShares, MaskedWord, Scheme, WordIo};

#[derive(Clone, Copy)]
pub(crate) struct Subkeys<W>(RoundKeys<W>);

impl<W> Subkeys<W> {
    /// Computes one share of all the prekeys, from that share of a key of `len` bytes.
    /// The `FIRST` share also takes the padding and the constants.
    #[inline(never)]
    fn run_recurrence<const FIRST: bool, const SHARES: usize>(
        &mut self,
        share: usize,
        key: &mut [W; 8],
        len: usize,
    ) where
        W: WordIo<SHARES>,
    {
        let mut prekeys = Secret::new(Prekeys::default());
        prekeys.load(KEY_LENGTHS.max, |i| key[i % 8].stored()[share]);
        if FIRST {
            prekeys.pad(len);
        }
        for (n, words) in self.0.iter_mut().enumerate() {
            let constants = if FIRST { key_schedule::constants(n) } else { [0; 4] };
            for (word, prekey) in words.iter_mut().zip(prekeys.advance(constants)) {
                word.stored()[share] = prekey;
            }
        }
    }
}

impl<W: WordIo<SHARES>, const SHARES: usize> Scheme<SHARES> for Subkeys<W> {
    type Word = W;

    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([[W::ZERO; 4]; ROUNDS + 1]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let mut words = Secret::new([W::ZERO; 8]);
        for i in 0..key.len().div_ceil(4) {
            words[i % 8] = key.word(i, rng);
        }
        // The padding too: the recurrence would turn the one mask of a short key by every distance.
        W::decouple(&mut words, rng);
        self.run_recurrence::<true, SHARES>(0, &mut words, key.len());
        for share in 1..SHARES {
            self.run_recurrence::<false, SHARES>(share, &mut words, key.len());
        }
        in_registers(
            rng,
            inlined!(|rng| {
                key_schedule::finish(
                    &mut self.0,
                    inlined!(|index, mut words| {
                        W::decouple(&mut words, rng);
                        substitute::<Encrypt, W, R>(index, words, rng)
                    }),
                )
            }),
        );
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [W], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            in_registers(
                rng,
                inlined!(|rng| rounds::rolled::<D, _>(&mut Pass { keys: &mut self.0, rng }, block)),
            );
        }
    }
}

/// Applies circuit `index % 8`, or its inverse. S3 and S7 have five ANDs, and the others four.
#[inline(always)]
fn substitute<D: Direction, W: MaskedWord, R: CryptoRng>(
    index: usize,
    x: [W; 4],
    rng: &mut R,
) -> [W; 4] {
    match index % 8 {
        0 => apart(inlined!(|| apply::<0, D, _>(&mut W::gates::<{ ANDS[0] }, R>(rng), x))),
        1 => apart(inlined!(|| apply::<1, D, _>(&mut W::gates::<{ ANDS[1] }, R>(rng), x))),
        2 => apart(inlined!(|| apply::<2, D, _>(&mut W::gates::<{ ANDS[2] }, R>(rng), x))),
        3 => apart(inlined!(|| apply::<3, D, _>(&mut W::gates::<{ ANDS[3] }, R>(rng), x))),
        4 => apart(inlined!(|| apply::<4, D, _>(&mut W::gates::<{ ANDS[4] }, R>(rng), x))),
        5 => apart(inlined!(|| apply::<5, D, _>(&mut W::gates::<{ ANDS[5] }, R>(rng), x))),
        6 => apart(inlined!(|| apply::<6, D, _>(&mut W::gates::<{ ANDS[6] }, R>(rng), x))),
        _ => apart(inlined!(|| apply::<7, D, _>(&mut W::gates::<{ ANDS[7] }, R>(rng), x))),
    }
}

/// A block's pass through the rounds, which refreshes each round key as it uses it.
struct Pass<'a, W, R> {
    keys: &'a mut RoundKeys<W>,
    rng: &'a mut R,
}

impl<W: MaskedWord, R: CryptoRng> Layers for Pass<'_, W, R> {
    type Word = W;

    #[inline(always)]
    fn round_key<D: Direction>(&mut self, n: usize) -> [W; 4] {
        W::refresh_key(&mut self.keys[n], self.rng);
        self.keys[n]
    }

    #[inline(always)]
    fn substitute<D: Direction>(&mut self, n: usize, x: [W; 4]) -> [W; 4] {
        substitute::<D, W, R>(n, x, self.rng)
    }
}
