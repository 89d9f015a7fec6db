//! The functions of two words into which every instruction is broken.

use multiversion::multiversion;

use crate::replay::Row;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    And,
    AndNot,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    /// The upper half of the unsigned product.
    MulHigh,
    SignedMulHigh,
    /// Division by zero gives zero.
    Div,
    SignedDiv,
    /// Shifts by 32 or more push every bit out.
    Lsl,
    Lsr,
    Asr,
    Ror,
    /// One if the first word is less than the second, and else zero.
    Below,
    SignedBelow,
    /// These three ignore the second word.
    LeadingZeros,
    ReverseBits,
    ReverseBytes,
}

impl Function {
    pub fn of(self, a: u32, b: u32) -> u32 {
        let mut result = [0];
        self.of_each(&[a], &[b], &mut result);
        result[0]
    }

    #[inline(always)]
    fn of_each<const N: usize>(self, a: &[u32; N], b: &[u32; N], out: &mut [u32; N]) {
        let wide = |word: u32| i64::from(word as i32);
        let lanes = Operands { a, b, out };
        match self {
            Self::And => lanes.map(|a, b| a & b),
            Self::AndNot => lanes.map(|a, b| a & !b),
            Self::Or => lanes.map(|a, b| a | b),
            Self::Xor => lanes.map(|a, b| a ^ b),
            Self::Add => lanes.map(u32::wrapping_add),
            Self::Sub => lanes.map(u32::wrapping_sub),
            Self::Mul => lanes.map(u32::wrapping_mul),
            Self::MulHigh => lanes.map(|a, b| ((u64::from(a) * u64::from(b)) >> 32) as u32),
            Self::SignedMulHigh => lanes.map(|a, b| ((wide(a) * wide(b)) >> 32) as u32),
            Self::Div => lanes.map(|a, b| a.checked_div(b).unwrap_or(0)),
            Self::SignedDiv => lanes.map(|a, b| wide(a).checked_div(wide(b)).unwrap_or(0) as u32),
            Self::Lsl => lanes.map(u32::unbounded_shl),
            Self::Lsr => lanes.map(u32::unbounded_shr),
            Self::Asr => lanes.map(|a, b| (a as i32 >> b.min(31)) as u32),
            Self::Ror => lanes.map(u32::rotate_right),
            Self::Below => lanes.map(|a, b| (a < b).into()),
            Self::SignedBelow => lanes.map(|a, b| ((a as i32) < b as i32).into()),
            Self::LeadingZeros => lanes.map(|a, _| a.leading_zeros()),
            Self::ReverseBits => lanes.map(|a, _| a.reverse_bits()),
            Self::ReverseBytes => lanes.map(|a, _| a.swap_bytes()),
        }
    }
}

struct Operands<'a, const N: usize> {
    a: &'a [u32; N],
    b: &'a [u32; N],
    out: &'a mut [u32; N],
}

impl<const N: usize> Operands<'_, N> {
    #[inline(always)]
    fn map(self, function: impl Fn(u32, u32) -> u32) {
        for lane in 0..N {
            self.out[lane] = function(self.a[lane], self.b[lane]);
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn of_rows(function: Function, a: &Row, b: &Row, out: &mut Row) {
    function.of_each(&a.0, &b.0, &mut out.0);
}
