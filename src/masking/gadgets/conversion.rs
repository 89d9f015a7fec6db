//! Conversions between Boolean and arithmetic sharings.

use super::adder::{add_in_line, add_packed, carry_two};
use super::product::and_first;
use super::{add, outlined, pair, refresh_boolean, select};
use crate::masking::{Random, Share};

/// The most shares for which the exponential conversion is cheaper than two masked additions.
pub(super) const EXPONENTIAL_LIMIT: usize = 9;

#[inline(always)]
pub(crate) fn to_boolean<W: Share, const N: usize>(x: [W; N], rng: &mut impl Random<W>) -> [W; N] {
    if const { N == 2 } {
        // Adds the two shares, each taken as a sharing of itself.
        let u = rng.draw();
        let sum = carry_two([u, select(x[0], x[1].xor(u), u)], [x[0], x[1]], rng);
        pair(sum[0], sum[1])
    } else if const { N <= W::INLINED_SHARES } {
        outlined(
            &x[0],
            rng,
            inlined!(|rng| {
                let (low, high) = convert_halves(&x, rng);
                add_in_line(low, high, rng)
            }),
        )
    } else {
        to_boolean_many(&x, rng)
    }
}

/// Converts each half of the shares, and adds the halves (Bronchain and Cassiers, 2022).
#[inline(never)]
fn to_boolean_many<W: Share, const N: usize>(x: &[W; N], rng: &mut impl Random<W>) -> [W; N] {
    let (low, high) = outlined(&x[0], rng, inlined!(|rng| convert_halves(x, rng)));
    add(low, high, rng)
}

/// Boolean sharings of the sums of each half of `x`. Shares keep their positions.
#[inline(always)]
fn convert_halves<W: Share, const N: usize>(x: &[W], rng: &mut impl Random<W>) -> ([W; N], [W; N]) {
    let [mut low, mut high] = [[x[0].constant(0); N]; 2];
    let middle = x.len() / 2;
    convert_part::<W, N>(&x[..middle], &mut low[..middle], rng);
    convert_part::<W, N>(&x[middle..], &mut high[middle..x.len()], rng);
    (low, high)
}

/// Converts some of `N` shares. Small parts get code for their exact size.
#[inline(always)]
fn convert_part<W: Share, const N: usize>(x: &[W], out: &mut [W], rng: &mut impl Random<W>) {
    match *x {
        [a] => out[0] = a,
        [a, b] => out.copy_from_slice(&to_boolean([a, b], rng)),
        [a, b, c] if const { N > 4 } => out.copy_from_slice(&to_boolean([a, b, c], rng)),
        [a, b, c, d] if const { N > 6 } => out.copy_from_slice(&to_boolean([a, b, c, d], rng)),
        _ if const { N > 8 } => convert_large_part::<W, N>(x, out, rng),
        _ => unreachable!("a part has at most half of the shares, rounded up"),
    }
}

#[inline(never)]
fn convert_large_part<W: Share, const N: usize>(x: &[W], out: &mut [W], rng: &mut impl Random<W>) {
    let sum = x[0].enter(inlined!(|| {
        let (low, high) = convert_halves::<W, N>(x, rng);
        add_packed(low, high, inlined!(|a, b| and_first(&a, &b, x.len(), rng)))
    }));
    out.copy_from_slice(&sum[..x.len()]);
}

#[inline(always)]
pub(crate) fn to_arithmetic<W: Share, const N: usize>(
    x: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    if const { N == 2 } {
        // Goubin (2001), with the refresh of Coron (2017), without which it is not PINI.
        let s = rng.draw();
        let (y0, y1) = (x[0].xor(s), x[1].xor(s));
        let r = rng.draw();
        pair(psi(y0, r).xor(y0).xor(psi(y0, y1.xor(r))), y1)
    } else if const { N <= W::INLINED_SHARES } {
        fold_all(&x, rng)
    } else if const { N <= EXPONENTIAL_LIMIT } {
        to_arithmetic_exponential(&x, rng)
    } else {
        to_arithmetic_by_adding(&x, rng)
    }
}

/// `(a ^ b) - b`, which is XOR-affine in `b`.
#[inline(always)]
pub(super) fn psi<W: Share>(a: W, b: W) -> W {
    a.xor(b).sub(b)
}

