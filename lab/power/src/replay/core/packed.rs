//! Instructions on bytes and halfwords, and those that saturate.
//!
//! The Q flag is not kept: only `mrs` can read it, and the replay refuses that.

use rsemu::cpu::arm::v7m::isa::{
    DualMulOp, ExtendOp, HalfMulOp, Insn, SatQOp, Shift, ShiftType, SimdMode, SimdShape,
};

use super::flags::Flag;
use super::{Core, Unsupported};
use crate::replay::tape::Value;
use crate::replay::tape::function::Function::{self, *};

/// In the place of an accumulator, it means that there is none.
const NO_REGISTER: u8 = 15;

impl Core<'_> {
    pub(super) fn packed(&mut self, instruction: Insn) -> Result<(), Unsupported> {
        let (rd, result) = match instruction {
            Insn::Extend { op, rd, rn, rm, rotate } => (rd, self.extend(op, rn, rm, rotate)),
            Insn::Pkh { tb, rd, rn, rm, shift } => {
                let (a, (b, _)) = (self.first(rn), self.shifted(rm, shift));
                (rd, self.tape.blend(if tb { 0xffff_0000 } else { 0xffff }.into(), a, b))
            }
            Insn::Sel { rd, rn, rm } => {
                let (a, b) = (self.first(rn), self.second(rm));
                (rd, self.tape.blend(self.flags.greater_or_equal, a, b))
            }
            Insn::Simd { mode, shape, rd, rn, rm } => (rd, self.parallel(mode, shape, rn, rm)),
            Insn::SatQ { op, rd, rn, rm } => {
                let (mut term, word) = (self.first(rn), self.second(rm));
                if matches!(op, SatQOp::Qdadd | SatQOp::Qdsub) {
                    term = self.saturating(Add, term, term);
                }
                let adds = matches!(op, SatQOp::Qadd | SatQOp::Qdadd);
                (rd, self.saturating(if adds { Add } else { Sub }, word, term))
            }
            Insn::Sat { unsigned, halves: false, rd, rn, imm, shift } => {
                let (word, _) = self.shifted(rn, shift);
                (rd, self.saturate(word, imm.into(), !unsigned))
            }
            Insn::HalfMul {
                op: op @ (HalfMulOp::Smul | HalfMulOp::Smla),
                rd,
                rn,
                rm,
                ra,
                x,
                y,
            } => {
                let [a, b] = self.factors(rn, rm);
                let a = self.tape.field(a, 16 * u32::from(x), 16, true);
                let b = self.tape.field(b, 16 * u32::from(y), 16, true);
                let product = self.apply(Mul, a, b);
                let term = if op == HalfMulOp::Smla { self.read(ra) } else { 0.into() };
                (rd, self.apply(Add, product, term))
            }
            Insn::DualMul { op: op @ (DualMulOp::Smmul | DualMulOp::Smmla), rd, rn, rm, ra, x } => {
                let [a, b] = self.factors(rn, rm);
                let product = [self.apply(Mul, a, b), self.apply(SignedMulHigh, a, b)];
                let term = if op == DualMulOp::Smmla { self.read(ra) } else { 0.into() };
                let rounding = u32::from(x) << 31;
                (rd, self.add_long(product, [rounding.into(), term])[1])
            }
            _ => return Err(Unsupported),
        };
        self.finish(rd, result);
        Ok(())
    }

    fn extend(&mut self, op: ExtendOp, rn: u8, rm: u8, rotation: u8) -> Value {
        let term = if rn == NO_REGISTER { 0.into() } else { self.first(rn) };
        let (word, _) = self.shifted(rm, Shift { ty: ShiftType::Ror, amount: rotation });
        let signed = matches!(op, ExtendOp::Sxtb | ExtendOp::Sxth | ExtendOp::Sxtb16);
        let width = if matches!(op, ExtendOp::Sxth | ExtendOp::Uxth) { 16 } else { 8 };
        let low = self.tape.field(word, 0, width, signed);
        let low = self.apply(Add, term, low);
        if !matches!(op, ExtendOp::Sxtb16 | ExtendOp::Uxtb16) {
            return low;
        }
        let high = self.tape.field(word, 16, width, signed);
        let high = self.apply(Lsl, high, 16);
        let high = self.apply(Add, term, high);
        self.tape.blend(0xffff.into(), low, high)
    }

    /// The parallel additions and subtractions.
    fn parallel(&mut self, mode: SimdMode, shape: SimdShape, rn: u8, rm: u8) -> Value {
        let (functions, exchange): (&[_], _) = match shape {
            SimdShape::Add8 => (&[Add; 4], 0),
            SimdShape::Sub8 => (&[Sub; 4], 0),
            SimdShape::Add16 => (&[Add; 2], 0),
            SimdShape::Sub16 => (&[Sub; 2], 0),
            SimdShape::Asx => (&[Sub, Add], 16),
            SimdShape::Sax => (&[Add, Sub], 16),
        };
        let (width, signed) = (32 / functions.len() as u32, !mode.is_unsigned());
        let (a, b) = (self.first(rn), self.second(rm));
        let b = self.apply(Ror, b, exchange);
        let (mut result, mut flags) = (Value::from(0), Value::from(0));
        for (&function, low) in functions.iter().zip((0..).step_by(width as usize)) {
            let [a, b] = [a, b].map(|word| self.tape.field(word, low, width, signed));
            let exact = self.apply(function, a, b);
            let part = match mode {
                SimdMode::Signed | SimdMode::Unsigned => exact,
                SimdMode::SignedSat | SimdMode::UnsignedSat => self.saturate(exact, width, signed),
                SimdMode::SignedHalve | SimdMode::UnsignedHalve => self.apply(Asr, exact, 1),
            };
            let (mask, part) = (u32::MAX >> (32 - width) << low, self.apply(Lsl, part, low));
            result = self.tape.blend(mask.into(), part, result);

            let least: u32 = if !signed && function == Add { 1 << width } else { 0 };
            let is_less = self.apply(SignedBelow, exact, least);
            let flag = self.apply(Sub, is_less, 1);
            flags = self.tape.blend(mask.into(), flag, flags);
        }
        if mode.sets_ge() {
            self.flags.greater_or_equal = flags;
        }
        result
    }

    /// Adds or subtracts signed words.
    fn saturating(&mut self, function: Function, a: Value, b: Value) -> Value {
        let wrapped = self.apply(function, a, b);
        let term = self.apply(Xor, b, if function == Sub { u32::MAX } else { 0 });
        let overflows = Flag::Overflow([a, term, wrapped]).get(&mut self.tape);
        let sign = self.apply(Asr, a, 31);
        let limit = self.apply(Xor, sign, i32::MAX as u32);
        self.tape.select(overflows, limit, wrapped)
    }

    /// Clamps a signed word to `bits` bits.
    fn saturate(&mut self, word: Value, bits: u32, signed: bool) -> Value {
        let most = 1u32.unbounded_shl(bits - u32::from(signed)).wrapping_sub(1);
        let least = if signed { !most } else { 0 };
        let (under, over) =
            (self.apply(SignedBelow, word, least), self.apply(SignedBelow, most, word));
        let raised = self.tape.select(under, least.into(), word);
        self.tape.select(over, most.into(), raised)
    }
}
