//! Serpent for study. `crate::hazmat` exports these types.

use super::kernels::one_block;
use super::key_schedule::{self, RoundKeys};
use super::spec::{KEY_LENGTHS, ROUNDS};
use crate::Error;
use crate::direction::Direction;
use crate::low::memory::{Secret, without_copies};
use crate::shell::{Variant, unmasked};
use crate::words::Block;

/// The first 1 to 32 rounds of Serpent. **Not for protecting data.**
///
/// With `r` rounds it uses round keys 0 to `r` of the usual schedule. The last round ends as
/// Serpent's own does: round key `r` takes the place of the linear transformation.
///
/// ```
/// use aes_finalists::hazmat::ReducedSerpent;
/// use aes_finalists::{BlockCipher, Serpent};
///
/// let mut block = [0; 16];
/// ReducedSerpent::with_key(&[7; 16], 32)?.encrypt(&mut block);
/// Serpent::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [0; 16]);
/// assert!(ReducedSerpent::with_key(&[7; 16], 33).is_err());
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct ReducedSerpent {
    keys: Secret<RoundKeys>,
    rounds: usize,
}

unmasked!(ReducedSerpent, name = "reduced Serpent", group = Few);

impl ReducedSerpent {
    /// Expands a key of 1 to 32 bytes for 1 to 32 rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] or [`Error::Rounds`] if either is out of range.
    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        KEY_LENGTHS.check_rounds(rounds, ROUNDS)?;
        without_copies(inlined!(|| Ok(Self { keys: key_schedule::expand(key, rounds), rounds })))
    }
}

impl Variant for ReducedSerpent {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::run_rounds::<D>(&self.keys, self.rounds, block);
    }
}
