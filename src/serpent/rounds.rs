//! The order of the layers, as in section 3 of the specification: key mixing, S-boxes, and the
//! linear transformation, which the last round replaces by another key.

use super::spec::{ROUNDS, transform};
use crate::direction::Direction;
use crate::words::Word;

#[inline(always)]
pub(crate) fn xor<W: Word>(a: [W; 4], b: [W; 4]) -> [W; 4] {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}

/// Blocks in some layout, as one or more sets of four words, with their round keys.
pub(crate) trait State {
    type Word: Word;

    fn substitute<const BOX: usize, D: Direction>(x: Set<Self>) -> Set<Self>;

    /// Replaces each set `x` with `step(x, key)`, for round key `n`.
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>);
}

pub(crate) type Set<S> = [<S as State>::Word; 4];

/// Encrypts or decrypts with the first `rounds` rounds, eight to a turn of the loop.
///
/// With the full count as a constant, the compiler removes the tests that stop in mid-turn.
#[inline(always)]
pub(crate) fn unrolled<D: Direction, S: State>(state: &mut S, rounds: usize) {
    let rounds = rounds.min(ROUNDS);
    if D::DECRYPTS {
        mix_key(state, rounds);
        for turn in (0..rounds.div_ceil(8)).rev() {
            round::<7, D, S>(state, turn, rounds);
            round::<6, D, S>(state, turn, rounds);
            round::<5, D, S>(state, turn, rounds);
            round::<4, D, S>(state, turn, rounds);
            round::<3, D, S>(state, turn, rounds);
            round::<2, D, S>(state, turn, rounds);
            round::<1, D, S>(state, turn, rounds);
            round::<0, D, S>(state, turn, rounds);
        }
    } else {
        for turn in 0..rounds.div_ceil(8) {
            round::<0, D, S>(state, turn, rounds);
            round::<1, D, S>(state, turn, rounds);
            round::<2, D, S>(state, turn, rounds);
            round::<3, D, S>(state, turn, rounds);
            round::<4, D, S>(state, turn, rounds);
            round::<5, D, S>(state, turn, rounds);
            round::<6, D, S>(state, turn, rounds);
            round::<7, D, S>(state, turn, rounds);
        }
        mix_key(state, rounds);
    }
}

#[inline(always)]
#[allow(clippy::redundant_closure, reason = "only a closure can be forced inline here")]
fn mix_key(state: &mut impl State, n: usize) {
    state.update(n, inlined!(|x, key| xor(x, key)));
}

#[inline(always)]
fn round<const BOX: usize, D: Direction, S: State>(state: &mut S, turn: usize, rounds: usize) {
    let n = 8 * turn + BOX;
    if n >= rounds {
        return;
    }
    let last = n + 1 == rounds;
    state.update(
        n,
        inlined!(|x, key| {
            if D::DECRYPTS {
                let x = if last { x } else { transform::<D, _>(x) };
                xor(S::substitute::<BOX, D>(x), key)
            } else {
                let x = S::substitute::<BOX, D>(xor(x, key));
                if last { x } else { transform::<D, _>(x) }
            }
        }),
    );
}

/// What the rolled rounds run on.
pub(crate) trait Layers {
    type Word: Word;

    /// Called once for each key, in the order of use.
    fn round_key<D: Direction>(&mut self, n: usize) -> [Self::Word; 4];

    /// Applies the S-box of round `n`, or its inverse.
    fn substitute<D: Direction>(&mut self, n: usize, x: [Self::Word; 4]) -> [Self::Word; 4];
}

/// Encrypts or decrypts with one round to a turn of the loop, for the least code.
#[inline(always)]
pub(crate) fn rolled<D: Direction, L: Layers>(layers: &mut L, block: &mut [L::Word; 4]) {
    let mut x = *block;
    if D::DECRYPTS {
        x = xor(x, layers.round_key::<D>(ROUNDS));
        for n in (0..ROUNDS).rev() {
            if n + 1 < ROUNDS {
                x = transform::<D, _>(x);
            }
            x = layers.substitute::<D>(n, x);
            x = xor(x, layers.round_key::<D>(n));
        }
    } else {
        for n in 0..ROUNDS {
            x = xor(x, layers.round_key::<D>(n));
            x = layers.substitute::<D>(n, x);
            if n + 1 < ROUNDS {
                x = transform::<D, _>(x);
            }
        }
        x = xor(x, layers.round_key::<D>(ROUNDS));
    }
    *block = x;
}
