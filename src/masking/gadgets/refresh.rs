//! Fresh masks for a sharing. A refresh takes one for each pair of shares (Barthe et al., 2016).

use crate::masking::{Random, Share};

#[inline(always)]
pub(crate) fn refresh_boolean<W: Share, const N: usize>(
    mut x: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    for i in 0..N {
        for j in i + 1..N {
            let r = rng.draw();
            (x[i], x[j]) = (x[i].xor(r), x[j].xor(r));
        }
    }
    x
}

#[inline(always)]
pub(crate) fn refresh_arithmetic<W: Share, const N: usize>(
    mut x: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    for i in 0..N {
        for j in i + 1..N {
            let r = rng.draw();
            (x[i], x[j]) = (x[i].add(r), x[j].sub(r));
        }
    }
    x
}

/// New masks for a copy that is used once, so that one for each share but the first will do.
/// No value here depends on two shares.
#[inline(always)]
pub(crate) fn remask_boolean<W: Share, const N: usize>(
    mut x: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    W::each::<(), N>(inlined!(|i| if i > 0 {
        let r = rng.draw();
        (x[0], x[i]) = (x[0].xor(r), x[i].xor(r));
    }));
    x
}

#[inline(always)]
pub(crate) fn remask_arithmetic<W: Share, const N: usize>(
    mut x: [W; N],
    rng: &mut impl Random<W>,
) -> [W; N] {
    W::each::<(), N>(inlined!(|i| if i > 0 {
        let r = rng.draw();
        (x[0], x[i]) = (x[0].add(r), x[i].sub(r));
    }));
    x
}
