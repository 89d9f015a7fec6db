//! The fixsliced rounds on shares.

use rand_core::CryptoRng;

use super::expand_masked;
use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::low::arch::frames::FRAME;
use crate::low::compiler::{apart, in_registers, opaque};
use crate::low::memory::Secret;
use crate::masking::frames::{Framed, Rotated};
use crate::masking::{Boolean, KeyShares, MaskedWord, Scheme, WordIo};
use crate::rijndael::kernels::sliced::fixsliced::{self, State, state_len};
use crate::rijndael::kernels::sliced::linear_layers::{Layer, SliceKey};
use crate::rijndael::kernels::sliced::ordered_wire::{Plane, Stored};
use crate::rijndael::sbox::circuit;
use crate::rijndael::spec::{AFFINE_CONSTANT, KEY_LENGTHS, MAX_ROUND_KEYS, bounded, round_count};

/// A masked plane. A linear layer runs on all of one share and then on the next, so that it has
/// the registers to itself.
pub(crate) trait MaskedPlane: MaskedWord {
    /// Whether the S-box is small enough to be inlined into the rounds.
    const INLINE_SBOX: bool;

    fn linear(planes: &mut [Self; 8], layer: impl Layer, key: &mut [Self; 8]);
}

impl<const SHARES: usize> MaskedPlane for Boolean<SHARES> {
    const INLINE_SBOX: bool = SHARES == 2;

    #[inline(always)]
    fn linear(planes: &mut [Self; 8], layer: impl Layer, key: &mut [Self; 8]) {
        if SHARES == 2 {
            on_share::<Plane, Self, SHARES>(0, planes, layer, key);
            on_share::<Plane, Self, SHARES>(1, planes, layer, key);
        } else {
            (0..SHARES)
                .for_each(|share| on_share::<Plane, Self, SHARES>(share, planes, layer, key));
        }
    }
}

impl MaskedPlane for Framed {
    const INLINE_SBOX: bool = false;

    #[inline(always)]
    fn linear(planes: &mut [Self; 8], layer: impl Layer, key: &mut [Self; 8]) {
        on_share::<Rotated<0>, Self, 2>(0, planes, layer, key);
        on_share::<Rotated<FRAME>, Self, 2>(1, planes, layer, key);
    }
}

/// No function of one share alone tells anything of a secret.
#[inline(always)]
fn on_share<P: Stored<Bare = u32>, W: WordIo<SHARES>, const SHARES: usize>(
    share: usize,
    planes: &mut [W; 8],
    layer: impl Layer,
    key: &mut [W; 8],
) {
    let mut x = [P::from_bits(0); 8];
    unrolled!(|i| x[i] = P::from_bits(planes[i].stored()[share]));
    let x = layer.apply(
        x,
        inlined!(|mut x| {
            unrolled!(|i| x[i] = x[i] ^ P::from_bits(key[i].stored()[share]));
            x
        }),
    );
    unrolled!(|i| planes[i].stored()[share] = opaque(x[i].bits()));
}

#[derive(Clone, Copy)]
pub(crate) struct RoundKeys<const BLOCK: usize, W> {
    pub(super) keys: [[W; 8]; MAX_ROUND_KEYS],
    pub(super) rounds: usize,
}

impl<const BLOCK: usize, const SHARES: usize, W> Scheme<SHARES> for RoundKeys<BLOCK, W>
where
    W: MaskedPlane + WordIo<SHARES>,
{
    type Word = W;

    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self { keys: [[W::ZERO; 8]; MAX_ROUND_KEYS], rounds: 0 };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let (rounds, width) = (bounded(round_count::<BLOCK>(key.len())), BLOCK / 4);
        self.rounds = rounds;
        let mut planes = Secret::new([W::ZERO; 8]);
        let columns = &mut self.keys.as_flattened_mut()[..width * (rounds + 1)];
        expand_masked(columns, key, rng, |column, rng| sub_word(column, &mut planes, rng));
        // Planes take more room than columns, so work from the end.
        for round in (0..rounds + 1).rev().map(bounded) {
            let constant = if round == 0 { 0 } else { AFFINE_CONSTANT };
            // Within a key too, since its planes may lie on its own columns.
            let words = self.keys.as_flattened_mut();
            unrolled!(|i| {
                let (slot, column) = (7 - i, SliceKey::<BLOCK>::column(7 - i));
                words[8 * round + slot] =
                    if column < width { words[width * round + column] ^ constant } else { W::ZERO };
            });
            let key = &mut self.keys[round];
            W::decouple(key, rng);
            W::linear(key, SliceKey::<BLOCK> { round, rounds }, &mut planes);
            W::decouple(key, rng);
        }
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [W], rng: &mut R) {
        let mut planes = Secret::new([W::ZERO; 8]);
        for (index, &word) in words.iter().take(8).enumerate() {
            planes[slot::<BLOCK>(index)] = word;
        }
        let state = &mut MaskedState { planes: &mut planes, keys: &mut self.keys, rng };
        fixsliced::crypt::<BLOCK, D>(state, self.rounds);
        for (index, word) in words.iter_mut().take(8).enumerate() {
            *word = planes[slot::<BLOCK>(index)];
        }
    }
}

/// Where a state holds word `index` of its blocks.
#[inline(always)]
fn slot<const BLOCK: usize>(index: usize) -> usize {
    if state_len(BLOCK) > BLOCK { index % 4 * 2 + index / 4 } else { index }
}

/// The S-box on one column, in the lowest bit of each byte of `planes`.
#[inline(always)]
fn sub_word<W: MaskedWord, R: CryptoRng>(column: W, planes: &mut [W; 8], rng: &mut R) -> W {
    unrolled!(|i| planes[i] = column.rotr(i as u32));
    W::decouple(planes, rng);
    sub_bytes(planes, rng);
    let bit = inlined!(|i: usize| (planes[i] & 0x0101_0101).rotl(i as u32));
    bit(0) ^ bit(1) ^ bit(2) ^ bit(3) ^ bit(4) ^ bit(5) ^ bit(6) ^ bit(7) ^ AFFINE_CONSTANT
}

struct MaskedState<'a, W, R> {
    planes: &'a mut [W; 8],
    keys: &'a mut [[W; 8]; MAX_ROUND_KEYS],
    rng: &'a mut R,
}

impl<W: MaskedPlane, R: CryptoRng> State for MaskedState<'_, W, R> {
    #[inline(always)]
    fn sub_bytes(&mut self) {
        if W::INLINE_SBOX {
            apart(inlined!(|| sub_bytes_inline(self.planes, self.rng)))
        } else {
            sub_bytes(self.planes, self.rng)
        }
    }

    #[inline(always)]
    fn linear(&mut self, layer: impl Layer, round: usize) {
        let key = &mut self.keys[round];
        refresh(key, self.rng);
        apart(inlined!(|| W::linear(self.planes, layer, key)));
    }
}

/// Not inlined, or the new shares would be copied to the stack until they are used.
#[inline(never)]
fn refresh<W: MaskedWord, R: CryptoRng>(key: &mut [W; 8], rng: &mut R) {
    W::refresh_key(key, rng);
}

#[inline(never)]
fn sub_bytes<W: MaskedWord, R: CryptoRng>(planes: &mut [W; 8], rng: &mut R) {
    sub_bytes_inline(planes, rng);
}

#[inline(always)]
fn sub_bytes_inline<W: MaskedWord, R: CryptoRng>(planes: &mut [W; 8], rng: &mut R) {
    in_registers(
        rng,
        inlined!(|rng| circuit::sub_bytes(&mut W::gates::<{ circuit::ANDS }, R>(rng), planes)),
    );
}
