//! Rotation of a Boolean sharing by a secret amount.

use super::{and, refresh_boolean, to_arithmetic, xor};
use crate::masking::{Random, Share};

/// From this many shares on, multiplexers cost less than converting the amount.
pub(super) const MULTIPLEXERS_FROM: usize = 5;

#[derive(Clone, Copy)]
pub(crate) enum Rotation {
    Left,
    Right,
}

impl Rotation {
    #[inline(always)]
    fn rotate<W: Share, const N: usize>(self, x: [W; N], amount: W) -> [W; N] {
        W::each(inlined!(|i| match self {
            Self::Left => x[i].rotl_by(amount),
            Self::Right => x[i].rotr_by(amount),
        }))
    }
}

/// Rotates by each arithmetic share of the amount in turn.
#[inline(always)]
pub(crate) fn rotate_by_arithmetic<W: Share, const N: usize>(
    x: [W; N],
    amount: [W; N],
    rotation: Rotation,
    rng: &mut impl Random<W>,
) -> [W; N] {
    let mut x = refresh_boolean(x, rng);
    for share in amount {
        x = rotation.rotate(x, share);
        // Two probes could otherwise compare one share before and after.
        if N > 2 {
            x = refresh_boolean(x, rng);
        }
    }
    x
}

#[inline(always)]
pub(crate) fn rotate_by_boolean<W: Share, const N: usize>(
    x: [W; N],
    amount: [W; N],
    rotation: Rotation,
    rng: &mut impl Random<W>,
) -> [W; N] {
    if const { N < MULTIPLEXERS_FROM } {
        let amount = to_arithmetic(amount, rng);
        rotate_by_arithmetic(x, amount, rotation, rng)
    } else {
        rotate_by_multiplexers(x, amount, rotation, rng)
    }
}

#[inline(never)]
pub(super) fn rotate_by_multiplexers<W: Share, const N: usize>(
    mut x: [W; N],
    amount: [W; N],
    rotation: Rotation,
    rng: &mut impl Random<W>,
) -> [W; N] {
    x[0].enter(inlined!(move || {
        for bit in 0..W::BITS.ilog2() {
            let choice = W::each(inlined!(|i| amount[i].spread(bit)));
            let change = xor(x, rotation.rotate(x, x[0].constant(1 << bit)));
            x = xor(x, and(choice, change, rng));
        }
        x
    }))
}
