//! Vector registers.
//!
//! A [`Simd`] value is a token: only detection makes one, so it proves that the processor has
//! its instructions. Vectors are made only from tokens and other vectors, and prove the same.
//! These traits are safe to use, and `low::arch` implements them.
//!
//! Vector code becomes vector instructions only where it is inlined into [`Register::enter`].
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

pub(crate) mod aes;
pub(crate) mod byte_map;
#[cfg(feature = "gcm")]
pub(crate) mod carryless;
mod kernel;
#[cfg(feature = "lab")]
pub mod lab;
pub(crate) mod scan;
#[cfg(test)]
mod tests;

pub(crate) use crate::low::arch::{AesInstructions, VectorOnly, dispatch};
pub(crate) use byte_map::ByteMap;
pub(crate) use kernel::{Kernel, backend_name, dispatch_planes};

use crate::words::{Alu, Block, Register};
use byte_map::sum_by_shuffles;
use scan::Scan;

/// A vector instruction set. Its registers are rows of *segments* of 16 bytes.
pub(crate) trait Simd: Register<Lanes: Vector> {
    /// The name that `--cfg aes_finalists_backend` knows it by.
    const NAME: &'static str;

    /// The number of segments in a register.
    const SEGMENTS: usize = Self::LANES / 4;

    /// Whether one instruction rotates the lanes.
    const ROTATES: bool = false;

    /// Whether [`Vector::gate`] is one instruction.
    const TERNARY: bool = false;

    /// The next narrower set, or this one if it has one segment.
    type Narrow: Simd;

    fn narrow(self) -> Self::Narrow;

    /// Calls `f`, a few instructions that a kernel uses many times. The compiler optimises them
    /// first and then inlines them, which is much quicker than the other way round.
    #[inline(always)]
    fn compile_once<T>(self, f: impl FnOnce() -> T) -> T {
        f()
    }

    /// Loads one block into each segment. Missing blocks read as zeros.
    fn load(self, blocks: &[Block]) -> Self::Lanes;

    /// Loads the same block into every segment.
    fn broadcast(self, block: &Block) -> Self::Lanes;

    /// Trades each odd segment of the first register for the even one before it in the second.
    /// Registers of one segment stay as they are.
    #[inline(always)]
    fn exchange_segments(self, registers: [Self::Lanes; 2]) -> [Self::Lanes; 2] {
        const { assert!(Self::SEGMENTS == 1) };
        registers
    }

    /// Takes `maps` as four rows of one even length, and sets `sums[r][k]` to the XOR over `i` of map
    /// `[r][i][k]` applied to `bytes(i)`. This runs in a function of its own.
    #[inline(always)]
    fn sum_maps(
        self,
        maps: &[[ByteMap; 4]],
        bytes: impl Fn(usize) -> Self::Lanes,
        sums: &mut [[Self::Lanes; 4]; 4],
    ) {
        sum_by_shuffles(self, maps, bytes, sums);
    }

    #[inline(always)]
    fn splat_byte(self, byte: u8) -> Self::Lanes {
        self.splat(u32::from_ne_bytes([byte; 4]))
    }
}

/// An instruction set that can index whole registers of words, each lane for itself.
pub(crate) trait Permute: Simd {
    /// The same set with instructions that make a [`Scan`] much faster.
    type Extended: Permute;

    /// That set, if this processor has it. Its code must be inside its own [`Register::enter`].
    fn extended(self) -> Option<Self::Extended>;

    /// In each lane, the entry for the low byte of the index.
    fn look_up_8(self, table: &[u32; 256], indices: Self::Lanes) -> Self::Lanes;

    /// In each lane, the entry for the low nine bits of the index.
    fn look_up_9(self, table: &[u32; 512], indices: Self::Lanes) -> Self::Lanes;
}

/// A vector register. [`Alu`] treats it as 32-bit lanes. Nothing here crosses a segment.
pub(crate) trait Vector: Alu + Scan {
    /// Stores each segment to a block. Missing blocks are not written.
    fn store(self, blocks: &mut [Block]);

