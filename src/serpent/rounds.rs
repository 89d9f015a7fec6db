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

/// Blocks in some layout, with their round keys.
pub(super) trait State {
    fn mix_key(&mut self, n: usize);

    fn substitute<const BOX: usize, const INVERSE: bool>(&mut self);

    fn transform<const INVERSE: bool>(&mut self);
}

/// Encrypts or decrypts with the first `rounds` rounds, eight to a turn of the loop.
///
/// With the full count as a constant, the compiler removes the tests that stop in mid-turn.
#[inline(always)]
pub(super) fn unrolled<const INVERSE: bool>(state: &mut impl State, rounds: usize) {
    let rounds = rounds.min(ROUNDS);
    if INVERSE {
        state.mix_key(rounds);
        for turn in (0..rounds.div_ceil(8)).rev() {
            inverse_round::<7>(state, turn, rounds);
            inverse_round::<6>(state, turn, rounds);
            inverse_round::<5>(state, turn, rounds);
            inverse_round::<4>(state, turn, rounds);
            inverse_round::<3>(state, turn, rounds);
            inverse_round::<2>(state, turn, rounds);
            inverse_round::<1>(state, turn, rounds);
            inverse_round::<0>(state, turn, rounds);
        }
    } else {
        for turn in 0..rounds.div_ceil(8) {
            round::<0>(state, turn, rounds);
            round::<1>(state, turn, rounds);
            round::<2>(state, turn, rounds);
            round::<3>(state, turn, rounds);
            round::<4>(state, turn, rounds);
            round::<5>(state, turn, rounds);
            round::<6>(state, turn, rounds);
            round::<7>(state, turn, rounds);
        }
        state.mix_key(rounds);
    }
}

#[inline(always)]
fn round<const BOX: usize>(state: &mut impl State, turn: usize, rounds: usize) {
    let n = 8 * turn + BOX;
    if n < rounds {
        state.mix_key(n);
        state.substitute::<BOX, false>();
        if n + 1 < rounds {
            state.transform::<false>();
        }
    }
}

#[inline(always)]
fn inverse_round<const BOX: usize>(state: &mut impl State, turn: usize, rounds: usize) {
    let n = 8 * turn + BOX;
    if n < rounds {
        if n + 1 < rounds {
            state.transform::<true>();
        }
        state.substitute::<BOX, true>();
        state.mix_key(n);
    }
}

/// Encrypts or decrypts with one round to a turn of the loop, for the least code.
///
/// `round_key` is called once for each key, in the order of use.
#[inline(always)]
pub(super) fn rolled<const INVERSE: bool, W: Word>(
    mut x: [W; 4],
    mut round_key: impl FnMut(usize) -> [W; 4],
    mut substitute: impl FnMut(usize, [W; 4]) -> [W; 4],
) -> [W; 4] {
    let mut n = if INVERSE { ROUNDS } else { 0 };
    loop {
        x = xor(x, round_key(n));
        if INVERSE {
            if n == 0 {
                return x;
            }
            if n < ROUNDS {
                x = transform::<INVERSE, W>(x);
            }
            n -= 1;
            x = substitute(n, x);
        } else {
            if n == ROUNDS {
                return x;
            }
            x = substitute(n, x);
            n += 1;
            if n < ROUNDS {
                x = transform::<INVERSE, W>(x);
            }
        }
    }
}
