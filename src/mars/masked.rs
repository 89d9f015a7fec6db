//! Masking of any order, with look-ups at fixed addresses.

use rand_core::CryptoRng;

use super::sbox::DIAGONALS;
use super::shared::{MaskedSbox, SharedKeys};
use crate::masking::lookup::look_up;
use crate::masking::{Boolean, Keyed, MaskRng, masked_api};

/// MARS on `SHARES` shares, key schedule and key fixing included, in constant time.
///
/// Each look-up reads the whole S-box once for every share, which is most of the cost. On a core
/// with no cache, [`MaskedTable`](super::MaskedTable) gives first-order masking for far less. See
/// [`masking`](crate::masking) for what masking resists.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Mars, mars};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// mars::Masked::<3>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Mars::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(Keyed<SharedKeys<FixedAddresses, SHARES>, R>);

masked_api!(Masked<SHARES>, block = 16, shares = SHARES);

struct FixedAddresses;

impl<const SHARES: usize> MaskedSbox<SHARES> for FixedAddresses {
    #[inline(always)]
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R)) {
        f(&Self, rng);
    }

    #[inline(always)]
    fn entry<R: CryptoRng>(&self, index: Boolean<SHARES>, rng: &mut R) -> Boolean<SHARES> {
        look_up(DIAGONALS.whole(), index, rng)
    }

    #[inline(always)]
    fn half_entry<R: CryptoRng>(
        &self,
        half: usize,
        index: Boolean<SHARES>,
        rng: &mut R,
    ) -> Boolean<SHARES> {
        look_up(DIAGONALS.half(half), index, rng)
    }
}
