//! Twofish for study.

use core::array;

use super::Table;
use super::masked::Schedule;
use super::masked::table::Tables;
use super::spec::{KEY_LENGTHS, ROUNDS};
use crate::Error;
use crate::direction::Direction;
use crate::low::memory::without_copies;
use crate::masking::{Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::words::Block;

/// Twofish with 1 to 16 rounds. **Not for protecting data.**
///
/// It runs the cipher's first rounds with their usual subkeys. As in the full cipher, the last
/// round's swap is undone, and the input and the output are whitened with subkeys 0 to 7.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat::ReducedTwofish};
///
/// // One round leaves the first half of the block unchanged but for its whitening.
/// let cipher = ReducedTwofish::with_key(&[7; 16], 1)?;
/// let mut blocks = [[0; 16], [1; 16]];
/// cipher.encrypt_batch(&mut blocks);
/// assert_eq!(blocks[0][0] ^ blocks[1][0], 1);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct ReducedTwofish {
    table: Table,
    rounds: usize,
}

unmasked!(ReducedTwofish, name = "reduced Twofish", group = Few);

impl ReducedTwofish {
    /// Expands a key of 1 to 32 bytes for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::Rounds`] unless `rounds` is 1 to 16, and [`Error::KeyLength`] for another length.
    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check_rounds(rounds, ROUNDS)?;
        KEY_LENGTHS.check(key)?;
        without_copies(inlined!(|| Ok(Self { table: Table::expand(key), rounds })))
    }
}

impl Variant for ReducedTwofish {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        self.table.0.run::<D, 1>(array::from_mut(block), self.rounds);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        self.table.0.run_batch::<D>(blocks, self.rounds);
    }
}

/// Messerges' masked Twofish, to reproduce his figures. **It does not protect a key.**
///
/// It needs the feature `hazmat`.
///
/// It has two shares. For every block, and for the key schedule, it copies `q0` and `q1` to 512 bytes
/// of stack under fresh masks. Filling those tables gives their masks away in one power trace, and a
/// cache shows whether two look-ups are close. For protection, use [`Masked<3>`](super::Masked).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Twofish, twofish};
///
/// let mut block = [1; 16];
/// twofish::MaskedTable::with_key(&[7; 16], MaskRng::from_os()?)?.encrypt(&mut block);
/// Twofish::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct MaskedTable<R = MaskRng>(Keyed<Schedule<Tables>, R>);

masked! {
    MaskedTable,
    consts = [],
    block = 16,
    shares = 2,
    scheme = Schedule<Tables>,
    batches = crypt,
    name = "Twofish",
    group = One,
}
