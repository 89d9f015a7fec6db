//! The instructions of RV32IMC.

use emulator::firmware::RiscVInstruction;
use emulator::machine::Step;
use rsemu::cpu::arm::v7m::isa::Size;
use rsemu::cpu::riscv::isa::{self, Fmt, Op};

use super::{Core, Unsupported};
use crate::replay::channel::{Wire, X0};
use crate::replay::tape::function::Function::*;
use crate::replay::tape::{Decision, Value};

impl Core<'_> {
    pub fn execute_riscv(&mut self, it: RiscVInstruction, step: &Step) -> Result<(), Unsupported> {
        self.reach(step.address());
        let [rd, rs1, rs2] = [isa::rd, isa::rs1, isa::rs2].map(|field| X0 + field(it.word) as u8);
        let [immediate, upper] = [isa::imm_i(it.word) as u32, isa::imm_u(it.word) as u32];
        match (it.op, it.format) {
            (Op::Jal | Op::Jalr, _) => {
                if it.op == Op::Jalr {
                    self.tape.require(self.read(rs1), Decision::Branch);
                }
                self.write(rd, (step.address() + it.len).into());
            }
            (Op::Lui | Op::Auipc, _) => {
                let base = if it.op == Op::Lui { 0 } else { step.address() };
                self.drive(Wire::OperandB, upper.into());
                self.finish(rd, base.wrapping_add(upper).into());
            }
            (op, Fmt::R | Fmt::I | Fmt::Shift) => {
                let a = self.first(rs1);
                let b = match it.format {
                    Fmt::R => self.second(rs2),
                    _ => self.drive(Wire::OperandB, immediate.into()),
                };
                let result = self.compute(op, a, b)?;
                self.finish(rd, result);
            }
            (op, Fmt::Branch) => {
                let (a, b) = (self.first(rs1), self.second(rs2));
                let difference = self.apply(Sub, a, b);
                self.drive(Wire::Result, difference);
                let holds = match op {
                    Op::Beq | Op::Bne => self.apply(Below, difference, 1),
                    Op::Blt | Op::Bge => self.apply(SignedBelow, a, b),
                    _ => self.apply(Below, a, b),
                };
                self.tape.require(holds, Decision::Branch);
            }
            (op, Fmt::Load) => {
                let address = self.apply(Add, self.read(rs1), immediate);
                self.load_register(rd, address, size(op), matches!(op, Op::Lb | Op::Lh));
            }
            (op, Fmt::Store) => {
                let address = self.apply(Add, self.read(rs1), isa::imm_s(it.word) as u32);
                self.store(address, size(op), self.read(rs2));
            }
            // What the control registers hold is the same in all lanes, so the emulator's will do.
            (_, Fmt::Csr | Fmt::CsrImm) => {
                if it.format == Fmt::Csr {
                    self.tape.require(self.read(rs1), Decision::Branch);
                }
                self.write(rd, step.x[usize::from(rd - X0)].into());
            }
            (Op::Fence | Op::FenceI, _) => {}
            _ => return Err(Unsupported),
        }
        Ok(())
    }

    fn compute(&mut self, op: Op, a: Value, b: Value) -> Result<Value, Unsupported> {
        let shift = |core: &mut Self, function| {
            let distance = core.apply(And, b, 31);
            let result = core.apply(function, a, distance);
            core.drive(Wire::Shifter, result)
        };
        let multiply = |core: &mut Self, function| {
            let (a, b) = (core.drive(Wire::FactorA, a), core.drive(Wire::FactorB, b));
            core.apply(function, a, b)
        };
        let divide = |core: &mut Self, function| {
            // Division by zero gives all ones.
            let (quotient, by_zero) = (core.apply(function, a, b), core.apply(Below, b, 1));
            core.tape.select(by_zero, u32::MAX.into(), quotient)
        };
        let remainder = |core: &mut Self, function| {
            let quotient = core.apply(function, a, b);
            let multiple = core.apply(Mul, quotient, b);
            core.apply(Sub, a, multiple)
        };
        Ok(match op {
            Op::Add | Op::Addi => self.apply(Add, a, b),
            Op::Sub => self.apply(Sub, a, b),
            Op::And | Op::Andi => self.apply(And, a, b),
            Op::Or | Op::Ori => self.apply(Or, a, b),
            Op::Xor | Op::Xori => self.apply(Xor, a, b),
            Op::Slt | Op::Slti => self.apply(SignedBelow, a, b),
            Op::Sltu | Op::Sltiu => self.apply(Below, a, b),
            Op::Sll | Op::Slli => shift(self, Lsl),
            Op::Srl | Op::Srli => shift(self, Lsr),
            Op::Sra | Op::Srai => shift(self, Asr),
            Op::Mul => multiply(self, Mul),
            Op::Mulh => multiply(self, SignedMulHigh),
            Op::Mulhu => multiply(self, MulHigh),
            Op::Mulhsu => {
                let (unsigned, sign) = (multiply(self, MulHigh), self.apply(Asr, a, 31));
                let excess = self.apply(And, sign, b);
                self.apply(Sub, unsigned, excess)
            }
            Op::Div => divide(self, SignedDiv),
            Op::Divu => divide(self, Div),
            Op::Rem => remainder(self, SignedDiv),
            Op::Remu => remainder(self, Div),
            _ => return Err(Unsupported),
        })
    }
}

fn size(op: Op) -> Size {
    match op {
        Op::Lb | Op::Lbu | Op::Sb => Size::Byte,
        Op::Lh | Op::Lhu | Op::Sh => Size::Half,
        _ => Size::Word,
    }
}
