//! The rounds, for any engine: section 2.2 of the specification.
//!
//! `WAYS` independent states advance together, which hides the multiplier's latency.
//! `key(engine, i)` is the pair of subkeys `S[2i]` and `S[2i + 1]`. Each is asked for once.

use super::spec::LG_32;
use crate::direction::Direction;
use crate::words::{Word, Words};

/// `A` and `C` are XORed next, and `B` and `D` multiplied, so each is kept in that form.
struct State<E: Words> {
    a: E::Word,
    b: E::Number,
    c: E::Word,
    d: E::Number,
}

impl<E: Words> Clone for State<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: Words> Copy for State<E> {}

/// `(x * (2x + 1)) <<< lg`.
#[inline(always)]
fn f<E: Words>(e: &mut E, x: E::Number, lg: u32) -> E::Word {
    let product = e.quadratic(x);
    e.to_word(product).rotl(lg)
}

#[inline(always)]
fn plus<E: Words>(e: &mut E, word: E::Word, key: E::Number) -> E::Number {
    let number = e.to_number(word);
    e.add(number, key)
}

#[inline(always)]
fn minus<E: Words>(e: &mut E, number: E::Number, key: E::Number) -> E::Word {
    let difference = e.sub(number, key);
    e.to_word(difference)
}

#[inline(always)]
fn encrypt<E: Words, const WAYS: usize>(
    e: &mut E,
    mut key: impl FnMut(&mut E, usize) -> [E::Number; 2],
    (rounds, lg): (usize, u32),
    blocks: &mut [[E::Word; 4]; WAYS],
) {
    let keys = key(e, 0);
    let mut states: [State<E>; WAYS] = generate!(|way| {
        let [a, b, c, d] = blocks[way];
        State { a, b: plus(e, b, keys[0]), c, d: plus(e, d, keys[1]) }
    });
    for round in 1..rounds + 1 {
        let keys = key(e, round);
        for state in &mut states {
            let State { a, b, c, d } = *state;
            let (x, y) = (f(e, b, lg), f(e, d, lg));
            let a = e.rotl_by(a ^ x, y);
            let a = plus(e, a, keys[0]);
            let c = e.rotl_by(c ^ y, x);
            let c = plus(e, c, keys[1]);
            *state = State { a: e.to_word(b), b: c, c: e.to_word(d), d: a };
        }
    }
    let keys = key(e, rounds + 1);
    for way in 0..WAYS {
        let State { a, b, c, d } = states[way];
        let (a, c) = (plus(e, a, keys[0]), plus(e, c, keys[1]));
        let numbers = [a, b, c, d];
        blocks[way] = generate!(|i| e.to_word(numbers[i]));
    }
}

#[inline(always)]
fn decrypt<E: Words, const WAYS: usize>(
    e: &mut E,
    mut key: impl FnMut(&mut E, usize) -> [E::Number; 2],
    (rounds, lg): (usize, u32),
    blocks: &mut [[E::Word; 4]; WAYS],
) {
    let keys = key(e, rounds + 1);
    let mut states: [State<E>; WAYS] = generate!(|way| {
        let [a, b, c, d] = generate!(|i| e.to_number(blocks[way][i]));
        State { a: minus(e, a, keys[0]), b, c: minus(e, c, keys[1]), d }
    });
    for round in (1..rounds + 1).rev() {
        let keys = key(e, round);
        for state in &mut states {
            let (a, b, c, d) = (state.d, e.to_number(state.a), state.b, e.to_number(state.c));
            let (x, y) = (f(e, b, lg), f(e, d, lg));
            let a = minus(e, a, keys[0]);
            let a = e.rotr_by(a, y) ^ x;
            let c = minus(e, c, keys[1]);
            let c = e.rotr_by(c, x) ^ y;
            *state = State { a, b, c, d };
        }
    }
    let keys = key(e, 0);
    for way in 0..WAYS {
        let State { a, b, c, d } = states[way];
        blocks[way] = [a, minus(e, b, keys[0]), c, minus(e, d, keys[1])];
    }
}

/// Either direction.
#[inline(always)]
pub(crate) fn crypt_with<E: Words, D: Direction, const WAYS: usize>(
    e: &mut E,
    key: impl FnMut(&mut E, usize) -> [E::Number; 2],
    size: (usize, u32),
    blocks: &mut [[E::Word; 4]; WAYS],
) {
    if D::DECRYPTS { decrypt(e, key, size, blocks) } else { encrypt(e, key, size, blocks) }
}

/// Either direction of 32-bit RC6, with unmasked subkeys.
#[inline(always)]
pub(crate) fn crypt<E: Words, D: Direction, const WAYS: usize>(
    mut engine: E,
    subkeys: &[u32],
    blocks: &mut [[E::Word; 4]; WAYS],
) {
    let (key, size) = (
        inlined!(|e: &mut E, i: usize| [
            e.constant(subkeys[2 * i]),
            e.constant(subkeys[2 * i + 1])
        ]),
        (subkeys.len() / 2 - 2, LG_32),
    );
    crypt_with::<E, D, WAYS>(&mut engine, key, size, blocks);
}
