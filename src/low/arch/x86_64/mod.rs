//! The x86-64 back ends: their detection, and the choice among them.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::simd::Kernel;
use crate::words::Register;

/// Implements [`Register::enter`] for a token that proves these target features.
macro_rules! enter_with {
    ($features:literal) => {
        enter_with!(enter, $features);
    };
    ($name:ident, $features:literal) => {
        #[inline(always)]
        fn $name<T>(self, f: impl FnOnce() -> T) -> T {
            #[inline(never)]
            #[target_feature(enable = $features)]
            fn enter<T>(f: impl FnOnce() -> T) -> T {
                super::align_frame();
                f()
            }

            // rustc honours `inline(never)` on a function with target features only in calls
            // from a function that has them too. Without this one, nested entries would merge.
            #[inline]
            #[target_feature(enable = $features)]
            fn call<T>(f: impl FnOnce() -> T) -> T {
                enter(f)
            }

            // SAFETY: the token proves that the processor has these instructions.
            unsafe { call(f) }
        }
    };
}

/// Implements `Simd::compile_once` for a token that proves these target features.
macro_rules! compile_once_with {
    ($features:literal) => {
        // At opt-levels s and z the compiler would leave the calls, so the provided method serves.
        #[cfg(not(aes_finalists_for_size))]
        #[inline(always)]
        fn compile_once<T>(self, f: impl FnOnce() -> T) -> T {
            #[inline]
            #[target_feature(enable = $features)]
            fn call<T>(f: impl FnOnce() -> T) -> T {
                f()
            }

            // SAFETY: the token proves that the processor has these instructions.
            unsafe { call(f) }
        }
    };
}

/// Starts the calling function's frame on a cache line.
///
/// The compiler does that for an aligned local, but not for the vectors that it spills. Those would
/// straddle two lines in some runs of a program and not in others, and slow a kernel by half.
#[inline(always)]
fn align_frame() {
    #[repr(align(64))]
    struct Line(#[allow(dead_code, reason = "only its address is used")] u8);

    let line = core::mem::MaybeUninit::<Line>::uninit();
    // SAFETY: the template holds no instruction.
    unsafe {
        core::arch::asm!("/* {0} */", in(reg) line.as_ptr(), options(readonly, nostack, preserves_flags));
    }
}

/// Implements `Word`'s shifts with the intrinsics that take their count from a register.
macro_rules! shifts {
    ($($method:ident = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, distance: u32) -> Self {
            // SAFETY: a vector exists only on a processor that has its instructions.
            Self(unsafe { $intrinsic(self.0, _mm_cvtsi32_si128(distance as i32)) })
        }
    )*};
}

/// Implements `Vector::opaque` and `Vector::settled` for a class of registers and its feature.
macro_rules! barrier {
    ($register:ident: $raw:ty, $feature:literal) => {
        barrier!(opaque, $register: $raw, $feature, pure);
        barrier!(settled, $register: $raw, $feature,);
    };
    ($name:ident, $register:ident: $raw:ty, $feature:literal, $($pure:ident)?) => {
        #[inline(always)]
        fn $name(self) -> Self {
            #[inline]
            #[target_feature(enable = $feature)]
            fn opaque(mut value: $raw) -> $raw {
                // SAFETY: the template holds no instruction.
                unsafe {
                    core::arch::asm!("/* {0} */", inout($register) value, options($($pure,)? nomem, nostack, preserves_flags));
                }
                value
            }
            // SAFETY: a vector exists only on a processor that has its instructions.
            Self(unsafe { opaque(self.0) })
        }
    };
}

mod aes;
mod avx2;
mod avx512;
#[cfg(feature = "gcm")]
pub(super) mod carryless;
mod permute;
mod scan;
mod ssse3;
mod unaligned;

pub(crate) use aes::AesInstructions;
use avx2::{Avx2, Ymm};
use avx512::{Avx512, Zmm};
use ssse3::{Ssse3, Xmm};

vector_only!();

/// The back ends, each of which implies those before it.
#[derive(Clone, Copy)]
enum Backend {
    Portable,
    Ssse3(Ssse3),
    Avx2(Avx2),
    Avx512(Avx512),
}

