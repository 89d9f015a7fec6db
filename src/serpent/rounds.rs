//! The linear transformation, and the order of the layers.

use super::ROUNDS;
use crate::engine::Word;

/// The linear transformation, or its inverse.
#[inline(always)]
pub(super) fn transform<const INVERSE: bool, W: Word>(words: [W; 4]) -> [W; 4] {
    let [mut x0, mut x1, mut x2, mut x3] = words;
    if INVERSE {
        (x0, x2) = (x0.rotr(5), x2.rotr(22));
        (x0, x2) = (x0 ^ x1 ^ x3, x2 ^ x3 ^ x1.shl(7));
        (x1, x3) = (x1.rotr(1), x3.rotr(7));
        (x1, x3) = (x1 ^ x0 ^ x2, x3 ^ x2 ^ x0.shl(3));
        (x0, x2) = (x0.rotr(13), x2.rotr(3));
    } else {
        (x0, x2) = (x0.rotl(13), x2.rotl(3));
        (x1, x3) = (x1 ^ x0 ^ x2, x3 ^ x2 ^ x0.shl(3));
        (x1, x3) = (x1.rotl(1), x3.rotl(7));
        (x0, x2) = (x0 ^ x1 ^ x3, x2 ^ x3 ^ x1.shl(7));
        (x0, x2) = (x0.rotl(5), x2.rotl(22));
    }
    [x0, x1, x2, x3]
}

#[inline(always)]
pub(super) fn xor<W: Word>(a: [W; 4], b: [W; 4]) -> [W; 4] {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}

/// Blocks in some layout, as one or more sets of four words, with their round keys.
pub(super) trait State {
    type Word: Word;

    fn substitute<const BOX: usize, const INVERSE: bool>(x: Set<Self>) -> Set<Self>;

    /// Replaces each set `x` with `step(x, key)`, for round key `n`.
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>);
}

pub(super) type Set<S> = [<S as State>::Word; 4];

/// Encrypts or decrypts with the first `rounds` rounds, eight to a turn of the loop.
///
/// With the full count as a constant, the compiler removes the tests that stop in mid-turn.
#[inline(always)]
pub(super) fn unrolled<const INVERSE: bool, S: State>(state: &mut S, rounds: usize) {
    let rounds = rounds.min(ROUNDS);
    if INVERSE {
        mix_key(state, rounds);
        for turn in (0..rounds.div_ceil(8)).rev() {
            round::<7, INVERSE, S>(state, turn, rounds);
            round::<6, INVERSE, S>(state, turn, rounds);
            round::<5, INVERSE, S>(state, turn, rounds);
            round::<4, INVERSE, S>(state, turn, rounds);
            round::<3, INVERSE, S>(state, turn, rounds);
            round::<2, INVERSE, S>(state, turn, rounds);
            round::<1, INVERSE, S>(state, turn, rounds);
            round::<0, INVERSE, S>(state, turn, rounds);
        }
    } else {
        for turn in 0..rounds.div_ceil(8) {
            round::<0, INVERSE, S>(state, turn, rounds);
            round::<1, INVERSE, S>(state, turn, rounds);
            round::<2, INVERSE, S>(state, turn, rounds);
            round::<3, INVERSE, S>(state, turn, rounds);
            round::<4, INVERSE, S>(state, turn, rounds);
            round::<5, INVERSE, S>(state, turn, rounds);
            round::<6, INVERSE, S>(state, turn, rounds);
            round::<7, INVERSE, S>(state, turn, rounds);
        }
        mix_key(state, rounds);
    }
}

#[inline(always)]
#[allow(clippy::redundant_closure, reason = "only a closure can be forced inline here")]
fn mix_key(state: &mut impl State, n: usize) {
    state.update(
        n,
        #[inline(always)]
        |x, key| xor(x, key),
    );
}

#[inline(always)]
fn round<const BOX: usize, const INVERSE: bool, S: State>(
    state: &mut S,
    turn: usize,
    rounds: usize,
) {
    let n = 8 * turn + BOX;
    if n >= rounds {
        return;
    }
    let last = n + 1 == rounds;
    state.update(
        n,
        #[inline(always)]
        |x, key| {
            if INVERSE {
                let x = if last { x } else { transform::<INVERSE, _>(x) };
                xor(S::substitute::<BOX, INVERSE>(x), key)
            } else {
                let x = S::substitute::<BOX, INVERSE>(xor(x, key));
                if last { x } else { transform::<INVERSE, _>(x) }
            }
        },
    );
}

/// What the rolled rounds run on.
pub(super) trait Layers {
    type Word: Word;

    /// Called once for each key, in the order of use.
    fn round_key<const INVERSE: bool>(&mut self, n: usize) -> [Self::Word; 4];

    /// Applies the S-box of round `n`, or its inverse.
    fn substitute<const INVERSE: bool>(&mut self, n: usize, x: [Self::Word; 4]) -> [Self::Word; 4];
}

/// Encrypts or decrypts with one round to a turn of the loop, for the least code.
#[inline(always)]
pub(super) fn rolled<const INVERSE: bool, L: Layers>(layers: &mut L, block: &mut [L::Word; 4]) {
    let mut x = *block;
    if INVERSE {
        x = xor(x, layers.round_key::<INVERSE>(ROUNDS));
        for n in (0..ROUNDS).rev() {
            if n + 1 < ROUNDS {
                x = transform::<INVERSE, _>(x);
            }
            x = layers.substitute::<INVERSE>(n, x);
            x = xor(x, layers.round_key::<INVERSE>(n));
        }
    } else {
        for n in 0..ROUNDS {
            x = xor(x, layers.round_key::<INVERSE>(n));
            x = layers.substitute::<INVERSE>(n, x);
            if n + 1 < ROUNDS {
                x = transform::<INVERSE, _>(x);
            }
        }
        x = xor(x, layers.round_key::<INVERSE>(ROUNDS));
    }
    *block = x;
}
