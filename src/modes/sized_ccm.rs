//! RustCrypto's AEAD traits for the masked [`Ccm`].

use core::fmt;
use core::marker::PhantomData;

use aead::array::ArraySize;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Nonce, Tag, TagPosition};

use super::masked::Ccm;
use crate::masking::MaskedCipher;

/// A masked [`Ccm`] whose tags and nonces have fixed sizes, as RustCrypto's `AeadInOut` asks.
/// [`Ccm::sized`] makes one. Both need the feature `aead`.
///
/// After an error the output buffer holds the input.
pub struct SizedCcm<'c, C, const SHARES: usize, TagSize, NonceSize> {
    ccm: Ccm<'c, C, SHARES>,
    sizes: PhantomData<(TagSize, NonceSize)>,
}

impl<'c, C: MaskedCipher<SHARES>, const SHARES: usize> Ccm<'c, C, SHARES> {
    /// Fixes the sizes of the tag and of the nonce, which gives RustCrypto's `AeadInOut`. A size
    /// that CCM does not define fails the build.
    ///
    /// ```
    /// use aes_finalists::aead::consts::{U12, U16};
    /// use aes_finalists::aead::AeadInOut;
    /// use aes_finalists::{masking::MaskRng, modes::masked::Ccm, serpent};
    ///
    /// let cipher = serpent::Masked::<3>::with_key(&[7; 16], MaskRng::from_os()?)?;
    /// let ccm = Ccm::new(&cipher).sized::<U16, U12>();
    ///
    /// let (nonce, mut message) = ([1; 12].into(), b"open the valve".to_vec());
    /// ccm.encrypt_in_place(&nonce, b"header", &mut message)?;
    /// ccm.decrypt_in_place(&nonce, b"header", &mut message)?;
    /// assert_eq!(message, b"open the valve");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sized<TagSize: ArraySize, NonceSize: ArraySize>(
        self,
    ) -> SizedCcm<'c, C, SHARES, TagSize, NonceSize> {
        const {
            let (tag, nonce) = (TagSize::USIZE, NonceSize::USIZE);
            assert!(
                matches!(tag, 4 | 6 | 8 | 10 | 12 | 14 | 16),
                "CCM's tags have 4, 6, ... 16 bytes"
            );
            assert!(matches!(nonce, 7..=13), "CCM's nonces have 7 to 13 bytes");
        }
        SizedCcm { ccm: self, sizes: PhantomData }
    }
}

impl<C, const SHARES: usize, TagSize: ArraySize, NonceSize: ArraySize> AeadCore
    for SizedCcm<'_, C, SHARES, TagSize, NonceSize>
{
    type NonceSize = NonceSize;
    type TagSize = TagSize;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<C: MaskedCipher<SHARES>, const SHARES: usize, TagSize: ArraySize, NonceSize: ArraySize>
    AeadInOut for SizedCcm<'_, C, SHARES, TagSize, NonceSize>
{
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        aad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        let mut tag = Tag::<Self>::default();
        let outcome = self.ccm.seal(nonce, aad, buffer.into_out_with_copied_in(), &mut tag);
        outcome.map(|()| tag).map_err(|_| aead::Error)
    }

    /// Inlined, so that the caller tests the result of `open` itself, and no second decision stands
    /// between the two for a fault to turn.
    #[inline(always)]
    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        aad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        self.ccm.open(nonce, aad, buffer.into_out_with_copied_in(), tag).map_err(|_| aead::Error)
    }
}

impl<C, const SHARES: usize, TagSize, NonceSize> fmt::Debug
    for SizedCcm<'_, C, SHARES, TagSize, NonceSize>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SizedCcm").finish_non_exhaustive()
    }
}
