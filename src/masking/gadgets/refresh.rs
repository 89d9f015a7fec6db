//! Fresh masks for a sharing: one for each pair of shares (Barthe et al., 2016).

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
