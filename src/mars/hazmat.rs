//! MARS for study. `crate::hazmat` exports these types.

use super::Table;
use super::spec::{CORE_ROUNDS, KEY_LENGTHS};
use super::types::ENGINE;
use crate::Error;
use crate::direction::Direction;
use crate::engine::Block;
use crate::shell::{Variant, shell};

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

shell!(ReducedMars, name = "reduced MARS", group = Few);

impl ReducedMars {
    /// Expands a key of 16 to 56 bytes, in steps of four, for `rounds` keyed rounds.
    ///
    /// # Errors
    ///
    /// [`Error::Rounds`] unless `rounds` is 1 to 16, and [`Error::KeyLength`] for another length.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check_rounds(rounds, CORE_ROUNDS)?;
        Ok(Self { table: Table::with_key(key)?, rounds })
    }
}

impl Variant for ReducedMars {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        ENGINE.crypt_reduced(&self.table.keys, self.rounds, D::ANY, block);
    }
}