/// Bettale, Coron and Zeitoun (2018).
#[inline(never)]
fn to_arithmetic_exponential<W: Share, const N: usize>(
    x: &[W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    outlined(&x[0], rng, inlined!(|rng| fold_all(x, rng)))
}

#[inline(always)]
fn fold_all<W: Share, const N: usize>(x: &[W; N], rng: &mut impl Random<W>) -> [W; N] {
    let mut rest = W::each(inlined!(|i| x.get(i + 1).copied().unwrap_or(x[0].constant(0))));
    fold(x[0], &mut rest, rng);
    rest
}

/// Turns the `M + 1` Boolean shares `first, y[..]` into `M` arithmetic shares in `y`.
#[inline(always)]
fn fold<W: Share, const M: usize>(mut first: W, y: &mut [W; M], rng: &mut impl Random<W>) {
    if M == 2 {
        // Here the masks gather in `first`. Gathering them in the last share leaks at order 2.
        for share in y.iter_mut() {
            let r = rng.draw();
            (*share, first) = (share.xor(r), first.xor(r));
        }
    } else {
        let r = rng.draw();
        (first, y[M - 1]) = (first.xor(r), y[M - 1].xor(r));
        for i in 0..M - 1 {
            let r = rng.draw();
            (y[i], y[M - 1]) = (y[i].xor(r), y[M - 1].xor(r));
        }
    }

    // The value is the XOR of `y` plus the XOR of `z`.
    let mut z: [W; M] = W::each(inlined!(|i| psi(first, y[i])));
    if M.is_multiple_of(2) {
        z[0] = z[0].xor(first);
    }
    fold_rest(y, rng);
    fold_rest(&mut z, rng);
    for i in 0..M - 2 {
        y[i] = y[i + 1].add(z[i + 1]);
    }
    (y[M - 2], y[M - 1]) = (y[M - 1], z[M - 1]);
}

/// Turns the `M` Boolean shares `y` into `M - 1` arithmetic shares in `y[1..]`.
#[inline(always)]
fn fold_rest<W: Share, const M: usize>(y: &mut [W; M], rng: &mut impl Random<W>) {
    let (first, rest) = (y[0], &mut y[1..]);
    // The match stands for `fold::<M - 1>`, which const generics cannot express.
    match M {
        2 => rest[0] = first.xor(rest[0]),
        3 if const { M <= W::INLINED_SHARES } => fold::<W, 2>(first, exactly(rest), rng),
        3 => fold_exactly::<W, 2>(first, rest, rng),
        4 => fold_exactly::<W, 3>(first, rest, rng),
        5 => fold_exactly::<W, 4>(first, rest, rng),
        6 => fold_exactly::<W, 5>(first, rest, rng),
        7 => fold_exactly::<W, 6>(first, rest, rng),
        8 => fold_exactly::<W, 7>(first, rest, rng),
        _ => fold_exactly::<W, { EXPONENTIAL_LIMIT - 1 }>(first, rest, rng),
    }
}

#[inline]
fn fold_exactly<W: Share, const M: usize>(first: W, y: &mut [W], rng: &mut impl Random<W>) {
    let y = exactly::<W, M>(y);
    outlined(&first, rng, inlined!(|rng| fold(first, y, rng)));
}

#[inline(always)]
fn exactly<W, const M: usize>(shares: &mut [W]) -> &mut [W; M] {
    let Some(shares) = shares.first_chunk_mut() else {
        unreachable!("the caller matched the length")
    };
    shares
}

/// Draws all shares but the last, and subtracts them from `x` under its Boolean masks to find
/// the last (Bronchain and Cassiers, 2022).
#[inline(never)]
pub(super) fn to_arithmetic_by_adding<W: Share, const N: usize>(
    x: &[W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    x[0].enter(inlined!(|| {
        let zero = x[0].constant(0);
        let mut shares: [W; N] = generate!(|i| if i + 1 < N { rng.draw() } else { zero });
        let negated = to_boolean(generate!(|i| zero.sub(shares[i])), rng);
        for share in refresh_boolean(add(*x, negated, rng), rng) {
            shares[N - 1] = shares[N - 1].xor(share);
        }
        shares
    }))
}
