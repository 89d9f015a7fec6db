//! RC6-32/20, by Rivest, Robshaw, Sidney and Yin. Keys have 1 to 255 bytes.
//!
//! As the definition says, a key is padded with zeros to whole words, so keys that differ only in
//! that padding are the same key. The empty key is refused; one zero byte gives the same cipher.

#[cfg(feature = "hazmat")]
pub(crate) mod hazmat;
mod kernels;
mod key_schedule;
mod masked;
#[cfg(test)]
mod reference;
mod rounds;
mod spec;
mod types;

pub use types::{Bitsliced, Hardened, Masked, Rc6, Table};
