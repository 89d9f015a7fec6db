//! Rijndael, by Joan Daemen and Vincent Rijmen. With a 16-byte block and a key of 16, 24 or
//! 32 bytes, it is AES.
//!
//! Keys have 16, 20, 24, 28 or 32 bytes, and are never padded. The types here have 16-byte
//! blocks; [`wide`] has the other sizes.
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

mod bitsliced;
mod circuit;
mod columns;
mod compact;
mod default;
mod fixsliced;
mod hardware;
mod hardware_keys;
mod key_schedule;
mod masked;
mod masked_table;
mod plane;
#[cfg(feature = "hazmat")]
pub(crate) mod reduced;
mod shuffles;
mod table;
mod vector;

use crate::key::KeyLengths;
use crate::masking::MaskRng;

pub use compact::Compact;
pub use masked_table::MaskedTable;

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
    pub use super::bitsliced::Bitsliced;
    pub use super::default::Rijndael;
    pub use super::masked::Masked;
    pub use super::table::Table;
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

const KEY_LENGTHS: KeyLengths = KeyLengths { cipher: "Rijndael", min: 16, max: 32, step: 4 };

/// The most round keys that any block and key size needs.
const MAX_ROUND_KEYS: usize = 15;

/// A stored round count, with a bound that the compiler can see. Checks of the round keys' indices
/// would otherwise link the formatting of panics, which takes 2 KiB of a firmware.
#[inline(always)]
fn bounded(rounds: usize) -> usize {
    rounds.min(MAX_ROUND_KEYS - 1)
}

/// Directions, as values of the parameter `DECRYPT`.
const FORWARD: bool = false;
const INVERSE: bool = true;

/// The number of rounds. Every constructor calls this, so it also vets the block size.
#[inline(always)]
fn round_count<const BLOCK: usize>(key_len: usize) -> usize {
    const {
        assert!(
            matches!(BLOCK, 16 | 20 | 24 | 28 | 32),
            "Rijndael's block has 16, 20, 24, 28 or 32 bytes"
        );
    }
    BLOCK.max(key_len) / 4 + 6
}

/// How many places ShiftRows, or its inverse, rotates `row` to the left.
#[inline(always)]
const fn row_shift<const DECRYPT: bool>(columns: usize, row: usize) -> usize {
    let shift = match (columns, row) {
        (7, 3) | (8, 2 | 3) => row + 1,
        _ => row,
    };
    if DECRYPT { (columns - shift) % columns } else { shift }
}
