//! Code that the lab's checks must catch.
//!
//! The two-share gadgets are sound as written, but have no barriers, so the compiler is free to
//! reorder their XORs and cancel their masks.

use aes_finalists::BlockCipher;
use aes_finalists::masking::{Arithmetic, Boolean};
use rand_core::Rng;

use crate::Pool;

#[inline(always)]
pub fn and(a: Boolean<2>, b: Boolean<2>, rng: &mut Pool) -> Boolean<2> {
    let ([b0, b1], r) = (b.to_shares(), rng.next_u32());
    let masked_b = (b1 ^ r) ^ b0;
    Boolean::from_shares(a.to_shares().map(|a| (a & masked_b) ^ (!a & r)))
}

/// Kogge and Stone's adder.
#[inline(always)]
pub fn add(a: Boolean<2>, b: Boolean<2>, rng: &mut Pool) -> Boolean<2> {
    let xor = |a: Boolean<2>, b: Boolean<2>| {
        let ([a0, a1], [b0, b1]) = (a.to_shares(), b.to_shares());
        Boolean::from_shares([a0 ^ b0, a1 ^ b1])
    };
    let shift = |a: Boolean<2>, by: u32| Boolean::from_shares(a.to_shares().map(|a| a << by));
    let (mut propagate, mut generate) = (xor(a, b), and(a, b, rng));
    for distance in [1, 2, 4, 8, 16] {
        generate = xor(generate, and(shift(generate, distance), propagate, rng));
        propagate = and(shift(propagate, distance), propagate, rng);
    }
    xor(xor(a, b), shift(generate, 1))
}

/// Goubin's conversion, after a refresh.
#[inline(always)]
pub fn to_arithmetic(a: Boolean<2>, rng: &mut Pool) -> Arithmetic<2> {
    let psi = |a: u32, b: u32| (a ^ b).wrapping_sub(b);
    let (r, s) = (rng.next_u32(), rng.next_u32());
    let [y0, y1] = a.to_shares().map(|share| share ^ s);
    Arithmetic::from_shares([(psi(y0, r) ^ y0) ^ psi(y0, y1 ^ r), y1])
}

/// Not a cipher: it divides by its input, and then branches on it.
pub struct VariableTime;

impl BlockCipher for VariableTime {
    #[inline]
    fn encrypt(&self, block: &mut [u8; 16]) {
        block[1] = (u32::MAX / (u32::from(block[1]) + 1)) as u8;
        for _ in 0..block[0] {
            core::hint::black_box(());
        }
    }

    #[inline]
    fn decrypt(&self, block: &mut [u8; 16]) {
        self.encrypt(block);
    }
}

/// The entry points of [`VariableTime`].
#[macro_export]
macro_rules! variable_time {
    () => {
        $crate::setup!($crate::controls::VariableTime, |_key, _| Ok(
            $crate::controls::VariableTime
        ));
        $crate::one_block!([u8; 16], BlockCipher::encrypt, BlockCipher::decrypt);
    };
}
