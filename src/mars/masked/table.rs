//! Messerges' method: two shares, and an S-box that is recomputed in RAM under fresh masks.

use rand_core::CryptoRng;

use super::MaskedSbox;
use super::hardened::pattern_index;
use crate::low::arch::frames::{self, FRAME};
use crate::low::memory::MaskedCopy;
use crate::mars::spec::SBOX;
use crate::masking::MaskedEngine;
use crate::masking::frames::{Framed, Rotated};

impl MaskedSbox for MaskedCopy {
    type Word = Framed;

    #[inline(always)]
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R)) {
        let (index_mask, entry_mask) = (rng.next_u32(), rng.next_u32());
        Self::with(&SBOX.0, index_mask, entry_mask, inlined!(|copy| f(copy, rng)));
    }

    /// The index mask is a whole word, so it also hides the bits above the index. A fresh mask
    /// takes the place of the one that all entries share.
    #[inline(always)]
    fn entry<R: CryptoRng>(&self, Framed([x0, x1]): Framed, rng: &mut R) -> Framed {
        let index = [x0, (Rotated::<FRAME>(x1) ^ Rotated::constant(self.index_mask)).0];
        let mask = rng.next_u32();
        let change = Rotated::<FRAME>(mask) ^ Rotated::constant(self.entry_mask);
        Framed([frames::look_up_word(&self.table, index, change.0), mask])
    }

    #[inline(always)]
    fn half_entry<R: CryptoRng>(&self, half: usize, index: Framed, rng: &mut R) -> Framed {
        self.entry((index & 0xff) ^ (256 * half as u32), rng)
    }

    #[inline(always)]
    fn pattern(&self, key: Framed, engine: &mut impl MaskedEngine<Word = Framed>) -> Framed {
        self.entry(pattern_index(key, engine), engine.rng())
    }
}
