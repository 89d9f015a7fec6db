//! The specification's three phases, for any engine: forward mixing, the keyed transformation
//! with its E-function, and backward mixing.

use core::ops::BitXor;

use super::shared_look_ups::second_half;
use super::spec::Subkeys;
use crate::direction::{AnyDirection, Decrypt, Encrypt};

#[derive(Clone, Copy)]
pub(crate) enum Mixing {
    Forward,
    Backward,
}

/// What every phase needs.
pub(crate) trait Adder {
    type Word: Copy + BitXor<Output = Self::Word>;

    /// Rotates by a public distance. In the mixing rounds it is a whole number of bytes.
    fn rotl(word: Self::Word, distance: u32) -> Self::Word;

    fn add(&mut self, a: Self::Word, b: Self::Word) -> Self::Word;

    fn sub(&mut self, a: Self::Word, b: Self::Word) -> Self::Word;
}

/// The engine of the mixing rounds.
pub(crate) trait Mixer: Adder {
    /// `S0`, `S1`, `S0` and `S1` of the word's bytes, from the least significant.
    fn byte_entries(&mut self, word: Self::Word) -> [Self::Word; 4];
}

/// The engine of the whole cipher.
pub(crate) trait Engine: Adder {
    /// A subkey as it is stored.
    type Key;

    fn subkey(&mut self, key: &Self::Key) -> Self::Word;

    fn mul(&mut self, a: Self::Word, b: Self::Word) -> Self::Word;

    /// Rotates by the low five bits of `amount`.
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word;

    /// `S` of the low nine bits of `index`.
    fn entry(&mut self, index: Self::Word) -> Self::Word;

    /// Runs [`mix`], on another form of the words if that is faster.
    fn mix(&mut self, mixing: Mixing, state: [Self::Word; 4]) -> [Self::Word; 4];

    /// How many look-ups, up to three, cost about as much as one.
    const ENTRIES_AT_ONCE: usize = 1;

    /// [`entry`](Self::entry) for the last `ENTRIES_AT_ONCE` indices. The others may give anything.
    #[inline(always)]
    fn entries(&mut self, indices: [Self::Word; 3]) -> [Self::Word; 3] {
        generate!(|i| self.entry(indices[i]))
    }
}

/// The subkeys by their use.
pub(crate) struct Schedule<'a, K> {
    /// Added before the forward mixing.
    pub first: &'a [K],
    /// A pair for each keyed round in forward mode.
    pub forward: &'a [[K; 2]],
    pub backward: &'a [[K; 2]],
    /// Subtracted after the backward mixing.
    pub last: &'a [K],
}

impl<'a, K> Schedule<'a, K> {
    #[inline(always)]
    pub fn new(keys: &'a Subkeys<K>, rounds: usize, direction: AnyDirection) -> Self {
        let (first, last) = match direction {
            AnyDirection::Encrypt => (&keys[..4], &keys[36..]),
            AnyDirection::Decrypt => (&keys[36..], &keys[..4]),
        };
        let (pairs, _) = keys[4..36].as_chunks();
        let (forward, backward) = pairs[..rounds].split_at(rounds.div_ceil(2));
        Self { first, forward, backward, last }
    }
}

/// Encrypts or decrypts with `rounds` keyed rounds.
///
/// With the words in reverse order, decryption mixes exactly as encryption does.
#[inline(always)]
pub(crate) fn crypt<E: Engine>(
    engine: &mut E,
    keys: &Subkeys<E::Key>,
    rounds: usize,
    direction: AnyDirection,
    mut state: [E::Word; 4],
) -> [E::Word; 4] {
    let Schedule { first, forward, backward, last } = Schedule::new(keys, rounds, direction);

    add_keys(engine, &mut state, first);
    state = engine.mix(Mixing::Forward, in_order(direction, state));
    state = match direction {
        AnyDirection::Encrypt => encrypt_core(engine, forward, backward, state),
        AnyDirection::Decrypt => decrypt_core(engine, forward, backward, state),
    };
    state = in_order(direction, engine.mix(Mixing::Backward, state));
    subtract_keys(engine, &mut state, last);
    state
}

#[inline(always)]
pub(crate) fn add_keys<E: Engine>(engine: &mut E, state: &mut [E::Word; 4], keys: &[E::Key]) {
    for (word, key) in state.iter_mut().zip(keys) {
        let key = engine.subkey(key);
        *word = engine.add(*word, key);
    }
}

#[inline(always)]
pub(crate) fn subtract_keys<E: Engine>(engine: &mut E, state: &mut [E::Word; 4], keys: &[E::Key]) {
    for (word, key) in state.iter_mut().zip(keys) {
        let key = engine.subkey(key);
        *word = engine.sub(*word, key);
    }
}