    /// Hides the value from the optimiser, which otherwise rewrites shuffles and gates.
    fn opaque(self) -> Self;

    /// [`opaque`](Self::opaque), and the value is computed here. The optimiser otherwise moves work
    /// down to its first use, and keeps all that it had loaded for it on the stack.
    fn settled(self) -> Self;

    /// Any gate of three inputs: each output bit is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    #[allow(clippy::eq_op, reason = "a vector can only be made from another")]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let literal = |wire: Self, set: i32| if set & 1 == 1 { wire } else { !wire };
        let mut output = a ^ a;
        for row in (0..8).filter(|row| TABLE >> row & 1 == 1) {
            output = output | literal(a, row >> 2) & literal(b, row >> 1) & literal(c, row);
        }
        output
    }

    /// Byte `i` is byte `indices[i]` of the segment, or zero if that index has its top bit set.
    /// Other indices must be below 16.
    fn shuffle(self, indices: Self) -> Self;

    /// Each byte of `set` where the byte of `self` has its top bit set, else that of `clear`.
    fn blend_bytes(self, set: Self, clear: Self) -> Self;

    /// The low 16 bits of each lane from `other`, and the high ones from `self`.
    #[inline(always)]
    fn with_low_16(self, other: Self) -> Self {
        self ^ (self ^ other).shl(16).shr(16)
    }

    fn add_bytes(self, other: Self) -> Self;

    fn sub_bytes(self, other: Self) -> Self;

    /// All ones in each byte that equals `other`'s.
    fn equal_bytes(self, other: Self) -> Self;

    /// All ones in each byte that is greater than `other`'s, both taken as signed.
    fn greater_bytes(self, other: Self) -> Self;

    /// Interleaves the low halves of the segments, in items of 8 bits, `self` first.
    fn zip_low_8(self, other: Self) -> Self;

    fn zip_high_8(self, other: Self) -> Self;

    fn zip_low_16(self, other: Self) -> Self;

    fn zip_high_16(self, other: Self) -> Self;

    fn zip_low_32(self, other: Self) -> Self;

    fn zip_high_32(self, other: Self) -> Self;

    fn zip_low_64(self, other: Self) -> Self;

    fn zip_high_64(self, other: Self) -> Self;
}

/// Transposes the 4 x 4 matrix of words in each segment.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn transpose_words<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (ab_low, ab_high) = (a.zip_low_32(b), a.zip_high_32(b));
    let (cd_low, cd_high) = (c.zip_low_32(d), c.zip_high_32(d));
    [
        ab_low.zip_low_64(cd_low),
        ab_low.zip_high_64(cd_low),
        ab_high.zip_low_64(cd_high),
        ab_high.zip_high_64(cd_high),
    ]
}

/// Fills `N` registers with consecutive blocks. Missing blocks read as zeros.
#[inline(always)]
pub(crate) fn load_registers<S: Simd, const N: usize>(simd: S, blocks: &[Block]) -> [S::Lanes; N] {
    // The first arm is the same as the second, but is compiled with no checks of length.
    match blocks.get(..N * S::SEGMENTS) {
        Some(full) => generate!(|i| simd.load(&full[i * S::SEGMENTS..])),
        None => generate!(|i| simd.load(blocks.get(i * S::SEGMENTS..).unwrap_or_default())),
    }
}

/// The inverse of [`load_registers`]. Missing blocks are not written.
#[inline(always)]
pub(crate) fn store_registers<S: Simd, const N: usize>(
    _: S,
    registers: [S::Lanes; N],
    blocks: &mut [Block],
) {
    match blocks.get_mut(..N * S::SEGMENTS) {
        Some(full) => {
            for i in 0..N {
                registers[i].store(&mut full[i * S::SEGMENTS..]);
            }
        }
        None => {
            for (i, register) in registers.iter().enumerate() {
                register.store(blocks.get_mut(i * S::SEGMENTS..).unwrap_or_default());
            }
        }
    }
}
