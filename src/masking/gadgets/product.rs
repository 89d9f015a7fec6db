//! AND of Boolean sharings, and the product of arithmetic ones.

use super::{for_each_pair, outlined, pair, refresh_arithmetic, select};
use crate::masking::{Random, Share};

#[inline(always)]
pub(crate) fn and<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    if const { N == 2 } {
        // `(t, r)` is a fresh sharing of `b`, and each output is `r ^ (a[i] & b)`.
        let r = rng.draw();
        let t = b[1].xor(r).xor(b[0]);
        pair(select(a[0], t, r), select(a[1], t, r))
    } else if const { N <= W::INLINED_SHARES } {
        and_first(&a, &b, N, rng)
    } else {
        and_many(&a, &b, rng)
    }
}

/// PINI1 (Cassiers and Standaert, 2020) on the first `shares` shares.
#[inline(always)]
pub(super) fn and_first<W: Share, const N: usize>(
    a: &[W; N],
    b: &[W; N],
    shares: usize,
    rng: &mut impl Random<W>,
) -> [W; N] {
    let mut c = W::each(inlined!(|i| a[i].and(b[i])));
    for_each_pair::<W, N>(inlined!(|i, j| {
        if j < shares {
            let r = rng.draw();
            c[i] = c[i].xor(select(a[i], b[j].xor(r), r));
            c[j] = c[j].xor(select(a[j], b[i].xor(r), r));
        }
    }));
    c
}

#[inline(never)]
fn and_many<W: Share, const N: usize>(a: &[W; N], b: &[W; N], rng: &mut impl Random<W>) -> [W; N] {
    outlined(&a[0], rng, inlined!(|rng| and_first(a, b, N, rng)))
}

#[inline(always)]
pub(crate) fn mul<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    if const { N == 2 } {
        // `t - r` is `b`. The second mask hides `a[i] * b`.
        let r = rng.draw();
        let t = b[1].add(r).add(b[0]);
        let s = rng.draw();
        pair(a[0].mul(t).add(s).sub(a[0].mul(r)), a[1].mul(t).sub(s).sub(a[1].mul(r)))
    } else {
        mul_many(&a, &b, rng)
    }
}

/// Ishai, Sahai and Wagner's product (2003). The refresh makes it safe on related operands.
#[inline(never)]
fn mul_many<W: Share, const N: usize>(a: &[W; N], b: &[W; N], rng: &mut impl Random<W>) -> [W; N] {
    outlined(
        &a[0],
        rng,
        inlined!(|rng| {
            let b = refresh_arithmetic(*b, rng);
            let mut c = W::each(inlined!(|i| a[i].mul(b[i])));
            for_each_pair::<W, N>(inlined!(|i, j| {
                let r = rng.draw();
                c[i] = c[i].add(r);
                c[j] = c[j].add(a[i].mul(b[j]).sub(r).add(a[j].mul(b[i])));
            }));
            c
        }),
    )
}
