//! The parameters and the linear transformation, from section 3 of *Serpent: A Proposal for the
//! Advanced Encryption Standard* (1998).

use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::words::Word;

pub(crate) const KEY_LENGTHS: KeyLengths =
    KeyLengths { cipher: "Serpent", min: 1, max: 32, step: 1 };

pub(crate) const ROUNDS: usize = 32;

/// The fractional part of the golden ratio.
pub(crate) const PHI: u32 = 0x9e37_79b9;

/// The linear transformation, or its inverse.
#[inline(always)]
pub(crate) fn transform<D: Direction, W: Word>(words: [W; 4]) -> [W; 4] {
    let [mut x0, mut x1, mut x2, mut x3] = words;
    if D::DECRYPTS {
        (x0, x2) = (x0.rotr(5), x2.rotr(22));
        (x0, x2) = (x0 ^ x1 ^ x3, x2 ^ x3 ^ x1.shl(7));
        (x1, x3) = (x1.rotr(1), x3.rotr(7));
        (x1, x3) = (x1 ^ x0 ^ x2, x3 ^ x2 ^ x0.shl(3));
        (x0, x2) = (x0.rotr(13), x2.rotr(3));
    } else {
        (x0, x2) = (x0.rotl(13), x2.rotl(3));
        (x1, x3) = (x1 ^ x0 ^ x2, x3 ^ x2 ^ x0.shl(3));
        (x1, x3) = (x1.rotl(1), x3.rotl(7));
        (x0, x2) = (x0 ^ x1 ^ x3, x2 ^ x3 ^ x1.shl(7));
        (x0, x2) = (x0.rotl(5), x2.rotl(22));
    }
    [x0, x1, x2, x3]
}
