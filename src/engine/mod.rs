//! The operations that rounds are written against, and every `unsafe` block of the crate.
//!
//! Linear operations belong to the values ([`Wire`], [`Word`]). The others belong to an
//! *engine* ([`Gates`], [`Words`]), because a masked engine draws randomness for them.
//!
//! Vector code becomes vector instructions only where it is inlined into [`Simd::enter`].
//! Whatever a kernel calls is therefore `#[inline(always)]`, closures included.

// Only x86-64 with every feature has a caller for each operation.
#![cfg_attr(
    not(all(
        target_arch = "x86_64",
        target_os = "linux",
        feature = "cipher",
        feature = "getrandom",
        feature = "hazmat"
    )),
    allow(dead_code, unused_imports, unused_macros)
)]

pub(crate) mod aes;
mod barrier;
pub(crate) mod fork;
mod gate_words;
mod gates;
mod in_registers;
mod planes;
mod register;
pub(crate) mod scan;
mod secret;
pub(crate) mod simd;
pub(crate) mod stack;
pub(crate) mod word_scan;
mod words;

pub(crate) use barrier::opaque;
pub(crate) use gate_words::GateWords;
pub(crate) use gates::{Bits, Gates, Plain, Wire};
pub(crate) use in_registers::in_registers;
pub(crate) use planes::{PlaneWords, Planes};
pub(crate) use register::{Portable, Register, Scalar};
pub(crate) use secret::{Secret, build_in_place, scrubbed, wipe};
pub(crate) use simd::{Kernel, Simd, Vector, backend_name, dispatch};
pub(crate) use words::{Alu, Native, Word, Words};

/// A 128-bit block.
pub(crate) type Block = [u8; 16];

/// The four little-endian words of a block.
#[inline(always)]
pub(crate) fn read_words(block: &Block) -> [u32; 4] {
    let (words, _) = block.as_chunks();
    generate(
        #[inline(always)]
        |i| u32::from_le_bytes(words[i]),
    )
}

/// The inverse of [`read_words`].
#[inline(always)]
pub(crate) fn write_words(words: [u32; 4], block: &mut Block) {
    let (bytes, _) = block.as_chunks_mut();
    for i in 0..4 {
        bytes[i] = words[i].to_le_bytes();
    }
}

/// `core::array::from_fn` for kernels, since the standard one is not always inlined.
#[inline(always)]
pub(crate) fn generate<T: Copy, const N: usize>(mut f: impl FnMut(usize) -> T) -> [T; N] {
    let mut items = [const { core::mem::MaybeUninit::<T>::uninit() }; N];
    let mut i = 0;
    while i < N {
        items[i].write(f(i));
        i += 1;
    }
    // SAFETY: the loop wrote all `N` items, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { items.as_ptr().cast::<[T; N]>().read() }
}
