//! Addition of Boolean sharings with a carry tree, after Kogge and Stone
//! (Coron, Großschädl, Tibouchi and Vadnala, 2015).

use super::product::and_first;
use super::{and, draws, linear, outlined, pair, select, xor};
use crate::masking::{Random, Share};
use crate::words::Word;

#[inline(always)]
pub(crate) fn add<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    if const { N == 2 } {
        let generate = and(a, b, rng);
        let propagate = xor(a, b);
        let sum = carry_two([generate[0], generate[1]], [propagate[0], propagate[1]], rng);
        pair(sum[0], sum[1])
    } else {
        add_many(&a, &b, rng)
    }
}

/// Finishes a two-share addition. `generate` must be freshly masked.
///
/// Two masks serve all the levels in turn. That is safe because each bit of a share is a mask
/// bit XORed with a function of lower bits and of the other masks. One mask would not do.
#[inline(always)]
pub(super) fn carry_two<W: Share>(
    mut generate: [W; 2],
    half_sum: [W; 2],
    rng: &mut impl Random<W>,
) -> [W; 2] {
    let masks = [rng.draw(), rng.draw()];
    let mut propagate = half_sum;
    // Calls rather than a loop, so that the distances are constants at every opt-level.
    level(0, &mut generate, &mut propagate, masks[0]);
    level(1, &mut generate, &mut propagate, masks[1]);
    level(2, &mut generate, &mut propagate, masks[0]);
    level(3, &mut generate, &mut propagate, masks[1]);
    level(4, &mut generate, &mut propagate, masks[0]);
    xor(half_sum, linear(generate, inlined!(|g| g.shl(1))))
}

#[inline(always)]
fn level<W: Share>(index: usize, generate: &mut [W; 2], propagate: &mut [W; 2], mask: W) {
    let step = W::CARRY_STEPS[index];
    let masked = propagate[1].xor(mask).xor(propagate[0]);
    let [g0, g1] = linear(*generate, inlined!(|g| g.shl(step)));
    *generate =
        [generate[0].xor(select(g0, masked, mask)), generate[1].xor(select(g1, masked, mask))];
    if index + 1 < W::CARRY_STEPS.len() {
        let [p0, p1] = linear(*propagate, inlined!(|p| p.shl(step)));
        *propagate = [select(p0, masked, mask), select(p1, masked, mask)];
    }
}

#[inline(never)]
fn add_many<W: Share, const N: usize>(a: &[W; N], b: &[W; N], rng: &mut impl Random<W>) -> [W; N] {
    outlined(&a[0], rng, inlined!(|rng| add_in_line(*a, *b, rng)))
}

#[inline(always)]
pub(super) fn add_in_line<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    add_packed(
        a,
        b,
        inlined!(|a, b| {
            rng.expect(draws::and(N));
            if const { N <= 4 } { and_first(&a, &b, N, rng) } else { and(a, b, rng) }
        }),
    )
}

/// Han and Carlson's form of the tree, in seven ANDs rather than ten.
///
/// It runs on pairs of bits, so one word holds both signals of all sixteen pairs: *generate* in
/// the odd bit and *propagate* in the even one. One AND then advances both.
#[inline(always)]
pub(super) fn add_packed<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    mut and: impl FnMut([W; N], [W; N]) -> [W; N],
) -> [W; N] {
    const EVEN: u32 = 0x5555_5555;
    const ODD: u32 = !EVEN;

    let generate = and(a, b);
    let half_sum = xor(a, b);
    let lower = xor(
        linear(generate, inlined!(|g| g.shl(1) & ODD)),
        linear(half_sum, inlined!(|p| p & EVEN)),
    );
    let passed = and(lower, linear(half_sum, inlined!(|p| p & ODD | (p & ODD).shr(1))));
    let mut pairs = xor(linear(generate, inlined!(|g| g & ODD)), passed);
    for level in 1..W::BITS.next_power_of_two().ilog2() {
        let lower = linear(pairs, inlined!(|x| x.shl(1 << level)));
        let passed = and(lower, linear(pairs, inlined!(|x| x & EVEN | (x & EVEN).shl(1))));
        pairs = xor(linear(pairs, inlined!(|x| x & ODD)), passed);
    }
    let into_even = linear(pairs, inlined!(|x| x.shl(1) & EVEN));
    let into_odd = linear(xor(generate, and(into_even, half_sum)), inlined!(|g| g.shl(1) & ODD));
    xor(xor(half_sum, into_even), into_odd)
}
