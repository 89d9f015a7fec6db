//! Modes of operation that keep a cipher's widest kernel busy, whatever the length of a message.
//!
//! `Gcm` encrypts and authenticates, [`Ctr`] is a seekable stream cipher, and [`Xts`] encrypts
//! disk sectors. They are here because the `aes-gcm` and `ctr` crates hand a cipher the end of a
//! message one block at a time, and `xts-mode` all of it. For CBC, CFB, OFB, CMAC and EAX, use
//! RustCrypto's crates with this crate's types.
//!
//! **`Ctr` and `Xts` do not authenticate:** a changed ciphertext decrypts without an error.
//!
//! **These three are not masked.** Over a masked cipher the key stays in shares, but keystream,
//! tweaks, the hash key and data are plain values. The modes in [`masked`] stay on shares.

mod counter;
mod ctr;
#[cfg(feature = "cipher")]
mod ctr_traits;
mod fused;
#[cfg(all(
    feature = "gcm",
    any(
        polyval_backend = "soft",
        not(any(target_arch = "x86", target_arch = "x86_64")),
        not(any(target_os = "none", target_os = "uefi"))
    )
))]
mod gcm;
pub mod masked;
mod scratch;
mod tweak;
mod xor;
mod xts;
mod xts_key;

pub use ctr::Ctr;
#[cfg(all(
    feature = "gcm",
    any(
        polyval_backend = "soft",
        not(any(target_arch = "x86", target_arch = "x86_64")),
        not(any(target_os = "none", target_os = "uefi"))
    )
))]
pub use gcm::Gcm;
pub use xts::Xts;
