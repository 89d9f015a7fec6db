//! Rijndael (AES), Serpent, Twofish, RC6 and MARS, in constant-time, bitsliced, masked and
//! table-based form. The crate is `no_std` and allocates nothing. **It has had no outside audit.**
//!
//! ```
//! use aes_finalists::{BlockCipher, Twofish};
//!
//! let cipher = Twofish::with_key(&[0x42; 32])?;
//! let mut block = *b"sixteen byte msg";
//! cipher.encrypt(&mut block);
//! cipher.decrypt(&mut block);
//! assert_eq!(&block, b"sixteen byte msg");
//! # Ok::<(), aes_finalists::Error>(())
//! ```
//!
//! # Which type do I want?
//!
//! | You need | Use | It resists |
//! |---|---|---|
//! | A safe, fast default | [`Rijndael`], [`Serpent`], [`Twofish`], [`Rc6`], [`Mars`] | timing and cache attacks |
//! | A key size in the type, for RustCrypto's modes | `Serpent256`, `Aes128` and so on | the same |
//! | Rijndael with blocks of up to 256 bits | [`rijndael::wide`] | the same |
//! | The least RAM and code | [`Compact`](serpent::Compact) (Rijndael, Serpent, Twofish) | the same |
//! | A core whose multiplier or shifter takes variable time | [`Bitsliced`](rc6::Bitsliced) | the same, there too |
//! | Firmware that an attacker can measure: the careful choice | [`Masked<3>`](rc6::Masked) | also power analysis, transitions included, in the [stated model](masking) |
//! | The same for far fewer cycles, on Thumb-2 | [`Hardened`](rijndael::Hardened) (Rijndael, Serpent, RC6) | the same at first order, by a design of our own that is only simulated |
//! | Masking of any order, for study | [`Masked<SHARES>`](rc6::Masked) | leakage of values at order `SHARES - 1`; two shares leak through transitions |
//! | A baseline for measurements | [`Table`](mars::Table) | **nothing** |
//!
//! The variants live in each cipher's module, as in `serpent::Masked<3>`. All implement
//! [`BlockCipher`], and all variants of a cipher give the same bytes. `with_key` takes every
//! length that the cipher defines, and returns an [`Error`] for any other. Two kinds of type take
//! fewer: [`rijndael::Compact`] takes only AES's 16, 24 and 32 bytes, and a fixed-key type takes
//! only the length in its name.
//!
//! # Messages
//!
//! A block cipher alone does not protect a message. Unless a format dictates the mode, use one
//! that authenticates, such as GCM. The `sealed_message` example is this in full:
//!
//! ```
//! use aes_finalists::{Serpent, modes::Gcm};
//!
//! let (mut key, mut nonce) = ([0; 32], [0; 12]);
//! getrandom::fill(&mut key)?;
//! let gcm = Gcm::new(Serpent::with_key(&key)?);
//!
//! let mut message = *b"a message";
//! getrandom::fill(&mut nonce)?; // a new one for every message
//! let tag = gcm.seal(&nonce, b"a header", &mut message)?;
//! gcm.open(&nonce, b"a header", &mut message, &tag)?;
//! assert_eq!(&message, b"a message");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! GCM, CTR and XTS are in [`modes`]. The others come from RustCrypto's crates: `cbc`, `cfb-mode`,
//! `cfb8`, `ofb`, `cmac` and `eax`; `aes-gcm` works too. A fixed-key type lets such a mode build the
//! cipher. Any other type, `&dyn BlockCipher` included, is built first and handed over:
//!
//! ```
//! use aes_finalists::{masking::MaskRng, rc6};
//! use cbc::cipher::{BlockModeEncrypt, InnerIvInit, block_padding::Pkcs7};
//!
//! let (key, iv) = ([0x42; 16], [1; 16]);
//! let masked = rc6::Masked::<2>::with_key(&key, MaskRng::from_os()?)?;
//! let cbc = cbc::Encryptor::inner_iv_init(&masked, &iv.into());
//! assert_eq!(cbc.encrypt_padded_vec::<Pkcs7>(b"a message").len(), 16);
//! # Ok::<(), aes_finalists::Error>(())
//! ```
//!
//! Only `eax` cannot do that, since it builds and clones its ciphers. Over a masked cipher, a
//! mode's own state, such as GCM's hash key, is a plain value, except in [`modes::masked`].
//!
//! # A cipher chosen at run time
//!
//! With the feature `alloc`, a `Box`, `Rc` or `Arc` of a cipher is itself a cipher, and keeps the
//! speed of its batches:
//!
//! ```
//! use aes_finalists::{BlockCipher, Error, Rijndael, Serpent, Twofish, modes::Xts};
//!
//! type AnyCipher = Box<dyn BlockCipher + Send + Sync>;
//!
//! enum Choice { Aes, Serpent, Twofish }
//!
//! fn cipher(choice: &Choice, key: &[u8]) -> Result<AnyCipher, Error> {
//!     Ok(match choice {
//!         Choice::Aes => Box::new(Rijndael::with_key(key)?),
//!         Choice::Serpent => Box::new(Serpent::with_key(key)?),
//!         Choice::Twofish => Box::new(Twofish::with_key(key)?),
//!     })
//! }
//!
//! let choice = Choice::Twofish; // from a volume's header, say
//! let key: [u8; 64] = core::array::from_fn(|i| i as u8);
//! let xts: Xts<AnyCipher> = Xts::with_key(&key, |half| cipher(&choice, half))?;
//! xts.decrypt(0, &mut [0; 512])?;
//! # Ok::<(), Error>(())
//! ```
//!
//! Without an allocator, lend a `&dyn BlockCipher`, or implement the trait for an enum of your
//! own. Forward the batch methods too, since by default they go block by block.
//!
//! RustCrypto's modes take a `&dyn BlockCipher` as it is, with or without `Send` and `Sync`. Wrap
//! a `Box`, an `Arc` or your own type in `Adapter` first.
//!
//! # Constant time
//!
//! No secret decides a branch or an address. That gives constant time where each instruction
//! takes the same time for all operands, which processors promise only under conditions. The
//! crate changes none of these settings:
//!
//! - **AArch64** promises it while the DIT bit is set. Set the bit around your calls with the
//!   [`aarch64-dit`](https://docs.rs/aarch64-dit) crate.
//! - **Intel** promises it, from Ice Lake and Gracemont on, only in the mode called DOITM. Only the
//!   operating system can turn that on.
//! - **On some Intel cores**, the vector multiplications `vpmulld` and `pmuludq` take up to a cycle
//!   longer for certain operands, depending on the MXCSR register. [`Rc6`] and [`Mars`] use them.
//! - **Some small cores**, such as Cortex-M3, have a multiplier or a shifter whose time varies.
//!   That affects [`Rc6`], [`Mars`] and their masked types.
//!
//! The `Bitsliced` types multiply no secret and shift by none, so the last two do not touch them.
//!
//! # Speed
//!
//! The default types are fastest on many blocks at once. This crate's [`modes`] give them a whole
//! message. The `Decryptor`s of `cbc` and `cfb-mode`, and `aes-gcm`, give them 256 bytes at a time
//! (512 for MARS and `dyn`), and the rest block by block. CBC and CFB encryption, OFB, CMAC and
//! `cfb_mode::BufDecryptor` always go block by block, which constant-time Twofish and MARS feel most.
//! The same holds for the `Masked` types, with 1,024 bytes at a time for Twofish.
//!
//! The kernel is chosen at run time, so no compiler flags are needed. To cap the choice, build
//! with `--cfg aes_finalists_backend="portable"` (or `ssse3`, `avx2`, `neon`, or `avx512`, which
//! leaves out VBMI, GFNI and 512-bit VAES).
//!
//! The exception is AArch64 on systems other than Linux, Android and Apple's, such as Windows and
//! the BSDs. The AES instructions are not detected there, so [`Rijndael`] uses them only if you
//! build with `-C target-feature=+aes`. Otherwise it runs the slower bitsliced code.
//!
//! A plain debug build is slow. It fits on a thread with 128 KiB of stack, except for the
//! `Bitsliced` types, which need up to 512 KiB. These lines make it fast, except for masked types
//! and RustCrypto's own code:
//!
//! ```toml
//! [profile.dev.package.aes-finalists]
//! opt-level = 3
//! debug-assertions = false
//! overflow-checks = false
//! ```
//!
//! # Secrets in memory
//!
//! Every cipher wipes itself when it is dropped, and `Debug` shows no secret. A move in Rust is
//! a copy that nothing wipes, so keep a long-lived cipher in one place and lend it by reference.
//! The key that you pass in is yours to wipe.
//!
//! In an optimised build, `with_key` leaves nothing of the key on the stack. A debug build leaves
//! many copies. On bare metal the stack is not scrubbed, so the compiler's own copies may stay.
//!
//! # Features and targets
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `cipher` | yes | RustCrypto's `cipher` 0.5 traits, the fixed-key types and `Adapter` |
//! | `gcm` | yes | `modes::Gcm`. On bare-metal x86 and UEFI it also needs `--cfg polyval_backend="soft"` |
//! | `getrandom` | yes | `MaskRng::from_os`, on Unix and Windows |
//! | `alloc` | no | [`BlockCipher`] for `Box`, `Rc` and `Arc` |
//! | `hazmat` | no | `MaskedTable`, reduced rounds and RC6-w/r, for study; MARS of 1998 and RC6 from round keys, for old data |
//!
//! The default features also build for firmware and WebAssembly, where masks come from
//! [`MaskRng::from_source`](masking::MaskRng::from_source).
//!
//! Masks and branch-free selections are kept from the optimiser by empty inline assembly. Where
//! Rust has none, WebAssembly included, a volatile read stands in. That holds rustc back, but not
//! the engine that compiles WebAssembly again: **there, neither constant time nor masking is
//! promised.**

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(test)]
extern crate std;

#[allow(unsafe_code)]
#[macro_use]
mod low;

mod block_cipher;
mod direction;
mod error;
mod key;
#[cfg(test)]
mod reference;
mod shell;
mod simd;
mod words;

#[cfg(feature = "hazmat")]
pub mod hazmat;
pub mod mars;
pub mod masking;
pub mod modes;
pub mod rc6;
pub mod rijndael;
#[cfg(feature = "cipher")]
mod rustcrypto;
pub mod serpent;
pub mod twofish;

#[cfg(feature = "aead")]
pub use aead;
pub use block_cipher::BlockCipher;
use block_cipher::Sealed;
#[cfg(feature = "cipher")]
pub use cipher;
pub use error::Error;
pub use low::memory::with_clean_stack;
pub use mars::Mars;
pub use rand_core;
pub use rc6::Rc6;
pub use rijndael::Rijndael;
#[cfg(feature = "cipher")]
pub use rustcrypto::{Adapter, fixed_key::*};
pub use serpent::Serpent;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use simd::lab;
pub use twofish::Twofish;

#[cfg(doctest)]
#[doc = include_str!("../docs/interop.md")]
struct InteropPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/firmware.md")]
struct FirmwarePage;
