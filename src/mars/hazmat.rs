//! MARS for study and for old data.

use super::key_schedule_1998::{self, FirstRound};
use super::masked::SharedKeys;
use super::spec::{CORE_ROUNDS, KEY_LENGTHS};
use super::types::ENGINE;
use super::{Mars, Table};
use crate::Error;
use crate::direction::Direction;
use crate::low::memory::{MaskedCopy, without_copies};
use crate::masking::{Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::words::Block;

/// MARS with the key schedule of 1998, which IBM replaced a year later. **Only for data that
/// other software wrote with it**, such as Delphi's DCPcrypt.
///
/// The rounds are the same, so the result is a [`Mars`]. Like its own key schedule, this one runs
/// in constant time. Keys have 16 to 156 bytes, in steps of four.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat};
///
/// let key = 0xb3e93c5b_74063193_9cebc6d4_2e50070b_u128.to_be_bytes();
/// let mut block = 0x0f627d58_033a2f41_0813af7a_1a61e0e5_u128.to_be_bytes();
/// hazmat::mars_1998(&key)?.decrypt(&mut block);
/// assert_eq!(block, 0xb17c355a_f74f0d6b_d296080f_4a07d2f8_u128.to_be_bytes());
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::KeyLength`] for a key of another length.
#[cfg_attr(aes_finalists_on_demand, inline)]
pub fn mars_1998(key: &[u8]) -> Result<Mars, Error> {
    key_schedule_1998::KEY_LENGTHS.check(key)?;
    without_copies(inlined!(|| Ok(Mars::expand_with::<FirstRound>(key))))
}

/// MARS with 1 to 16 keyed core rounds. **Not for protecting data.**
///
/// The whitening, the key schedule and both layers of eight unkeyed mixing rounds stay whole.
/// Round `i` uses subkeys `2i + 4` and `2i + 5`. The first half of the rounds, rounded up, run in
/// forward mode and the rest in backward mode, so 16 rounds are the real cipher.
///
/// ```
/// use aes_finalists::{BlockCipher, Mars, hazmat::ReducedMars};
///
/// let (mut block, mut expected) = ([0; 16], [0; 16]);
/// ReducedMars::with_key(&[7; 16], 16)?.encrypt(&mut block);
/// Mars::with_key(&[7; 16])?.encrypt(&mut expected);
/// assert_eq!(block, expected);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct ReducedMars {
    table: Table,
    rounds: usize,
}

unmasked!(ReducedMars, name = "reduced MARS", group = Few);

impl ReducedMars {
    /// Expands a key of 16 to 56 bytes, in steps of four, for `rounds` keyed rounds.
    ///
    /// # Errors
    ///
    /// [`Error::Rounds`] unless `rounds` is 1 to 16, and [`Error::KeyLength`] for another length.
    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check_rounds(rounds, CORE_ROUNDS)?;
        KEY_LENGTHS.check(key)?;
        without_copies(inlined!(|| Ok(Self { table: Table::expand(key), rounds })))
    }
}

impl Variant for ReducedMars {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        ENGINE.crypt_reduced(&self.table.keys, self.rounds, D::ANY, block);
    }
}

/// Messerges' masked MARS, to reproduce his figures. **It does not protect a key.**
///
/// It needs the feature `hazmat`.
///
/// It has two shares. For every block, and for the key schedule, it copies the S-box to 2 KiB of
/// stack under fresh masks. Filling that table gives its masks away in one power trace, and a cache
/// shows whether two look-ups are close. For protection, use [`Masked<3>`](super::Masked).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Mars, mars};
///
/// let mut block = [1; 16];
/// mars::MaskedTable::with_key(&[7; 16], MaskRng::from_os()?)?.encrypt(&mut block);
/// Mars::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct MaskedTable<R = MaskRng>(Keyed<SharedKeys<MaskedCopy>, R>);

masked! {
    MaskedTable,
    consts = [],
    block = 16,
    shares = 2,
    scheme = SharedKeys<MaskedCopy>,
    batches = crypt,
    name = "MARS",
    group = One,
}
