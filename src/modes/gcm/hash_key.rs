//! GHASH on any processor.

use ghash::GHash;
use ghash::universal_hash::UniversalHash;

use super::products::{Absorption, Expansion, Powers};
use super::{BLOCK, short_products};
use crate::low::memory::{Secret, scrubbed};
use crate::modes::xor::xor_short;
use crate::simd::VectorOnly;
use crate::simd::carryless::Multipliers;
use crate::words::Block;

/// The standard's `H`, the encryption of a block of zeros.
#[derive(Clone, Copy)]
pub(super) struct HashKey {
    key: Block,
    pub multipliers: Option<Multipliers>,
    /// Blank if there are no multipliers.
    pub powers: VectorOnly<Powers>,
}

impl HashKey {
    pub const BLANK: Self =
        Self { key: [0; BLOCK], multipliers: None, powers: VectorOnly::new(Powers::BLANK) };

    /// Fills a blank key.
    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn derive(&mut self, cipher: &dyn Fn(&mut Block)) {
        scrubbed(|| {
            cipher(&mut self.key);
            self.multipliers = Multipliers::detect();
            if let Some(multipliers) = self.multipliers {
                multipliers.run_narrow(Expansion { key: &self.key, powers: &mut self.powers });
            }
        });
    }

    /// GHASH of two strings, each padded to whole blocks, and of their lengths.
    #[inline]
    pub fn hash(&self, first: &[u8], second: &[u8]) -> Secret<Block> {
        let mut digest = self.begin(first);
        self.absorb(&mut digest, second, Some(lengths(first, second)));
        digest
    }

    /// The digest after the first string.
    #[inline]
    pub fn begin(&self, first: &[u8]) -> Secret<Block> {
        let mut digest = Secret::new([0; BLOCK]);
        if !first.is_empty() {
            self.absorb(&mut digest, first, None);
        }
        digest
    }

    /// Takes `digest` through `string`, padded to whole blocks, and then through `lengths`.
    #[inline]
    pub fn absorb(&self, digest: &mut Block, string: &[u8], lengths: Option<u128>) {
        if let Some(multipliers) = self.multipliers {
            return multipliers.run(Absorption { powers: &self.powers, digest, string, lengths });
        }
        self.absorb_portably(digest, string, lengths);
    }

    /// The `ghash` crate moves its key about, so its frames are wiped.
    #[inline(never)]
    fn absorb_portably(&self, digest: &mut Block, string: &[u8], lengths: Option<u128>) {
        scrubbed(|| {
            let lengths = lengths.map(u128::to_be_bytes);
            for string in [string, lengths.as_slice().as_flattened()] {
                if short_products::ARE_NEEDED {
                    short_products::absorb(&self.key, digest, string);
                } else if !string.is_empty() {
                    // The crate always starts from zero, so the digest enters with the first block.
                    xor_short(digest, string);
                    let mut hash = GHash::new((&self.key).into());
                    hash.update_padded(digest);
                    hash.update_padded(string.get(BLOCK..).unwrap_or_default());
                    *digest = hash.finalize().into();
                }
            }
        });
    }
}

/// The last block of a hash: the lengths of its two strings in bits.
#[inline]
pub(super) fn lengths(first: &[u8], second: &[u8]) -> u128 {
    (8 * first.len() as u128) << 64 | (8 * second.len() as u128)
}
