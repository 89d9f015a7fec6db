//! Messerges' method: two shares, and an S-box that is recomputed in RAM under fresh masks.

use rand_core::CryptoRng;

use super::sbox::SBOX;
use super::shared::{MaskedSbox, SharedKeys};
use crate::engine::generate;
use crate::masking::{Boolean, Keyed, MaskRng, Share, masked_api};

/// MARS on two shares with a masked copy of the S-box. **Its addresses vary, so it is only for
/// cores with no cache.**
///
/// It fills 2 KiB of stack with the S-box under fresh masks for every block, and once for the key
/// schedule, which is masked too. Each single value and address is independent of the secrets.
/// Two that follow each other on a bus are not, and filling the table handles the index mask 512
/// times, which one trace may give away. [`Masked`](super::Masked) has neither weakness of the
/// table, and takes more shares.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Mars, mars};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// mars::MaskedTable::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Mars::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct MaskedTable<R = MaskRng>(Keyed<SharedKeys<Recomputed, 2>, R>);

masked_api! { MaskedTable<>, block = 16, shares = 2 }

/// Entry `i` is `S[i ^ index_mask] ^ entry_mask`. Nothing here depends on the key or the data.
struct Recomputed {
    entries: [[u32; 4]; 128],
    /// A whole random word, so that it also hides the bits above an index.
    index_mask: u32,
    entry_mask: u32,
}

impl MaskedSbox<2> for Recomputed {
    #[inline(always)]
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R)) {
        let (index_mask, entry_mask) = (rng.next_u32(), rng.next_u32());
        // In rows, the masked offsets of the columns stay in registers.
        let (rows, _) = SBOX.0.as_chunks::<4>();
        let (row_mask, column_mask) = (index_mask as usize / 4 % 128, index_mask as usize % 4);
        let entries = generate(
            #[inline(always)]
            |row| generate(|column| rows[row ^ row_mask][column ^ column_mask] ^ entry_mask),
        );
        f(&Self { entries, index_mask, entry_mask }, rng);
    }

    #[inline(always)]
    fn entry<R: CryptoRng>(&self, Boolean([x0, x1]): Boolean<2>, rng: &mut R) -> Boolean<2> {
        let index = x0.xor(self.index_mask).xor(x1);
        let entry = self.entries.as_flattened()[index as usize % 512];
        Boolean([entry, self.entry_mask]).refresh(rng)
    }

    #[inline(always)]
    fn half_entry<R: CryptoRng>(&self, half: usize, index: Boolean<2>, rng: &mut R) -> Boolean<2> {
        self.entry((index & 0xff) ^ (256 * half as u32), rng)
    }
}

