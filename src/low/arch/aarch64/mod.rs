//! The AArch64 back end.

mod aes;
#[cfg(feature = "gcm")]
pub(super) mod carryless;
mod neon;
mod scan;

pub(crate) use aes::AesInstructions;
use neon::Neon;

use crate::simd::Kernel;
use crate::words::Register;

vector_only!();

/// Runs `kernel` on NEON, unless the build forces the portable code.
#[inline(always)]
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    match Neon::detect() {
        Some(simd) => simd.enter(inlined!(move || kernel.vector(simd))),
        None => kernel.portable(),
    }
}
