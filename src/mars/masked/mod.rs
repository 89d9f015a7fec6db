//! The engine of the masked variants. Words and subkeys are Boolean shares throughout; only the
//! multiplication and the rotations pass through arithmetic ones.

pub(super) mod circuit;
pub(super) mod table;

use core::marker::PhantomData;

use rand_core::CryptoRng;

use super::key_schedule::Scheduler;
use super::rounds::{Adder, Engine, Mixer, Mixing};
use super::spec::{CORE_ROUNDS, KEY_LENGTHS, Subkeys};
use super::{key_schedule, rounds};
use crate::direction::{AnyDirection, Direction};
use crate::engine::in_registers;
use crate::key::KeyLengths;
use crate::masking::{Boolean, KeyShares, Scheme};

/// A way to look shares up in the S-box.
pub(crate) trait MaskedSbox<const SHARES: usize>: Sized {
    /// Calls `f` with an S-box that serves one block or one key schedule.
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R));

    /// `S` of the low nine bits of `index`.
    fn entry<R: CryptoRng>(&self, index: Boolean<SHARES>, rng: &mut R) -> Boolean<SHARES>;

    /// `S0` or `S1` of the low byte of `index`.
    fn half_entry<R: CryptoRng>(
        &self,
        half: usize,
        index: Boolean<SHARES>,
        rng: &mut R,
    ) -> Boolean<SHARES>;
}

/// The subkeys of a variant whose S-box is `S`.
pub(crate) struct SharedKeys<S, const SHARES: usize> {
    keys: Subkeys<Boolean<SHARES>>,
    sbox: PhantomData<S>,
}

impl<S, const SHARES: usize> Clone for SharedKeys<S, SHARES> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, const SHARES: usize> Copy for SharedKeys<S, SHARES> {}

impl<S: MaskedSbox<SHARES>, const SHARES: usize> SharedKeys<S, SHARES> {
    #[inline(never)]
    fn run<R: CryptoRng>(
        &mut self,
        direction: AnyDirection,
        words: &mut [Boolean<SHARES>],
        rng: &mut R,
    ) {
        for block in words.as_chunks_mut().0 {
            with_engine::<S, R, SHARES>(
                rng,
                inlined!(|engine| {
                    for key in &mut self.keys {
                        *key = key.refresh(engine.rng);
                    }
                    *block = rounds::crypt(engine, &self.keys, CORE_ROUNDS, direction, *block);
                }),
            );
        }
    }
}

impl<S: MaskedSbox<SHARES>, const SHARES: usize> Scheme<SHARES> for SharedKeys<S, SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self { keys: [Boolean::ZERO; 40], sbox: PhantomData };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let length = key.len() / 4;
        with_engine::<S, R, SHARES>(
            rng,
            inlined!(|engine| {
                key_schedule::expand(engine, length, |e, i| key.word(i, e.rng), &mut self.keys);
            }),
        );
    }

    #[inline]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        self.run(D::ANY, words, rng);
    }
}

struct Shared<'a, S, R, const SHARES: usize> {
    sbox: &'a S,
    rng: &'a mut R,
}

/// Lends `f` an engine for one block or one key schedule.
#[inline(always)]
fn with_engine<S: MaskedSbox<SHARES>, R: CryptoRng, const SHARES: usize>(
    rng: &mut R,
    f: impl FnOnce(&mut Shared<'_, S, R, SHARES>),
) {
    in_registers(
        rng,
        inlined!(|rng| {
            S::with(rng, inlined!(|sbox, rng| f(&mut Shared { sbox, rng })));
        }),
    );
}

impl<S, R: CryptoRng, const SHARES: usize> Adder for Shared<'_, S, R, SHARES> {
    type Word = Boolean<SHARES>;

    #[inline(always)]
    fn rotl(word: Self::Word, distance: u32) -> Self::Word {
        word.rotate_left(distance)
    }

    #[inline(always)]
    fn add(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.add(b, self.rng)
    }

    #[inline(always)]
    fn sub(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        !self.add(!a, b)
    }
}

impl<S: MaskedSbox<SHARES>, R: CryptoRng, const SHARES: usize> Mixer for Shared<'_, S, R, SHARES> {
    #[inline(always)]
    fn byte_entries(&mut self, word: Self::Word) -> [Self::Word; 4] {
        generate!(|i| self.sbox.half_entry(i % 2, word >> (8 * i as u32), self.rng))
    }
}

impl<S: MaskedSbox<SHARES>, R: CryptoRng, const SHARES: usize> Engine for Shared<'_, S, R, SHARES> {
    type Key = Self::Word;

    #[inline(always)]
    fn subkey(&mut self, key: &Self::Word) -> Self::Word {
        *key
    }

    #[inline(always)]
    fn mul(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        let (a, b) = (a.to_arithmetic(self.rng), b.to_arithmetic(self.rng));
        a.mul(b, self.rng).to_boolean(self.rng)
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.rotate_left_by(amount, self.rng)
    }

    #[inline(always)]
    fn entry(&mut self, index: Self::Word) -> Self::Word {
        self.sbox.entry(index, self.rng)
    }

    #[inline(always)]
    fn mix(&mut self, mixing: Mixing, state: [Self::Word; 4]) -> [Self::Word; 4] {
        rounds::mix(self, mixing, state)
    }
}

impl<S: MaskedSbox<SHARES>, R: CryptoRng, const SHARES: usize> Scheduler
    for Shared<'_, S, R, SHARES>
{
    #[inline(always)]
    fn constant(&mut self, value: u32) -> Self::Word {
        Boolean::constant(value)
    }

    #[inline(always)]
    fn and(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.and(b, self.rng)
    }

    #[inline(always)]
    fn spread_top_bit(word: Self::Word) -> Self::Word {
        word.spread(31)
    }
}
