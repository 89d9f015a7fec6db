//! Serpent, by Anderson, Biham and Knudsen: 32 rounds, and keys of 1 to 32 bytes.
//!
//! Serpent was designed to run as Boolean circuits on words, so no type here indexes memory by a
//! secret. [`Serpent`] is the fastest, [`Compact`] the smallest, and [`Masked`] also resists power
//! analysis.
//!
//! Keys and blocks are in the byte order of NESSIE, libgcrypt, Botan and Crypto++. The AES
//! submission's test files print both in reverse. A key under 32 bytes is padded as the
//! specification says, with the byte 1 and then zeros.
//!
//! ```
//! use aes_finalists::{BlockCipher, Serpent};
//!
//! let bytes: [u8; 16] = core::array::from_fn(|i| i as u8);
//! let mut block = bytes;
//! Serpent::with_key(&bytes)?.encrypt(&mut block);
//! assert_eq!(u128::from_be_bytes(block), 0x4c7d8a32_8072a22c_823e4a1f_3acda16d);
//! # Ok::<(), aes_finalists::Error>(())
//! ```

mod bitsliced;
mod compact;
mod default;
mod frugal;
mod key_schedule;
mod lanes;
mod masked;
#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
mod rounds;
mod sboxes;
mod single;
mod split;
mod table;
mod ternary;

pub use bitsliced::Bitsliced;
pub use compact::Compact;
pub use default::Serpent;
pub use masked::Masked;
pub use table::Table;

use crate::key::KeyLengths;

const KEY_LENGTHS: KeyLengths = KeyLengths { cipher: "Serpent", min: 1, max: 32, step: 1 };

const ROUNDS: usize = 32;

/// The values of the `INVERSE` parameter, which picks a direction at compile time.
const ENCRYPT: bool = false;
const DECRYPT: bool = true;
