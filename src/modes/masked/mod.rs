//! Key wrapping, key derivation, CMAC and CCM that stay on shares.
//!
//! An ordinary mode over a masked cipher unmasks every block that the cipher returns. A derived
//! key, CMAC's subkeys, or the right tag of a forged message is then a plain value in a register,
//! and power analysis can read it there. These modes unmask only what they release: ciphertext,
//! authenticated plaintext, a tag or a wrapped key that you asked for, and the one bit that says
//! whether a check passed.
//!
//! They take a reference to any [`MaskedCipher`](crate::masking::MaskedCipher), draw their masks
//! from its generator, and resist what that type resists. Messages, nonces and labels come and go
//! as plain bytes, so they are not protected. Secrets come and go as a
//! [`MaskedKey`](crate::masking::MaskedKey). The example `protocols` builds the keys of SCP03,
//! Bluetooth, LoRaWAN and AUTOSAR's SHE from these parts.
//!
//! ```
//! use aes_finalists::masking::{MaskRng, MaskedKey};
//! use aes_finalists::modes::masked::{Ccm, derive_key};
//! use aes_finalists::rijndael::Hardened;
//!
//! # let (left, right, nonce) = ([3; 32], [4; 32], [5; 12]);
//! let device_key = MaskedKey::from_shares([&left, &right])?;
//! let device = Hardened::with_masked_key(&device_key, MaskRng::from_os()?)?;
//! let link_key = derive_key(&device, b"telemetry", b"session 7", 16)?;
//! let link = Hardened::with_masked_key(&link_key, MaskRng::from_os()?)?;
//!
//! let (mut bytes, mut tag) = (*b"21.5 degrees", [0; 16]);
//! Ccm::new(&link).seal(&nonce, b"header", &mut bytes, &mut tag)?;
//! Ccm::new(&link).open(&nonce, b"header", &mut bytes, &tag)?;
//! assert_eq!(&bytes, b"21.5 degrees");
//! # Ok::<(), aes_finalists::Error>(())
//! ```

mod blocks;
mod bytes;
mod ccm;
mod chain;
mod cmac;
mod derive;
mod key_wrap;

pub use blocks::{decrypt_key, encrypt_key};
pub use ccm::Ccm;
pub use cmac::Cmac;
pub use derive::derive_key;
pub use key_wrap::{unwrap_key, unwrap_key_padded, wrap_key, wrap_key_padded};
