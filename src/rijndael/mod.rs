//! Rijndael, by Joan Daemen and Vincent Rijmen. With a 16-byte block and a key of 16, 24 or
//! 32 bytes, it is AES.
//!
//! Keys have 16, 20, 24, 28 or 32 bytes, and are never padded. [`Compact`] takes only AES's three
//! lengths. The types here have 16-byte blocks; [`wide`] has the other sizes.
//!
//! ```
//! use aes_finalists::{BlockCipher, rijndael};
//!
//! // The example of FIPS 197, appendix C.1.
//! let key: [u8; 16] = core::array::from_fn(|i| i as u8);
//! let mut block = 0x00112233_44556677_8899aabb_ccddeeff_u128.to_be_bytes();
//! rijndael::Rijndael::with_key(&key)?.encrypt(&mut block);
//! assert_eq!(block, 0x69c4e0d8_6a7b0430_d8cdb780_70b4c55a_u128.to_be_bytes());
//! # Ok::<(), aes_finalists::Error>(())
//! ```

#[cfg(feature = "hazmat")]
pub(crate) mod hazmat;
mod kernels;
mod key_schedule;
mod masked;
#[cfg(test)]
mod reference;
mod sbox;
mod spec;
mod types;

#[cfg(feature = "hazmat")]
pub use hazmat::MaskedTable;
pub use types::{Compact, Hardened};

use crate::masking::MaskRng;

/// Rijndael with blocks of `BLOCK` bytes: 16, 20, 24, 28 or 32.
///
/// What mcrypt and .NET call "Rijndael-256" has `BLOCK = 32`, and is not AES-256.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let cipher = wide::Rijndael::<32>::with_key(&[7; 16])?;
/// let mut block = [0; 32];
/// cipher.encrypt(&mut block);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// Any other block size fails to compile:
///
/// ```compile_fail,E0080
/// let cipher = aes_finalists::rijndael::wide::Rijndael::<18>::with_key(&[7; 16]);
/// ```
pub mod wide {
    pub use super::types::{Bitsliced, Masked, Rijndael, Table};
}

/// AES in constant time: [`wide::Rijndael`] with 16-byte blocks.
///
/// ```
/// use aes_finalists::{BlockCipher, Rijndael};
///
/// let aes_256 = Rijndael::with_key(&[7; 32])?;
/// aes_256.encrypt_batch(&mut [[0; 16]; 100]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub type Rijndael = wide::Rijndael<16>;

/// AES with tables, **which leak the key through caches**: [`wide::Table`] with 16-byte blocks.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael};
///
/// rijndael::Table::with_key(&[7; 16])?.encrypt(&mut [0; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub type Table = wide::Table<16>;

/// AES from Boolean gates: [`wide::Bitsliced`] with 16-byte blocks.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael};
///
/// rijndael::Bitsliced::with_key(&[7; 16])?.encrypt_batch(&mut [[0; 16]; 32]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub type Bitsliced = wide::Bitsliced<16>;

/// AES on `SHARES` shares: [`wide::Masked`] with 16-byte blocks.
///
/// ```
/// use aes_finalists::{masking::MaskRng, rijndael};
///
/// let key_shares: [&[u8]; 2] = [&[3; 16], &[4; 16]];
/// let cipher = rijndael::Masked::with_key_shares(key_shares, MaskRng::from_os()?)?;
/// let mut block_shares = [[5; 16], [6; 16]];
/// cipher.encrypt_shares(&mut block_shares);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub type Masked<const SHARES: usize, R = MaskRng> = wide::Masked<16, SHARES, R>;
