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

#[cfg(feature = "hazmat")]
pub(crate) mod hazmat;
mod kernels;
mod key_schedule;
#[cfg(aes_finalists_lab)]
pub mod lab;
mod masked;
#[cfg(test)]
mod reference;
mod rounds;
mod sbox;
mod spec;
mod types;

pub use types::{Bitsliced, Compact, Hardened, Masked, Serpent, Table};
