//! PMULL on 64-bit halves, which Rust's feature `aes` includes.

use core::arch::aarch64::*;
use core::arch::asm;

use super::AesInstructions;
use super::neon::{Neon, Quad};
use crate::simd::carryless::{Carryless, CarrylessKernel, JointKernel};

/// The proof of aes and neon.
#[derive(Clone, Copy)]
pub(crate) struct Multipliers(Neon);

impl Multipliers {
    #[inline]
    pub fn detect() -> Option<Self> {
        AesInstructions::detect().and(Neon::detect()).map(Self)
    }

    #[inline(always)]
    pub fn run(self, kernel: impl CarrylessKernel) {
        #[target_feature(enable = "aes")]
        fn enter(kernel: impl CarrylessKernel, multiplier: Multipliers) {
            kernel.run(multiplier);
        }
        // SAFETY: the token proves that the processor has these instructions.
        unsafe { enter(kernel, self) }
    }

    #[inline(always)]
    pub fn run_narrow(self, kernel: impl CarrylessKernel) {
        self.run(kernel);
    }

    #[inline(always)]
    pub fn run_with(self, aes: AesInstructions, kernel: impl JointKernel) {
        #[target_feature(enable = "aes")]
        fn enter(kernel: impl JointKernel, aes: AesInstructions, multiplier: Multipliers) {
            kernel.run(aes, multiplier);
        }
        // SAFETY: the tokens prove that the processor has these instructions.
        unsafe { enter(kernel, aes, self) }
    }
}

impl Carryless for Multipliers {
    type Simd = Neon;

    #[inline(always)]
    fn simd(self) -> Neon {
        self.0
    }

    #[inline(always)]
    fn multiply_low(self, Quad(a): Quad, Quad(b): Quad) -> Quad {
        // SAFETY: the token proves that the processor has this instruction.
        Quad(unsafe { multiply::<0>(a, b) })
    }

    #[inline(always)]
    fn multiply_high(self, Quad(a): Quad, Quad(b): Quad) -> Quad {
        // SAFETY: the token proves that the processor has this instruction.
        Quad(unsafe { multiply::<1>(a, b) })
    }

    #[inline(always)]
    fn in_order(self, Quad(mut value): Quad) -> Quad {
        // SAFETY: the template holds no instruction.
        unsafe { asm!("/* {0:v} */", inout(vreg) value, options(nomem, nostack, preserves_flags)) };
        Quad(value)
    }
}

/// The intrinsic may be called only from a function that has its feature.
#[inline]
#[target_feature(enable = "aes")]
fn multiply<const HALF: i32>(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
    let a = vgetq_lane_p64::<HALF>(vreinterpretq_p64_u8(a));
    let b = vgetq_lane_p64::<HALF>(vreinterpretq_p64_u8(b));
    vreinterpretq_u8_p128(vmull_p64(a, b))
}
