//! A round of Speck64 on shares.

use aes_finalists::masking::{Arithmetic, Boolean, MaskRng};

pub const SHARES: usize = 3;
pub type Word = Boolean<SHARES>;

/// XOR and fixed rotations act on each share of a `Boolean` alone, and addition on each share
/// of an `Arithmetic`. Only the conversions between the two need randomness.
///
/// For a lone addition `Boolean::add` does the same. Converting pays when several follow.
pub fn masked_round([x, y]: [Word; 2], key: Word, rng: &mut MaskRng) -> [Word; 2] {
    let sum: Arithmetic<SHARES> = x.rotate_right(8).to_arithmetic(rng) + y.to_arithmetic(rng);
    let x = sum.to_boolean(rng) ^ key;
    [x, y.rotate_left(3) ^ x]
}
