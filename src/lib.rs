//! Rijndael (AES), Serpent, Twofish, RC6 and MARS, in constant-time, bitsliced, masked and
//! table-based form. The crate is `no_std` and allocates nothing. **It has had no outside audit.**
//!
//! A block cipher alone does not protect a message. Unless a format dictates the mode, use one that
//! authenticates, such as GCM. The `sealed_message` example is this in full:
//!
//! ```
//! use aes_finalists::aead::{Aead, KeyInit};
//! use aes_finalists::{Serpent256, modes::Gcm, with_clean_stack};
//!
//! with_clean_stack(|| {
//!     let (mut key, mut nonce) = ([0; 32], [0; 12]);
//!     getrandom::fill(&mut key)?;
//!     let gcm: Gcm<Serpent256> = KeyInit::new(&key.into());
//!
//!     getrandom::fill(&mut nonce)?; // a new one for every message
//!     let sealed = gcm.encrypt(&nonce.into(), &b"a message"[..])?; // needs the feature `alloc`
//!     assert_eq!(gcm.decrypt(&nonce.into(), &sealed[..])?, b"a message");
//!     Ok::<(), Box<dyn std::error::Error>>(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! There are guides to [firmware](guides::firmware) and to [matching other libraries](guides::interop).
//!
//! # Which type do I want?
//!
//! | You need | Use | It resists |
//! |---|---|---|
//! | A safe, fast default | [`Rijndael`], [`Serpent`], [`Twofish`], [`Rc6`], [`Mars`] | timing and cache attacks |
//! | The least RAM and code | [`Compact`](serpent::Compact) (Rijndael, Serpent, Twofish) | the same |
//! | Firmware that an attacker can measure | [`Masked<3>`](rc6::Masked) | also power analysis, in the [stated model](masking) |
//! | The same for far fewer cycles, on Cortex-M and RV32IMC | [`Hardened`](rijndael::Hardened) | the same at first order, by a design of our own that is only simulated |
//!
//! The variants live in each cipher's module. All implement [`BlockCipher`], and all variants of a
//! cipher give the same bytes. `with_key` returns an [`Error`] for a length that the type does not
//! take. Against glitches, wrap a masked type in [`Checked`](masking::Checked).
//!
//! `Serpent256`, `Aes128` and so on are default types with the key size in their name, and
//! [`rijndael::wide`] has blocks of up to 256 bits. `Bitsliced` needs no multiplier or shifter.
//! `Table`, **which resists nothing**, `Masked<2>`, which leaks through transitions, and
//! `MaskedTable`, behind the feature `hazmat`, are for study.
//!
//! # Modes
//!
//! GCM, CTR, XTS and CBC are in [`modes`], and give the cipher a whole message at once, which is
//! fastest. The others come from RustCrypto's crates: `cfb-mode`, `cfb8`, `ofb`, `cmac`, `eax`, and
//! `cbc` for padding. A fixed-key type lets such a mode build the cipher. Any other type is built
//! first and handed over, except to `eax`:
//!
//! ```
//! use aes_finalists::{masking::MaskRng, rc6};
//! use cbc::cipher::{BlockModeEncrypt, InnerIvInit, block_padding::Pkcs7};
//!
//! let (key, iv) = ([0x42; 16], [1; 16]);
//! let masked = rc6::Masked::<3>::with_key(&key, MaskRng::from_os()?)?;
//! let cbc = cbc::Encryptor::inner_iv_init(&masked, &iv.into());
//! assert_eq!(cbc.encrypt_padded_vec::<Pkcs7>(b"a message").len(), 16);
//! # Ok::<(), aes_finalists::Error>(())
//! ```
//!
//! Over a masked cipher, a mode's own state, such as GCM's hash key, is a plain value, except in
//! [`modes::masked`].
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
//! No secret decides a branch or an address. That gives constant time where each instruction takes
//! the same time for all operands. For that, each call sets AArch64's DIT bit, and on Intel cores
//! that need it, RC6 and MARS set MXCSR around their vector multiplications. Both are restored.
//! The rest is up to your system:
//!
//! - **Intel** promises fixed timing, from Ice Lake and Gracemont on, only in the mode called DOITM,
//!   which only the operating system can turn on.
//! - **A core whose 32-bit multiplier or shifter takes variable time**, such as ARM7TDMI, needs the
//!   `Bitsliced` types of RC6 and MARS. Cortex-M3 does not: there only multiplications with a 64-bit
//!   result vary, and this crate uses none.
//! - **WebAssembly** is compiled again by the engine that runs it, so neither constant time nor
//!   masking is promised there.
//!
//! # Secrets in memory
//!
//! Every cipher and mode wipes itself when it is dropped, and `Debug` shows no secret. In an optimised
//! build on a host, constructors also wipe the stack that they used.
//!
//! That is not all the copies. A move in Rust, as in `with_key(key)?`, leaves one in your frame, and
//! encryption spills registers. [`with_clean_stack`] removes those, in any build. To keep a
//! cipher, return it from there in a `Box`. The key that you pass in is yours to wipe.
//!
//! # Building
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `aead` | yes | RustCrypto's `aead` 0.6 traits, for `Gcm` and `masked::Ccm` |
//! | `cipher` | yes | RustCrypto's `cipher` 0.5 traits, the fixed-key types and `Adapter` |
//! | `gcm` | yes | `modes::Gcm`. On bare-metal x86 and UEFI it also needs `--cfg polyval_backend="soft"` |
//! | `getrandom` | yes | `MaskRng::from_os`, on Unix and Windows |
//! | `alloc` | no | [`BlockCipher`] for `Box`, `Rc` and `Arc`, and the AEAD methods that return a `Vec` |
//! | `hazmat` | no | `MaskedTable`, reduced rounds and RC6-w/r, for study; MARS of 1998 and RC6 from round keys, for old data |
//!
//! The default features also build for firmware and WebAssembly, where masks come from
//! [`MaskRng::from_source`](masking::MaskRng::from_source).
//!
//! The kernel is chosen at run time. To cap the choice, build with
//! `--cfg aes_finalists_backend="portable"` (or `ssse3`, `avx2`, `neon`, or `avx512`, which leaves
//! out VBMI, GFNI and 512-bit VAES). On AArch64, only Linux, Android and Apple's systems are asked
//! what the processor has. Elsewhere, name it: `-C target-feature=+aes,+dit`.
//!
//! A debug build is slow. These lines make it fast, except for masked types and RustCrypto's own
//! code. With or without them, every type with up to four shares fits a thread with 128 KiB of stack.
//!
//! ```toml
//! [profile.dev.package.aes-finalists]
//! opt-level = 3
//! debug-assertions = false
//! overflow-checks = false
//! ```

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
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
pub use twofish::Twofish;

#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod lab {
    pub use crate::masking::rng::lab::bytes_drawn;
    pub use crate::masking::vector::lab::GadgetCall;
    pub use crate::simd::lab::Backend;
}

/// Two pages of the manual. The others, to which their links lead, are in the repository's `docs/`.
#[cfg(any(doc, doctest))]
pub mod guides {
    #[doc = include_str!("../docs/firmware.md")]
    pub mod firmware {}

    #[doc = include_str!("../docs/interop.md")]
    pub mod interop {}
}
