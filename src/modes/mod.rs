//! Two modes of operation that keep a cipher's widest kernel busy.
//!
//! [`Ctr`] is a seekable stream cipher, and [`Xts`] encrypts disk sectors. They are here because
//! the `ctr` crate hands a cipher the end of a message one block at a time, and `xts-mode` all
//! of it. For CBC, CFB, OFB, CMAC, GCM and EAX, use RustCrypto's crates with this crate's types.
//!
//! **Neither mode authenticates:** a changed ciphertext decrypts without an error.
//!
//! **Neither mode is masked.** Over a masked cipher the key stays in shares, but keystream,
//! tweaks and data are plain values.

mod counter;
mod ctr;
#[cfg(feature = "cipher")]
mod ctr_traits;
mod scratch;
mod tweak;
mod width;
mod xor;
mod xts;
mod xts_key;

pub use ctr::Ctr;
pub use xts::Xts;
