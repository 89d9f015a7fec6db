//! Masked 32-bit words, and the generator of their masks.
//!
//! A secret is held as `SHARES` words that give it only all together: by XOR in a [`Boolean`],
//! by addition modulo 2³² in an [`Arithmetic`]. The masked ciphers are made of these two types,
//! and you can mask other ciphers with them.
//!
//! Operations that work share by share are operators. The others are methods whose last argument
//! is the generator. Each is *probe-isolating non-interferent* (PINI; Cassiers and Standaert,
//! 2020), so they can be combined freely, even on related operands, and any `SHARES - 1`
//! intermediate values of the result stay independent of the secrets.
//!
//! That model covers values. Where two shares follow each other through one register or bus, the
//! transition leaks their XOR and so halves the order. On simulated Cortex-M and RV32IMC cores,
//! `Masked<3>` resists that at first order, and so does `Hardened`, for much less.
//!
//! ```
//! use aes_finalists::masking::{Boolean, MaskRng};
//!
//! let rng = &mut MaskRng::from_os()?;
//! let a = Boolean::<3>::mask(40, rng);
//! let b = Boolean::<3>::mask(2, rng);
//! let mixed = a.add(b, rng).rotate_left(7) ^ a;
//! assert_eq!(mixed.unmask(rng), 42u32.rotate_left(7) ^ 40);
//! # Ok::<(), aes_finalists::Error>(())
//! ```
//!
//! # Batches
//!
//! On x86-64 and AArch64, the batch methods of `Masked` run on vector registers, with other masks in
//! every lane. A block in a long batch is several times cheaper than one alone.
//!
//! - The masks come from the generator's `fill_bytes`, up to 8 KiB at a time. A call wipes those
//!   that it does not use.
//! - A call takes up to 48 KiB of stack with up to four shares, or 40 KiB at opt-levels 2 and 3.
//!   This crate's modes add 8 KiB, and each further share up to 5 KiB.
//! - Bare metal, real-time systems and unoptimised builds stay on the scalar code, which needs less.
//! - Only values are claimed for the vector code. Nothing is claimed about transitions there.
//!
//! # Two shares that resist transitions
//!
//! `Hardened` stores its second share rotated, so that no register or bus combines two shares of one
//! bit, whatever the compiler does. The few steps that need both shares aligned are short blocks of
//! assembly. The repository's `docs/frames.md` has the design and the evidence.
//!
//! | Target | `Hardened` |
//! |---|---|
//! | Cortex-M with Thumb-2, such as M3, M4, M7 and M33 | All five ciphers |
//! | Cortex-M0, M0+ and M23; RV32IMC | Rijndael and Serpent |
//! | Other bare metal, ESP-IDF, NuttX, RTEMS and Zephyr included | None |
//! | Hosts | All five, for tests and tools. Values are masked, but **transitions leak** |
//!
//! Using a type that the table lacks fails `cargo build`, though not `cargo check`. Use `Masked<3>`
//! there. The feature `hazmat` gives the hosts' form instead, for study.
//!
//! - The design is this project's own. It is of first order, has had no outside review, and has
//!   been tested in simulation only. Until a board has been measured, three shares are the careful
//!   choice.
//! - Leave interrupts on. On Cortex-M a block masks them for about 20 cycles, and then restores the
//!   mask. Unprivileged code and RISC-V need no mask to keep the shares apart in saved registers.
//! - Shares may lie in flash, and at any alignment.
//! - The shares that you pass in and get back are not rotated. Code of yours that copies them may
//!   leak their XOR.

mod checked;
mod cipher;
pub(crate) mod frames;
pub(crate) mod gadgets;
mod key;
mod masked_word;
pub(crate) mod rng;
mod scalar;
pub(crate) mod vector;
pub(crate) mod verdict;

pub use checked::Checked;
pub(crate) use checked::Twice;
pub use cipher::MaskedCipher;
pub(crate) use cipher::keyed::{CallerBlock, KeyShares, Keyed, Scheme};
pub(crate) use cipher::{Parts, WordCipher};
pub(crate) use gadgets::{Random, Share};
pub(crate) use key::MAX_LEN as MAX_MASKED_KEY_LEN;
pub use key::MaskedKey;
pub(crate) use masked_word::{MaskedEngine, MaskedWord, WordIo};
pub use rng::MaskRng;
pub use scalar::{Arithmetic, Boolean};
pub(crate) use verdict::Verdict;
