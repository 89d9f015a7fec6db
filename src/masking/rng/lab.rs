//! Counting the masks that a cipher takes, with no second generator to compile it for.

use crate::masking::{MaskRng, MaskedCipher};

/// The bytes that the cipher's generator has given since it was seeded.
pub fn bytes_drawn<const SHARES: usize>(
    cipher: &impl MaskedCipher<SHARES, Generator = MaskRng>,
) -> usize {
    cipher.rng().0.words_given() * size_of::<u32>()
}
