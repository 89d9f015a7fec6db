//! What the standard says of lengths, nonces and tags.

use subtle::ConstantTimeEq;

use super::BLOCK;
use super::hash_key::HashKey;
use crate::Error;
use crate::low::compiler::in_one_piece;
use crate::low::memory::Secret;
use crate::modes::xor::xor_short;
use crate::words::Block;

const MODE: &str = "GCM";
const MIN_TAG_LEN: usize = 12;

/// Past this, the counter would come round to the block that masks the tag.
const MAX_MESSAGE_LEN: u64 = (1 << 36) - 32;

/// For nonces and associated data, whose length in bits must fit in 64.
const MAX_HASHED_LEN: u64 = u64::MAX / 8;

#[inline]
pub(super) fn check_lengths(nonce: usize, aad: usize, message: usize) -> Result<(), Error> {
    if !(1..=MAX_HASHED_LEN).contains(&(nonce as u64)) {
        return Err(Error::NonceLength { mode: MODE, given: nonce, min: 1, max: MAX_HASHED_LEN });
    }
    for (given, max) in [(message, MAX_MESSAGE_LEN), (aad, MAX_HASHED_LEN)] {
        if given as u64 > max {
            return Err(Error::MessageLength { mode: MODE, given, max });
        }
    }
    Ok(())
}

#[inline]
pub(super) fn check_tag_length(given: usize) -> Result<(), Error> {
    if !(MIN_TAG_LEN..=BLOCK).contains(&given) {
        return Err(Error::TagLength { mode: MODE, given, min: MIN_TAG_LEN, max: BLOCK, step: 1 });
    }
    Ok(())
}

/// The standard's `J0`, whose encryption masks the tag. Unless the nonce has 12 bytes, it depends
/// on the hash key.
#[inline]
pub(super) fn first_counter(key: &HashKey, nonce: &[u8]) -> Secret<Block> {
    if nonce.len() != 12 {
        return key.hash(&[], nonce);
    }
    let mut counter = 1u128.to_be_bytes();
    counter[..12].copy_from_slice(nonce);
    Secret::new(in_one_piece(counter))
}

/// Whether `tag` is the start of `digest` under `mask`. It spends the digest.
pub(super) fn authenticate(digest: &mut Block, mask: &Block, tag: &[u8]) -> Result<(), Error> {
    xor_short(digest, mask);
    xor_short(digest, tag);
    let difference = digest[..tag.len()].iter().fold(0, |all, byte| all | byte);
    if difference.ct_eq(&0).into() { Ok(()) } else { Err(Error::Authentication) }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    /// No test can hold messages of this size.
    #[test]
    fn lengths_end_where_the_standard_says() {
        let (message, hashed) = (((1 << 39) - 256) / 8, (1 << 61) - 1);
        assert_eq!(check_lengths(hashed, hashed, message), Ok(()));
        assert!(matches!(check_lengths(hashed + 1, 0, 0), Err(Error::NonceLength { .. })));
        assert!(matches!(check_lengths(12, hashed + 1, 0), Err(Error::MessageLength { .. })));
        assert!(matches!(check_lengths(12, 0, message + 1), Err(Error::MessageLength { .. })));
    }
}