#[inline(always)]
fn in_order<W: Copy>(direction: AnyDirection, [a, b, c, d]: [W; 4]) -> [W; 4] {
    match direction {
        AnyDirection::Encrypt => [a, b, c, d],
        AnyDirection::Decrypt => [d, c, b, a],
    }
}

/// Eight unkeyed rounds.
#[inline(always)]
pub(crate) fn mix<M: Mixer>(mixer: &mut M, mixing: Mixing, state: [M::Word; 4]) -> [M::Word; 4] {
    match mixing {
        Mixing::Forward => mix_forward(mixer, state),
        Mixing::Backward => mix_backward(mixer, state),
    }
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn mix_forward<M: Mixer>(
    mixer: &mut M,
    [mut a, mut b, mut c, mut d]: [M::Word; 4],
) -> [M::Word; 4] {
    for round in 0..8 {
        let [s0, s1, s2, s3] = mixer.byte_entries(a);
        b = mixer.add(b ^ s0, s1);
        c = mixer.add(c, s2);
        d = d ^ s3;
        a = M::rotl(a, 8);
        match round % 4 {
            0 => a = mixer.add(a, d),
            1 => a = mixer.add(a, b),
            _ => {}
        }
        (a, b, c, d) = (b, c, d, a);
    }
    [a, b, c, d]
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn mix_backward<M: Mixer>(
    mixer: &mut M,
    [mut a, mut b, mut c, mut d]: [M::Word; 4],
) -> [M::Word; 4] {
    for round in 0..8 {
        match round % 4 {
            2 => a = mixer.sub(a, d),
            3 => a = mixer.sub(a, b),
            _ => {}
        }
        // Rotating first lines the bytes up with the S-boxes that forward mixing gives them.
        a = M::rotl(a, 24);
        let [s1, s2, s3, s0] = mixer.byte_entries(a);
        b = b ^ s0;
        c = mixer.sub(c, s3);
        d = mixer.sub(d, s2) ^ s1;
        (a, b, c, d) = (b, c, d, a);
    }
    [a, b, c, d]
}

/// The E-function, which returns `L`, `M` and `R`. `turned` is `word` rotated left by 13.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn expand<E: Engine>(
    engine: &mut E,
    word: E::Word,
    turned: E::Word,
    [addend, factor]: &[E::Key; 2],
) -> [E::Word; 3] {
    let addend = engine.subkey(addend);
    let m = engine.add(word, addend);
    let factor = engine.subkey(factor);
    let r = E::rotl(engine.mul(turned, factor), 5);
    let l = engine.entry(m) ^ r;
    let m = engine.rotl_by(m, r);
    let r = E::rotl(r, 5);
    [engine.rotl_by(l ^ r, r), m, r]
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn encrypt_core<E: Engine>(
    engine: &mut E,
    forward: &[[E::Key; 2]],
    backward: &[[E::Key; 2]],
    [mut a, mut b, mut c, mut d]: [E::Word; 4],
) -> [E::Word; 4] {
    for keys in forward {
        let turned = E::rotl(a, 13);
        let [l, m, r] = expand(engine, a, turned, keys);
        (a, b, c, d) = (engine.add(b, l), engine.add(c, m), d ^ r, turned);
    }
    if const { E::ENTRIES_AT_ONCE > 1 } {
        return second_half::<E, Encrypt>(engine, backward, [a, b, c, d]);
    }
    for keys in backward {
        let turned = E::rotl(a, 13);
        let [l, m, r] = expand(engine, a, turned, keys);
        (a, b, c, d) = (b ^ r, engine.add(c, m), engine.add(d, l), turned);
    }
    [a, b, c, d]
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn decrypt_core<E: Engine>(
    engine: &mut E,
    forward: &[[E::Key; 2]],
    backward: &[[E::Key; 2]],
    [mut a, mut b, mut c, mut d]: [E::Word; 4],
) -> [E::Word; 4] {
    for keys in backward.iter().rev() {
        let word = E::rotl(a, 32 - 13);
        let [l, m, r] = expand(engine, word, a, keys);
        (a, b, c, d) = (engine.sub(b, l), engine.sub(c, m), d ^ r, word);
    }
    if const { E::ENTRIES_AT_ONCE > 1 } {
        return second_half::<E, Decrypt>(engine, forward, [a, b, c, d]);
    }
    for keys in forward.iter().rev() {
        let word = E::rotl(a, 32 - 13);
        let [l, m, r] = expand(engine, word, a, keys);
        (a, b, c, d) = (b ^ r, engine.sub(c, m), engine.sub(d, l), word);
    }
    [a, b, c, d]
}
