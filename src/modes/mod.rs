//! Modes of operation that keep a cipher's widest kernel busy, whatever the length of a message.
//!
//! `Gcm` encrypts and authenticates, [`Ctr`] is a seekable stream cipher, [`Xts`] encrypts disk
//! sectors, and [`Cbc`] serves older formats. They are here because the `aes-gcm`, `ctr` and `cbc`
//! crates hand a cipher the end of a message one block at a time, and `xts-mode` all of it. For
//! CFB, OFB, CMAC and EAX, use RustCrypto's crates with this crate's types.
//!
//! **Only `Gcm` authenticates:** in the others, a changed ciphertext decrypts without an error.
//!
//! **These four are not masked.** Over a masked cipher the key stays in shares, but keystream,
//! tweaks, the hash key and data are plain values. The modes in [`masked`] stay on shares.

mod cbc;
mod counter;
mod ctr;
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
mod interruption;
pub mod masked;
mod scratch;
#[cfg(feature = "aead")]
mod sized_ccm;
mod xor;
mod xts;

pub use cbc::Cbc;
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
#[cfg(feature = "aead")]
pub use sized_ccm::SizedCcm;
pub use xts::Xts;
