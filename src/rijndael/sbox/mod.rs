//! The S-box: its table, computed from the definition in section 5.1.1 of FIPS 197, and a circuit.

pub(super) mod circuit;

use super::spec::{AFFINE_CONSTANT, double};
use crate::direction::Direction;

/// The S-box, or its inverse, from its definition.
pub(crate) const fn sbox<D: Direction>() -> [u8; 256] {
    // x + 1 generates the field, so its powers give every inverse.
    let mut powers = [1; 255];
    let mut i = 1;
    while i < 255 {
        powers[i] = powers[i - 1] ^ double(powers[i - 1] as u32) as u8;
        i += 1;
    }
    let constant = AFFINE_CONSTANT as u8;
    let mut table = [if D::DECRYPTS { 0 } else { constant }; 256];
    while i > 0 {
        i -= 1;
        let (x, y) = (powers[i], powers[(255 - i) % 255]);
        let image = y ^ y.rotate_left(1) ^ y.rotate_left(2) ^ y.rotate_left(3) ^ y.rotate_left(4);
        if D::DECRYPTS {
            table[(image ^ constant) as usize] = x;
        } else {
            table[x as usize] = image ^ constant;
        }
    }
    table
}
