//! Rijndael for study.

use super::kernels::tables;
use super::masked::table;
use super::spec::{KEY_LENGTHS, round_count};
use super::types::Table;
use crate::Error;
use crate::direction::Direction;
use crate::low::memory::without_copies;
use crate::masking::{Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::words::Block;

/// Rijndael with 16-byte blocks and fewer rounds. **Not for protecting data.**
///
/// The last round has no MixColumns, whatever the count, and the round keys are the first ones
/// of the full schedule. The full count is 10 for a 16-byte key, and one more for every 4 bytes.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat::ReducedRijndael};
///
/// // One round, having no MixColumns, changes one byte for one byte.
/// let mut blocks = [[0; 16]; 2];
/// blocks[1][0] = 1;
/// ReducedRijndael::with_key(&[7; 16], 1)?.encrypt_batch(&mut blocks);
/// assert_eq!(blocks[0][1..], blocks[1][1..]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct ReducedRijndael(Table<16>);

unmasked!(ReducedRijndael, name = "reduced Rijndael", group = Few);

impl ReducedRijndael {
    /// Expands a key for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the key has 16, 20, 24, 28 or 32 bytes, and [`Error::Rounds`]
    /// unless `rounds` is from 1 to the full count for that key.
    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        KEY_LENGTHS.check_rounds(rounds, round_count::<16>(key.len()))?;
        without_copies(inlined!(|| Ok(Self(Table(tables::expand(key, rounds))))))
    }
}

impl Variant for ReducedRijndael {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        self.0.crypt::<D>(block);
    }
}

/// Messerges' masked Rijndael, to reproduce his figures. **It does not protect a key.**
///
/// It needs the feature `hazmat`.
///
/// It has two shares and 16-byte blocks, and recomputes the S-box in RAM under fresh masks for every
/// block. Filling that table gives its masks away in one power trace, and a cache shows whether two
/// look-ups are close. For protection, use [`Hardened`](super::Hardened) or [`Masked<3>`](super::Masked).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Rijndael, rijndael};
///
/// let mut block = [1; 16];
/// rijndael::MaskedTable::with_key(&[7; 16], MaskRng::from_os()?)?.encrypt(&mut block);
/// Rijndael::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct MaskedTable<R = MaskRng>(Keyed<table::RoundKeys, R>);

masked! {
    MaskedTable,
    consts = [],
    block = 16,
    shares = 2,
    scheme = table::RoundKeys,
    batches = crypt,
    name = "Rijndael",
    group = One,
}
