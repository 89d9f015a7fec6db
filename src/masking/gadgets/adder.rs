//! Addition of Boolean sharings with Kogge and Stone's carry tree
//! (Coron, Großschädl, Tibouchi and Vadnala, 2015).

use super::product::and_first;
use super::{and, linear, pair, select, xor};
use crate::masking::{Random, Share};

#[inline(always)]
pub(crate) fn add<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    rng: &mut (impl Random<W> + ?Sized),
) -> [W; N] {
    if N == 2 {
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
    rng: &mut (impl Random<W> + ?Sized),
) -> [W; 2] {
    let masks = [rng.draw(), rng.draw()];
    let mut propagate = half_sum;
    // Calls rather than a loop, so that the distances are constants at every opt-level.
    level(0, &mut generate, &mut propagate, masks[0]);
    level(1, &mut generate, &mut propagate, masks[1]);
    level(2, &mut generate, &mut propagate, masks[0]);
    level(3, &mut generate, &mut propagate, masks[1]);
    level(4, &mut generate, &mut propagate, masks[0]);
    xor(half_sum, linear(generate, |g| g << 1))
}

#[inline(always)]
fn level<W: Share>(index: usize, generate: &mut [W; 2], propagate: &mut [W; 2], mask: W) {
    let Some(&step) = W::CARRY_STEPS.get(index) else { return };
    let masked = propagate[1].xor(mask).xor(propagate[0]);
    let [g0, g1] = linear(*generate, |g| g << step);
    *generate =
        [generate[0].xor(select(g0, masked, mask)), generate[1].xor(select(g1, masked, mask))];
    if index + 1 < W::CARRY_STEPS.len() {
        let [p0, p1] = linear(*propagate, |p| p << step);
        *propagate = [select(p0, masked, mask), select(p1, masked, mask)];
    }
}

#[inline(never)]
fn add_many<W: Share, const N: usize>(
    a: &[W; N],
    b: &[W; N],
    rng: &mut (impl Random<W> + ?Sized),
) -> [W; N] {
    add_first(a, b, N, rng)
}

/// Adds the sharings in the first `shares` positions. The other positions must hold zeros.
#[inline(always)]
pub(super) fn add_first<W: Share, const N: usize>(
    a: &[W; N],
    b: &[W; N],
    shares: usize,
    rng: &mut (impl Random<W> + ?Sized),
) -> [W; N] {
    let mut generate = and_first(a, b, shares, rng);
    let half_sum = xor(*a, *b);
    let mut propagate = half_sum;
    for (index, &step) in W::CARRY_STEPS.iter().enumerate() {
        let shifted = linear(generate, |g| g << step);
        generate = xor(generate, and_first(&shifted, &propagate, shares, rng));
        if index + 1 < W::CARRY_STEPS.len() {
            propagate = and_first(&linear(propagate, |p| p << step), &propagate, shares, rng);
        }
    }
    xor(half_sum, linear(generate, |g| g << 1))
}
