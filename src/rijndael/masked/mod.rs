//! The masked forms, and the key expansion that they share.

pub(super) mod circuit;
#[cfg(feature = "hazmat")]
pub(super) mod table;
mod vector;

use rand_core::CryptoRng;

use super::key_schedule::{Column, expand};
use crate::masking::{KeyShares, MaskedWord, WordIo};

impl<W: MaskedWord> Column for W {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn rotate_and_add(self, constant: u8) -> Self {
        self.rotr(8) ^ u32::from(constant)
    }
}

/// Fills `columns` with the expanded key, on shares throughout.
#[inline(always)]
fn expand_masked<W: WordIo<SHARES>, const SHARES: usize, R: CryptoRng>(
    columns: &mut [W],
    key: KeyShares<'_, SHARES>,
    rng: &mut R,
    mut sub_word: impl FnMut(W, &mut R) -> W,
) {
    let key_columns = key.len() / 4;
    for (index, column) in columns.iter_mut().take(key_columns).enumerate() {
        *column = key.word(index, rng);
    }
    expand(columns, key_columns, |column| sub_word(column, rng));
}
