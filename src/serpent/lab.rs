//! The parts from which the lab builds a Serpent with software balancing.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use super::key_schedule;
use super::sbox::fewest_gates;
use super::spec::ROUNDS;
use crate::direction::Encrypt;
use crate::words::Plain;

/// For a key of a legal length. They make up for the constants that the circuits omit.
#[inline]
pub fn round_keys(key: &[u8]) -> [[u32; 4]; ROUNDS + 1] {
    *key_schedule::expand(key, ROUNDS)
}

/// The circuit of one S-box.
#[inline(always)]
pub fn substitute<const BOX: usize, W>(words: [W; 4]) -> [W; 4]
where
    W: Copy + BitXor<Output = W> + BitAnd<Output = W> + BitOr<Output = W> + Not<Output = W>,
{
    fewest_gates::apply::<BOX, Encrypt, _>(&mut Plain::new(), words)
}
