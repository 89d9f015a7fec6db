//! Vector registers, and the choice among them at run time.
//!
//! A [`Simd`] value is a token: only detection makes one, so it proves that the processor has
//! its instructions. Vectors are made only from tokens and other vectors, and prove the same.

use super::scan::Scan;
use super::{Alu, Block, Register, generate};

/// Implements an operator or trait methods with one intrinsic each.
#[allow(unused_macros, reason = "some targets have no vectors")]
macro_rules! intrinsics {
    ($($method:ident = $intrinsic:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: a vector exists only on a processor that has its instructions.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

/// Implements the bitwise operators of a vector.
#[allow(unused_macros, reason = "some targets have no vectors")]
macro_rules! bitwise {
    ($vector:ty: $xor:ident, $and:ident, $or:ident) => {
        impl core::ops::BitXor for $vector {
            type Output = Self;
            intrinsics!(bitxor = $xor;);
        }

        impl core::ops::BitAnd for $vector {
            type Output = Self;
            intrinsics!(bitand = $and;);
        }

        impl core::ops::BitOr for $vector {
            type Output = Self;
            intrinsics!(bitor = $or;);
        }

        impl core::ops::Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.simd().splat(!0)
            }
        }
    };
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[path = "x86/mod.rs"]
pub(crate) mod arch;

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
#[path = "neon.rs"]
pub(crate) mod arch;

#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
)))]
pub(crate) mod arch {
    #[inline(always)]
    pub(crate) fn dispatch<K: super::Kernel>(kernel: K) -> K::Output {
        kernel.portable()
    }
}

#[cfg(test)]
mod tests;

pub(crate) use arch::dispatch;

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

    /// Loads one block into each segment. Missing blocks read as zeros.
    fn load(self, blocks: &[Block]) -> Self::Lanes;

    /// Loads the same block into every segment.
    fn broadcast(self, block: &Block) -> Self::Lanes;

    #[inline(always)]
    fn splat_byte(self, byte: u8) -> Self::Lanes {
        self.splat(u32::from_ne_bytes([byte; 4]))
    }
}

/// A vector register. [`Alu`] treats it as 32-bit lanes. Nothing here crosses a segment.
pub(crate) trait Vector: Alu + Scan {
    /// Stores each segment to a block. Missing blocks are not written.
    fn store(self, blocks: &mut [Block]);

    /// Hides the value from the optimiser, which otherwise rewrites shuffles and gates.
    fn opaque(self) -> Self;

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

/// Work that has a form for vector registers and one for processors without them.
///
/// [`dispatch`] calls `vector` inside [`Register::enter`], so mark it `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;

    fn vector<S: Simd>(self, simd: S) -> Self::Output;

    fn portable(self) -> Self::Output;
}

/// The name of the back end that [`dispatch`] chooses.
pub(crate) fn backend_name() -> &'static str {
    struct Name;

    impl Kernel for Name {
        type Output = &'static str;

        fn vector<S: Simd>(self, _: S) -> &'static str {
            S::NAME
        }

        fn portable(self) -> &'static str {
            "portable"
        }
    }

    dispatch(Name)
}

/// Transposes the 4 x 4 matrix of words in each segment.
#[inline(always)]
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
        Some(full) => generate(
            #[inline(always)]
            |i| simd.load(&full[i * S::SEGMENTS..]),
        ),
        None => generate(
            #[inline(always)]
            |i| simd.load(blocks.get(i * S::SEGMENTS..).unwrap_or_default()),
        ),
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
