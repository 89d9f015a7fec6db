//! Data-processing instructions on whole words.

use emulator::machine::PC;
use rsemu::cpu::arm::v7m::isa::{BitfieldOp, DpOp, Insn, MiscOp, Operand, Shift, ShiftType};

use super::flags::Flag;
use super::{Core, Unsupported};
use crate::replay::channel::Wire;
use crate::replay::tape::Value;
use crate::replay::tape::function::Function::{self, *};

impl Core<'_> {
    pub(super) fn arithmetic(&mut self, instruction: Insn) -> Result<(), Unsupported> {
        match instruction {
            Insn::DataProc { op, s, rd, rn, operand } => self.data(op, s, rd, rn, operand),
            Insn::ShiftReg { ty, s, rd, rn, rm } => self.shift_by_register(ty, s, rd, rn, rm),
            Insn::Adr { rd, imm, add } => {
                let address = self.apply(if add { Add } else { Sub }, self.aligned_pc(), imm);
                self.finish(rd, address);
            }
            Insn::MovImm16 { top, rd, imm } => {
                let mut result = self.drive(Wire::OperandB, u32::from(imm).into());
                if top {
                    let old = self.first(rd);
                    result = self.tape.blend(0xffff.into(), old, (u32::from(imm) << 16).into());
                }
                self.finish(rd, result);
            }
            Insn::Mul { rd, rn, rm, ra, sub, s } => {
                let [a, b] = self.factors(rn, rm);
                let mut result = self.apply(Mul, a, b);
                if let Some(ra) = ra {
                    result = self.apply(if sub { Sub } else { Add }, self.read(ra), result);
                }
                self.finish(rd, result);
                if s {
                    self.flags.describe(result);
                }
            }
            Insn::MulLong { signed, accumulate, rdlo, rdhi, rn, rm, umaal } => {
                let [a, b] = self.factors(rn, rm);
                let upper = if signed { SignedMulHigh } else { MulHigh };
                let mut result = [self.apply(Mul, a, b), self.apply(upper, a, b)];
                let [low, high] = [self.read(rdlo), self.read(rdhi)];
                if umaal {
                    result = self.add_long(result, [low, 0.into()]);
                    result = self.add_long(result, [high, 0.into()]);
                } else if accumulate {
                    result = self.add_long(result, [low, high]);
                }
                self.finish(rdlo, result[0]);
                self.finish(rdhi, result[1]);
            }
            Insn::Div { signed, rd, rn, rm } => {
                let (a, b) = (self.first(rn), self.second(rm));
                let quotient = self.apply(if signed { SignedDiv } else { Div }, a, b);
                self.finish(rd, quotient);
            }
            Insn::Misc { op, rd, rm } => {
                let word = self.second(rm);
                let result = self.reorder(op, word);
                self.finish(rd, result);
            }
            Insn::Bitfield { op, rd, rn, lsb, width } => {
                let result = self.bitfield(op, rd, rn, lsb.into(), width.into());
                self.finish(rd, result);
            }
            _ => return Err(Unsupported),
        }
        Ok(())
    }

    pub(super) fn aligned_pc(&self) -> u32 {
        self.read(PC as u8).reference & !3
    }

    fn data(&mut self, op: DpOp, sets_flags: bool, rd: u8, rn: u8, operand: Operand) {
        let a = if op.is_unary() { 0.into() } else { self.first(rn) };
        let (b, shifted_out) = match operand {
            Operand::Imm { value, carry } => (
                self.drive(Wire::OperandB, value.into()),
                carry.map(|bit| Flag::Known(u32::from(bit).into())),
            ),
            Operand::Reg { rm, shift } => self.shifted(rm, shift),
        };
        let result = match op {
            DpOp::And | DpOp::Tst => self.apply(And, a, b),
            DpOp::Bic => self.apply(AndNot, a, b),
            DpOp::Orr | DpOp::Mov => self.apply(Or, a, b),
            DpOp::Orn | DpOp::Mvn => {
                let inverse = self.apply(Xor, b, u32::MAX);
                self.apply(Or, a, inverse)
            }
            DpOp::Eor | DpOp::Teq => self.apply(Xor, a, b),
            DpOp::Add | DpOp::Cmn => self.apply(Add, a, b),
            DpOp::Sub | DpOp::Cmp => self.apply(Sub, a, b),
            DpOp::Rsb => self.apply(Sub, b, a),
            DpOp::Adc | DpOp::Sbc => {
                let term = self.apply(Xor, b, if op == DpOp::Sbc { u32::MAX } else { 0 });
                let (sum, carry) = (self.apply(Add, a, term), self.flags.carry.get(&mut self.tape));
                self.apply(Add, sum, carry)
            }
        };
        if op.is_test() {
            self.drive(Wire::Result, result);
        } else {
            self.finish(rd, result);
        }
        if !sets_flags {
            return;
        }

        self.flags.describe(result);
        // A subtraction adds the complement.
        let sum = match op {
            DpOp::Add | DpOp::Cmn | DpOp::Adc => [a, b, result],
            DpOp::Sub | DpOp::Cmp | DpOp::Sbc => [a, self.apply(Xor, b, u32::MAX), result],
            DpOp::Rsb => [self.apply(Xor, a, u32::MAX), b, result],
            _ => return self.flags.carry = shifted_out.unwrap_or(self.flags.carry),
        };
        (self.flags.carry, self.flags.overflow) = (Flag::Carry(sum), Flag::Overflow(sum));
    }

    /// A second operand after the shifter, and the last bit shifted out.
    pub(super) fn shifted(&mut self, register: u8, shift: Shift) -> (Value, Option<Flag>) {
        let (word, distance) = (self.second(register), u32::from(shift.amount));
        let mut result = self.apply(function(shift.ty), word, distance);
        if shift.ty == ShiftType::Rrx {
            let carry = self.flags.carry.get(&mut self.tape);
            let top = self.apply(Lsl, carry, 31);
            result = self.apply(Or, result, top);
        }
        let last = || if shift.ty == ShiftType::Lsl { 32 - distance } else { distance - 1 };
        (self.drive(Wire::Shifter, result), (distance != 0).then(|| Flag::Bit(word, last())))
    }

    fn shift_by_register(&mut self, kind: ShiftType, sets_flags: bool, rd: u8, rn: u8, rm: u8) {
        let (word, distance) = (self.first(rn), self.second(rm));
        let distance = self.apply(And, distance, 0xff);
        let result = self.apply(function(kind), word, distance);
        self.finish(rd, result);
        self.drive(Wire::Shifter, result);
        if sets_flags {
            let one_less = self.apply(Sub, distance, 1);
            let almost = self.apply(function(kind), word, one_less);
            let last = Flag::Bit(almost, if kind == ShiftType::Lsl { 31 } else { 0 });
            let [unmoved, old, last] = [Flag::IsZero(distance), self.flags.carry, last]
                .map(|mut it| it.get(&mut self.tape));
            self.flags.carry = Flag::Known(self.tape.select(unmoved, old, last));
            self.flags.describe(result);
        }
    }

    pub(super) fn factors(&mut self, rn: u8, rm: u8) -> [Value; 2] {
        let (a, b) = (self.first(rn), self.second(rm));
        [self.drive(Wire::FactorA, a), self.drive(Wire::FactorB, b)]
    }

    /// The low word comes first.
    pub(super) fn add_long(&mut self, a: [Value; 2], b: [Value; 2]) -> [Value; 2] {
        let (low, high) = (self.apply(Add, a[0], b[0]), self.apply(Add, a[1], b[1]));
        let carry = self.apply(Below, low, a[0]);
        [low, self.apply(Add, high, carry)]
    }

    fn reorder(&mut self, op: MiscOp, word: Value) -> Value {
        let (first, then, by) = match op {
            MiscOp::Clz => return self.apply(LeadingZeros, word, 0),
            MiscOp::Rbit => return self.apply(ReverseBits, word, 0),
            MiscOp::Rev => (ReverseBytes, Ror, 0),
            MiscOp::Rev16 => (ReverseBytes, Ror, 16),
            MiscOp::Revsh => (ReverseBytes, Asr, 16),
        };
        let reversed = self.apply(first, word, 0);
        self.apply(then, reversed, by)
    }

    fn bitfield(&mut self, op: BitfieldOp, rd: u8, rn: u8, low: u32, width: u32) -> Value {
        let width = width.clamp(1, 32 - low);
        let word = if op == BitfieldOp::Bfc { 0.into() } else { self.second(rn) };
        match op {
            BitfieldOp::Ubfx => self.tape.field(word, low, width, false),
            BitfieldOp::Sbfx => self.tape.field(word, low, width, true),
            BitfieldOp::Bfi | BitfieldOp::Bfc => {
                let (old, moved) = (self.first(rd), self.apply(Lsl, word, low));
                self.tape.blend((u32::MAX >> (32 - width) << low).into(), moved, old)
            }
        }
    }
}

fn function(kind: ShiftType) -> Function {
    match kind {
        ShiftType::Lsl => Lsl,
        ShiftType::Lsr | ShiftType::Rrx => Lsr,
        ShiftType::Asr => Asr,
        ShiftType::Ror => Ror,
    }
}
