//! The gadgets: operations on `N` shares that need randomness.
//!
//! Each is PINI, as `probing` checks on this very code. Two shares have cheaper forms of their
//! own, which are inlined; the forms for more shares are called, but for the shortest on vectors.

mod adder;
mod conversion;
pub(crate) mod draws;
#[cfg(test)]
pub(crate) mod probing;
mod product;
mod refresh;
mod rotation;
mod share;
mod sliced_adders;
#[cfg(test)]
mod tests;

pub(crate) use adder::add;
pub(crate) use conversion::{to_arithmetic, to_boolean};
pub(crate) use product::{and, mul};
pub(crate) use refresh::{refresh_arithmetic, refresh_boolean, remask_arithmetic, remask_boolean};
pub(crate) use rotation::{Rotation, rotate_by_arithmetic, rotate_by_boolean};
pub(crate) use sliced_adders::{add_rows, full_adder};

use crate::low::compiler::in_registers;
pub(crate) use share::{Random, Share};

#[inline(always)]
pub(crate) fn xor<W: Share, const N: usize>(a: [W; N], b: [W; N]) -> [W; N] {
    W::each(inlined!(|i| a[i].xor(b[i])))
}

/// Applies a public function that is linear for the sharing to each share.
#[inline(always)]
#[allow(clippy::redundant_closure, reason = "a call through `&f` is not always inlined")]
pub(crate) fn linear<W: Share, const N: usize>(
    x: [W; N],
    f: impl Fn(W::Bare) -> W::Bare,
) -> [W; N] {
    W::each(inlined!(|i| x[i].map(inlined!(|share| f(share)))))
}

/// Runs the body of a gadget that is not inlined, on shares of the same kind as `share`.
#[inline(always)]
fn outlined<W: Share, R: Random<W>, T>(
    share: &W,
    rng: &mut R,
    body: impl FnOnce(&mut R) -> T,
) -> T {
    /// The most that one of them draws with three shares.
    const DRAWS: usize = draws::to_boolean(3);

    let body = inlined!(move |rng: &mut R| {
        rng.expect(DRAWS);
        body(rng)
    });
    share.enter(inlined!(move || in_registers(rng, body)))
}

/// `set` where `choice` has a one, else `clear`. The compiler would rewrite the usual
/// expression through `set ^ clear`, which the gadgets must never compute.
#[inline(always)]
fn select<W: Share>(choice: W, set: W, clear: W) -> W {
    choice.and(set).xor(clear.and_not(choice))
}

/// Two shares as an array whose length is known to be 2.
#[inline(always)]
fn pair<W: Share, const N: usize>(first: W, second: W) -> [W; N] {
    W::each(inlined!(|i| if i == 0 { first } else { second }))
}

/// Calls `f(i, j)` for all `i < j < N`.
///
/// The rows are written out, because the compiler gives up unrolling a triangular loop at six
/// shares, and its indexing then costs more than the gates.
#[inline(always)]
fn for_each_pair<W: Share, const N: usize>(mut f: impl FnMut(usize, usize)) {
    #[inline(always)]
    fn row<W: Share, const N: usize, const J: usize>(f: &mut impl FnMut(usize, usize)) {
        if const { J < N } {
            W::each::<(), J>(inlined!(|i| f(i, J)));
        }
    }

    row::<W, N, 1>(&mut f);
    row::<W, N, 2>(&mut f);
    row::<W, N, 3>(&mut f);
    row::<W, N, 4>(&mut f);
    row::<W, N, 5>(&mut f);
    row::<W, N, 6>(&mut f);
    row::<W, N, 7>(&mut f);
    if const { N > 8 } {
        for j in 8..N {
            for i in 0..j {
                f(i, j);
            }
        }
    }
}
