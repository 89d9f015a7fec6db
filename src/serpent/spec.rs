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

/// `S0` to `S7`. The code that ships has them as circuits.
#[cfg(test)]
pub(crate) const SBOXES: [[u8; 16]; 8] = [
    [3, 8, 15, 1, 10, 6, 5, 11, 14, 13, 4, 2, 7, 0, 9, 12],
    [15, 12, 2, 7, 9, 0, 5, 10, 1, 11, 14, 8, 6, 13, 3, 4],
    [8, 6, 7, 9, 3, 12, 10, 15, 13, 1, 14, 4, 0, 11, 5, 2],
    [0, 15, 11, 8, 12, 9, 6, 3, 13, 1, 2, 4, 10, 7, 5, 14],
    [1, 15, 8, 3, 12, 0, 11, 6, 2, 5, 4, 10, 9, 14, 7, 13],
    [15, 5, 2, 11, 4, 10, 9, 12, 0, 3, 14, 8, 13, 6, 7, 1],
    [7, 2, 12, 5, 8, 4, 6, 11, 14, 9, 1, 15, 13, 3, 10, 0],
    [1, 13, 15, 0, 14, 8, 2, 11, 7, 4, 12, 10, 9, 3, 5, 6],
];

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