const UNKNOWN: u8 = 0;
const PORTABLE: u8 = 1;
const SSSE3: u8 = 2;
const AVX2: u8 = 3;
const AVX512: u8 = 4;
/// Ice Lake, Zen 4 and later. Only some kernels gain, and they ask `Permute::extended`.
const AVX512_GFNI: u8 = 5;

/// The widest back end that `--cfg aes_finalists_backend` allows. Unoptimised, AVX-512 would double
/// the frames of kernels, which then overflow a small thread.
const CEILING: u8 = if cfg!(any(aes_finalists_backend = "portable", aes_finalists_backend = "neon"))
{
    PORTABLE
} else if cfg!(aes_finalists_backend = "ssse3") {
    SSSE3
} else if cfg!(any(aes_finalists_backend = "avx2", aes_finalists_unoptimised)) {
    AVX2
} else if cfg!(aes_finalists_backend = "avx512") {
    AVX512
} else {
    AVX512_GFNI
};

static LEVEL: AtomicU8 = AtomicU8::new(UNKNOWN);

#[cold]
fn detect() -> u8 {
    let level = highest_level();
    LEVEL.store(level, Relaxed);
    level
}

fn highest_level() -> u8 {
    cpufeatures::new!(has_ssse3, "ssse3");
    cpufeatures::new!(has_avx2, "avx", "avx2", "bmi1", "bmi2");
    cpufeatures::new!(has_avx512, "avx512f", "avx512bw", "avx512vl", "fma", "f16c");
    cpufeatures::new!(has_gfni, "avx512vbmi", "gfni");
    match (has_ssse3::get(), has_avx2::get(), has_avx512::get()) {
        (true, true, true) if has_gfni::get() => AVX512_GFNI,
        (true, true, true) => AVX512,
        (true, true, false) => AVX2,
        (true, false, _) => SSSE3,
        (false, ..) => PORTABLE,
    }
}

/// The back ends that this processor has and the build allows, by name.
#[cfg(feature = "lab")]
pub(crate) fn levels() -> impl Iterator<Item = (&'static str, u8)> {
    let names = ["portable", "ssse3", "avx2", "avx512", "avx512-gfni"];
    names.into_iter().zip(PORTABLE..=highest_level().min(CEILING))
}

#[cfg(feature = "lab")]
pub(crate) fn select_level(level: u8) {
    LEVEL.store(level.min(highest_level()), Relaxed);
}

/// The widest back end that this processor has and the build allows.
#[inline(always)]
fn backend() -> Backend {
    let level = match LEVEL.load(Relaxed) {
        UNKNOWN if CEILING > PORTABLE => detect(),
        level => level,
    };
    match level {
        AVX512.. if CEILING >= AVX512 => Backend::Avx512(Avx512(())),
        AVX2.. if CEILING >= AVX2 => Backend::Avx2(Avx2(())),
        SSSE3.. if CEILING >= SSSE3 => Backend::Ssse3(Ssse3(())),
        _ => Backend::Portable,
    }
}

/// `simd` with VBMI and GFNI, if this processor has them and the build allows them.
#[inline(always)]
fn extended<const GFNI: bool>(_: Avx512<GFNI>) -> Option<Avx512<true>> {
    (CEILING >= AVX512_GFNI && LEVEL.load(Relaxed) >= AVX512_GFNI).then_some(Avx512(()))
}

/// Runs `kernel` on the widest back end. The guards keep those above the ceiling from being compiled.
#[inline(always)]
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    match backend() {
        Backend::Avx512(simd) if const { CEILING >= AVX512 } => {
            simd.enter(inlined!(move || kernel.permuting(simd)))
        }
        Backend::Avx2(simd) if const { CEILING >= AVX2 } => {
            simd.enter(inlined!(move || kernel.vector(simd)))
        }
        Backend::Ssse3(simd) if const { CEILING >= SSSE3 } => {
            simd.enter(inlined!(move || kernel.vector(simd)))
        }
        _ => kernel.portable(),
    }
}
