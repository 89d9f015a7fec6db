//! Eight balanced bits in a register, and the instructions that keep them balanced.
//!
//! A bit `a` is a nibble of four rails, `a ā a ā` from the lowest up. Two rails would not do: no
//! Boolean instruction on two pairs `a ā` and `b b̄` gives a result of constant weight. A constant
//! weight gives a constant distance only from zero, so every instruction follows one that clears
//! its destination, and the latches or buses that it uses.

use core::arch::asm;
use core::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Word, Work, ZEROS};

const ALL_ZEROS: u32 = 0xaaaa_aaaa;
const LOWEST_RAIL: u32 = 0x1111_1111;
const LOW_RAILS: u32 = 0x3333_3333;
const MIDDLE_RAILS: u32 = 0x6666_6666;
const HIGH_RAILS: u32 = 0xcccc_cccc;

#[inline]
pub fn encode(word: u32) -> Word {
    [0, 1, 2, 3].map(|slice| ((word >> slice & LOWEST_RAIL) * 15) ^ ALL_ZEROS)
}

/// One instruction with the result `{d}`, after the one that clears the way.
macro_rules! gate {
    ($instruction:literal, $($operands:tt)*) => {{
        let result: u32;
        // SAFETY: the two instructions touch only their operands.
        unsafe {
            asm!(
                "orr.w {d}, {zero}, {zero}", $instruction,
                d = out(reg) result, zero = in(reg) 0, $($operands)*,
                options(nomem, nostack, preserves_flags),
            );
        }
        result
    }};
}

#[inline(always)]
fn flip<const RAILS: u32>(a: u32) -> u32 {
    gate!("eor.w {d}, {a}, #{rails}", a = in(reg) a, rails = const RAILS)
}

#[inline(always)]
fn keep<const RAILS: u32>(a: u32) -> u32 {
    gate!("and.w {d}, {a}, #{rails}", a = in(reg) a, rails = const RAILS)
}

#[inline(always)]
fn xor(a: u32, b: u32) -> u32 {
    gate!("eor.w {d}, {a}, {b}", a = in(reg) a, b = in(reg) b)
}

#[derive(Clone, Copy)]
pub struct Slice(u32);

impl Slice {
    /// The AND and its complement on the low rails, and the OR and its complement on the high ones.
    #[inline(always)]
    fn and_beside_or(self, other: Self) -> u32 {
        // `a a ā ā` meets `b b̄ b b̄` on exactly one rail.
        let paired = flip::<MIDDLE_RAILS>(self.0);
        let one_hot = gate!("and.w {d}, {a}, {b}", a = in(reg) paired, b = in(reg) other.0);
        xor(one_hot, keep::<MIDDLE_RAILS>(self.0))
    }
}

impl BitAnd for Slice {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        let low = keep::<LOW_RAILS>(self.and_beside_or(other));
        Self(gate!("orr.w {d}, {a}, {a}, lsl #2", a = in(reg) low))
    }
}

impl BitOr for Slice {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        let high = keep::<HIGH_RAILS>(self.and_beside_or(other));
        Self(gate!("orr.w {d}, {a}, {a}, lsr #2", a = in(reg) high))
    }
}

impl BitXor for Slice {
    type Output = Self;

    /// `a a ā ā` and `b b̄ b b̄` give `c c̄ c̄ c`.
    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(flip::<HIGH_RAILS>(xor(flip::<MIDDLE_RAILS>(self.0), other.0)))
    }
}

impl Not for Slice {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(flip::<{ u32::MAX }>(self.0))
    }
}

const fn offset(row: usize, slice: usize) -> usize {
    size_of::<Word>() * row + 4 * (slice % 4)
}

/// Loads a word of zeros from the work area, and then the word at an offset from `$base`.
macro_rules! load {
    ($rows:expr, $base:expr, $offset:expr) => {{
        let word: u32;
        // SAFETY: both offsets lie within the arrays that the references point to.
        unsafe {
            asm!(
                "ldr {d}, [{work}, #{zeros}]", "ldr {d}, [{base}, #{offset}]",
                d = out(reg) word, work = in(reg) &raw const *$rows.0, base = in(reg) $base,
                zeros = const offset(ZEROS, 0), offset = const $offset,
                options(readonly, nostack, preserves_flags),
            );
        }
        word
    }};
}

/// The work area, while [`apart`] runs a job. `ROW` is one of its rows, and `J` a slice.
pub struct Rows<'a>(&'a mut Work);

impl Rows<'_> {
    #[inline(always)]
    pub fn load<const ROW: usize, const J: usize>(&self) -> Slice {
        Slice(load!(self, &raw const *self.0, offset(ROW, J)))
    }

    #[inline(always)]
    pub fn load_key<const WORD: usize, const J: usize>(&self, key: &[Word; 4]) -> Slice {
        Slice(load!(self, key, offset(WORD, J)))
    }

    /// Slice `J` of a word that is shifted left by fewer than eight bits.
    #[inline(always)]
    pub fn load_shifted<const ROW: usize, const J: usize, const BY: usize>(&self) -> Slice {
        const fn distance(slice: usize, by: usize) -> usize {
            (by + 3 - slice) / 4 * 4
        }
        let word = load!(self, &raw const *self.0, offset(ROW, J + 8 - BY));
        let moved = gate!("lsl.w {d}, {a}, #{by}", a = in(reg) word, by = const distance(J, BY));
        Slice(gate!(
            "orr.w {d}, {a}, #{zeros}",
            a = in(reg) moved,
            zeros = const ALL_ZEROS & ((1 << distance(J, BY)) - 1)
        ))
    }

    /// Puts slice `J` of a word where it belongs once the word is rotated left.
    #[inline(always)]
    pub fn store_rotated<const ROW: usize, const J: usize, const BY: usize>(&mut self, a: Slice) {
        let word = if const { J + BY < 4 } {
            a.0
        } else {
            gate!("ror.w {d}, {a}, #{by}", a = in(reg) a.0, by = const 32 - (J + BY) / 4 * 4)
        };
        // SAFETY: the offset lies within the work area.
        unsafe {
            asm!(
                "str {zero}, [{work}, #{offset}]", "str {word}, [{work}, #{offset}]",
                zero = in(reg) 0, word = in(reg) word, work = in(reg) &raw mut *self.0,
                offset = const offset(ROW, J + BY),
                options(nostack, preserves_flags),
            );
        }
    }
}

/// Runs straight-line code on slices in a frame of its own, and then clears all that they passed
/// through, so that none meets an address or a count. A spill would break the balance too. The lab
/// would show that, as a leak under equal weights.
#[inline(never)]
pub fn apart(work: &mut Work, job: impl FnOnce(&mut Rows)) {
    job(&mut Rows(work));
    // SAFETY: it stores a zero over a zero, and declares each register that it clears.
    unsafe {
        asm!(
            "ldr {0}, [{work}, #{zeros}]",
            "str {0}, [{work}, #{zeros}]",
            ".irp register, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}, {10}, {11}",
            "orr.w \\register, {0}, {0}",
            ".endr",
            out(reg) _, out(reg) _, out(reg) _, out(reg) _, out(reg) _, out(reg) _,
            out(reg) _, out(reg) _, out(reg) _, out(reg) _, out(reg) _, out(reg) _,
            work = in(reg) work, zeros = const offset(ZEROS, 0),
            options(nostack, preserves_flags),
        );
    }
}
