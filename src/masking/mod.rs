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
//! transition leaks their XOR and so halves the order: use three shares to resist that too.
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

mod arithmetic;
mod boolean;
pub(crate) mod byte_table;
mod engine;
pub(crate) mod gadgets;
mod keyed;
#[cfg(test)]
pub(crate) mod probing;
mod rng;
mod seed;
mod share;
#[cfg_attr(not(test), expect(dead_code, reason = "no gadget reserves its masks yet"))]
pub(crate) mod supply;

pub use arithmetic::Arithmetic;
pub use boolean::Boolean;
pub(crate) use engine::Masking;
pub(crate) use keyed::{KeyShares, Keyed, Scheme};
pub use rng::MaskRng;
pub(crate) use share::{Random, Share};
