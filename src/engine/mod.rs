//! The operations that rounds are written against, and every `unsafe` block of the crate.
//!
//! Linear operations belong to the values ([`Wire`], [`Word`]). The others belong to an
//! *engine* ([`Gates`], [`Words`]), because a masked engine draws randomness for them.
//!
//! Vector code becomes vector instructions only where it is inlined into [`Simd::enter`].
//! Whatever a kernel calls is therefore `#[inline(always)]`, and its closures are `inlined!`.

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

#[macro_use]
mod closures;
#[macro_use]
mod recognise;

pub(crate) mod aes;
mod arch;
pub(crate) mod bit_swaps;
mod byte_map;
mod gate_words;
mod gates;
pub(crate) mod generator;
mod in_registers;
mod interleaved;
mod kernel;
mod masked_copy;
mod os;
mod planes;
mod register;
pub(crate) mod scan;
pub(crate) mod simd;
mod words;

pub(crate) use arch::{
    AesInstructions, SELECTS, VectorOnly, dispatch, for_each_four, frames, select_word,
};
pub(crate) use byte_map::ByteMap;
pub(crate) use gate_words::GateWords;
pub(crate) use gates::{Bits, Gates, Plain, Wire};
pub(crate) use in_registers::in_registers;
pub(crate) use interleaved::Interleaved;
pub(crate) use kernel::{Kernel, backend_name};
pub(crate) use masked_copy::MaskedCopy;
pub(crate) use os::barrier::{opaque, read_alone, write_alone};
pub use os::clean_stack::with_clean_stack;
pub(crate) use os::secret::{Secret, WipeOnDrop, build_in_place, scrubbed, wipe, without_copies};
pub(crate) use os::timing::{FixedMultiplies, FixedTiming};
pub(crate) use os::{fork, stack};
pub(crate) use planes::{PlaneWords, Planes};
pub(crate) use recognise::{Recognisable, recognise};
pub(crate) use register::{Portable, Register, Scalar};
pub(crate) use simd::{Permute, Simd, Vector};
pub(crate) use words::{Alu, Native, Word, Words};

/// A 128-bit block.
pub(crate) type Block = [u8; 16];

/// The four little-endian words of a block.
#[inline(always)]
pub(crate) fn read_words(block: &Block) -> [u32; 4] {
    let (words, _) = block.as_chunks();
    generate!(|i| u32::from_le_bytes(words[i]))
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
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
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

/// [`generate`] with the calls written out, if there are up to four, or eight. At opt-levels s and z
/// a loop would stay a loop, and keep its vectors in memory.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn generate_unrolled<T: Copy, const N: usize>(mut f: impl FnMut(usize) -> T) -> [T; N] {
    // SAFETY: in each arm that is reached, the array that is made has the type `[T; N]`.
    unsafe {
        match N {
            1 => core::mem::transmute_copy(&[f(0)]),
            2 => core::mem::transmute_copy(&[f(0), f(1)]),
            3 => core::mem::transmute_copy(&[f(0), f(1), f(2)]),
            4 => core::mem::transmute_copy(&[f(0), f(1), f(2), f(3)]),
            8 => core::mem::transmute_copy(&[f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)]),
            _ => generate(f),
        }
    }
}

/// The body of `unrolled!`.
#[inline(always)]
pub(crate) fn eight_times(mut f: impl FnMut(usize)) {
    f(0);
    f(1);
    f(2);
    f(3);
    f(4);
    f(5);
    f(6);
    f(7);
}
