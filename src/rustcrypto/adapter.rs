//! RustCrypto's traits for ciphers that this crate did not declare.

use zeroize::ZeroizeOnDrop;

use super::block_traits;
use crate::BlockCipher;
use crate::block_cipher::forward;

/// Gives RustCrypto's block cipher traits to any [`BlockCipher`] with 16-byte blocks, such as an
/// enum of your own, a `Box` or an `Arc`. Where a mode takes several blocks at once, they reach
/// the cipher as a batch. It needs the feature `cipher`.
///
/// ```
/// use aes_finalists::{Adapter, BlockCipher, Twofish};
/// use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, block_padding::Pkcs7};
///
/// fn round_trip(cipher: impl BlockCipher, message: &[u8]) -> Vec<u8> {
///     let iv = [1; 16].into();
///     let encryptor = cbc::Encryptor::inner_iv_init(Adapter(&cipher), &iv);
///     let sealed = encryptor.encrypt_padded_vec::<Pkcs7>(message);
///     let decryptor = cbc::Decryptor::inner_iv_init(Adapter(cipher), &iv);
///     decryptor.decrypt_padded_vec::<Pkcs7>(&sealed).unwrap()
/// }
///
/// assert_eq!(round_trip(Twofish::with_key(&[7; 32])?, b"a message"), b"a message");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Adapter<C>(pub C);

forward!([C: BlockCipher] Adapter<C>, 16, |self| &self.0);
block_traits!([C: BlockCipher] Adapter<C>, 16, "BlockCipher", BytePlanes);

impl<C: ZeroizeOnDrop> ZeroizeOnDrop for Adapter<C> {}
