//! What the masked forms share: the key expansion, and linear maps of one share at a time.

pub(super) mod circuit;
pub(super) mod table;

use rand_core::CryptoRng;

use super::kernels::ordered_wire::Plane;
use super::key_schedule::{Column, expand};
use crate::engine::opaque;
use crate::masking::{Boolean, KeyShares};

/// A loop over the shares, which is unrolled for two.
#[inline(always)]
pub(crate) fn for_each_share<const SHARES: usize>(mut f: impl FnMut(usize)) {
    if SHARES == 2 {
        f(0);
        f(1);
    } else {
        (0..SHARES).for_each(f);
    }
}

/// Share `i` of every word. No function of these alone tells anything of a secret.
#[inline(always)]
pub(crate) fn share<const SHARES: usize, const N: usize>(
    words: &[Boolean<SHARES>; N],
    i: usize,
) -> [Plane; N] {
    generate!(|word| Plane(words[word].0[i]))
}

#[inline(always)]
pub(crate) fn set_share<const SHARES: usize, const N: usize>(
    words: &mut [Boolean<SHARES>; N],
    i: usize,
    shares: [Plane; N],
) {
    for (word, share) in words.iter_mut().zip(shares) {
        word.0[i] = opaque(share.0);
    }
}

impl<const SHARES: usize> Column for Boolean<SHARES> {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn rotate_and_add(self, constant: u8) -> Self {
        self.rotate_right(8) ^ u32::from(constant)
    }
}

/// Fills `columns` with the expanded key, on shares throughout.
#[inline(always)]
pub(crate) fn expand_masked<const SHARES: usize, R: CryptoRng>(
    columns: &mut [Boolean<SHARES>],
    key: KeyShares<'_, SHARES>,
    rng: &mut R,
    mut sub_word: impl FnMut(Boolean<SHARES>, &mut R) -> Boolean<SHARES>,
) {
    let key_columns = key.len() / 4;
    for (index, column) in columns.iter_mut().take(key_columns).enumerate() {
        *column = key.word(index, rng);
    }
    expand(columns, key_columns, |column| sub_word(column, rng));
}
