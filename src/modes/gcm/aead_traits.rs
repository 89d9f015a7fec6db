//! RustCrypto's AEAD traits for [`Gcm`].

use aead::common::InvalidLength;
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};

use super::Gcm;
use crate::BlockCipher;
use crate::low::memory::without_copies_of;

impl<C: KeySizeUser> KeySizeUser for Gcm<C> {
    type KeySize = C::KeySize;
}

/// The inherent [`Gcm::new`] hides this one, so write `KeyInit::new(&key)`.
impl<C: BlockCipher + KeyInit> KeyInit for Gcm<C> {
    fn new(key: &Key<Self>) -> Self {
        Gcm::new(C::new(key))
    }

    /// The provided method would leave a copy of the mode on the stack.
    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        let key = key.try_into().map_err(|_| InvalidLength)?;
        without_copies_of::<[Self; 2], _>(inlined!(|| Ok(KeyInit::new(key))))
    }
}

impl<C> AeadCore for Gcm<C> {
    type NonceSize = U12;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

/// After an error the output buffer holds the input.
impl<C: BlockCipher> AeadInOut for Gcm<C> {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        aad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        let tag = self.seal(nonce, aad, buffer.into_out_with_copied_in());
        tag.map(Into::into).map_err(|_| aead::Error)
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        aad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        self.open(nonce, aad, buffer.into_out_with_copied_in(), tag).map_err(|_| aead::Error)
    }
}
