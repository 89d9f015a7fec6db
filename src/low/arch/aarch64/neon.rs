//! 128-bit vectors with NEON, which every AArch64 target that compiles this file has.

use core::arch::aarch64::*;

use crate::simd::{self, Simd, Vector};
use crate::words::{Alu, Block, Register, Word};

#[derive(Clone, Copy)]
pub(crate) struct Neon(());

impl Neon {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        (!cfg!(aes_finalists_backend = "portable")).then_some(Self(()))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quad(pub(crate) uint8x16_t);

/// Adapts an intrinsic that takes another view of the register's 16 bytes.
macro_rules! viewed {
    ($intrinsic:ident, $from_bytes:ident, $to_bytes:ident) => {
        |a, b| $to_bytes($intrinsic($from_bytes(a), $from_bytes(b)))
    };
}

impl Quad {
    #[inline(always)]
    pub fn simd(self) -> Neon {
        Neon(())
    }

    /// Shifts each lane left by its count, or right if the count is negative.
    #[inline(always)]
    fn shift(self, counts: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe {
            vreinterpretq_u8_u32(vshlq_u32(
                vreinterpretq_u32_u8(self.0),
                vreinterpretq_s32_u8(counts.0),
            ))
        })
    }
}

impl Register for Neon {
    type Lanes = Quad;
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(self, word: u32) -> Quad {
        // SAFETY: the target has NEON.
        Quad(unsafe { vreinterpretq_u8_u32(vdupq_n_u32(word)) })
    }

    transposed_words!();

    #[inline(never)]
    fn enter<T>(self, f: impl FnOnce() -> T) -> T {
        f()
    }
}

impl Simd for Neon {
    const NAME: &'static str = "neon";
    type Narrow = Self;

    #[inline(always)]
    fn narrow(self) -> Self {
        self
    }

    #[inline(always)]
    fn load(self, blocks: &[Block]) -> Quad {
        match blocks.first() {
            Some(block) => self.broadcast(block),
            None => self.splat(0),
        }
    }

    #[inline(always)]
    fn broadcast(self, block: &Block) -> Quad {
        // SAFETY: the target has NEON, and the load reads the block's 16 bytes.
        Quad(unsafe { vld1q_u8(block.as_ptr()) })
    }
}

bitwise!(for Quad: veorq_u8, vandq_u8, vorrq_u8);

impl Word for Quad {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.shift(self.simd().splat(distance))
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self.shift(self.simd().splat(distance.wrapping_neg()))
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.shl(distance) | self.shr((32 - distance) % 32)
    }
}

impl Alu for Quad {
    intrinsics! {
        add = viewed!(vaddq_u32, vreinterpretq_u32_u8, vreinterpretq_u8_u32);
        sub = viewed!(vsubq_u32, vreinterpretq_u32_u8, vreinterpretq_u8_u32);
        mul = viewed!(vmulq_u32, vreinterpretq_u32_u8, vreinterpretq_u8_u32);
    }

    #[inline(always)]
    fn rotl_by(self, amount: Self) -> Self {
        let amount = amount & self.simd().splat(31);
        self.shift(amount) | self.shift(amount.sub(self.simd().splat(32)))
    }

    #[inline(always)]
    fn rotr_by(self, amount: Self) -> Self {
        self.rotl_by(self.simd().splat(0).sub(amount))
    }
}

impl Vector for Quad {
    intrinsics! {
        shuffle = vqtbl1q_u8;
        add_bytes = vaddq_u8;
        sub_bytes = vsubq_u8;
        equal_bytes = vceqq_u8;
        greater_bytes = |a, b| vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b));
        zip_low_8 = vzip1q_u8;
        zip_high_8 = vzip2q_u8;
        zip_low_16 = viewed!(vzip1q_u16, vreinterpretq_u16_u8, vreinterpretq_u8_u16);
        zip_high_16 = viewed!(vzip2q_u16, vreinterpretq_u16_u8, vreinterpretq_u8_u16);
        zip_low_32 = viewed!(vzip1q_u32, vreinterpretq_u32_u8, vreinterpretq_u8_u32);
        zip_high_32 = viewed!(vzip2q_u32, vreinterpretq_u32_u8, vreinterpretq_u8_u32);
        zip_low_64 = viewed!(vzip1q_u64, vreinterpretq_u64_u8, vreinterpretq_u8_u64);
        zip_high_64 = viewed!(vzip2q_u64, vreinterpretq_u64_u8, vreinterpretq_u8_u64);
    }

    #[inline(always)]
    fn store(self, blocks: &mut [Block]) {
        if let Some(block) = blocks.first_mut() {
            // SAFETY: the target has NEON, and the store writes the block's 16 bytes.
            unsafe { vst1q_u8(block.as_mut_ptr(), self.0) };
        }
    }

    #[inline(always)]
    fn opaque(mut self) -> Self {
        // SAFETY: the template holds no instruction.
        unsafe {
            core::arch::asm!("/* {0:v} */", inout(vreg) self.0, options(pure, nomem, nostack, preserves_flags));
        }
        self
    }

    #[inline(always)]
    fn settled(mut self) -> Self {
        // SAFETY: the template holds no instruction.
        unsafe {
            core::arch::asm!("/* {0:v} */", inout(vreg) self.0, options(nomem, nostack, preserves_flags));
        }
        self
    }

    #[inline(always)]
    fn blend_bytes(self, set: Self, clear: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vbslq_u8(vcltzq_s8(vreinterpretq_s8_u8(self.0)), set.0, clear.0) })
    }
}
