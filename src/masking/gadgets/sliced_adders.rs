//! Addition of words whose bits lie in several registers, where a carry costs one AND for all.

use super::{and, draws, linear, xor};
use crate::masking::{Random, Share};
use crate::words::Word;

/// One bit of a rippling sum, for words that lie in bit planes.
#[inline(always)]
pub(crate) fn full_adder<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    carry: &mut [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    let differ = xor(a, b);
    let sum = xor(differ, *carry);
    *carry = xor(a, and(differ, xor(a, *carry), rng));
    sum
}

/// Adds `b` to `a`. Row `i` holds the bits whose position is `i` modulo `ROWS`, so a shift by
/// `ROWS` moves each group of `ROWS` bits to the next.
///
/// Carries ripple within a group, and pass between groups by Kogge and Stone's tree. Four rows
/// take 15 ANDs, where four calls of `add` take 28.
#[inline(always)]
pub(crate) fn add_rows<W: Share, const N: usize, const ROWS: usize>(
    a: &mut [[W; N]; ROWS],
    b: &[[W; N]; ROWS],
    rng: &mut impl Random<W>,
) {
    // Whether the group up to each row passes a carry on, and whether all of it makes one.
    let mut passes = [xor(a[0], b[0]); ROWS];
    rng.expect(draws::and(N));
    let mut makes = and(a[0], b[0], rng);
    a[0] = passes[0];
    for row in 1..ROWS {
        rng.expect(2 * draws::and(N));
        passes[row] = and(passes[row - 1], xor(a[row], b[row]), rng);
        a[row] = full_adder(a[row], b[row], &mut makes, rng);
    }

    let (mut all_pass, mut span) = (passes[ROWS - 1], ROWS as u32);
    while span < W::BITS {
        rng.expect(2 * draws::and(N));
        makes = xor(makes, and(linear(makes, inlined!(|x| x.shl(span))), all_pass, rng));
        if 2 * span < W::BITS {
            all_pass = and(linear(all_pass, inlined!(|x| x.shl(span))), all_pass, rng);
        }
        span *= 2;
    }

    let carry = linear(makes, inlined!(|x| x.shl(ROWS as u32)));
    a[0] = xor(a[0], carry);
    for row in 1..ROWS {
        rng.expect(draws::and(N));
        a[row] = xor(a[row], and(passes[row - 1], carry, rng));
    }
}
