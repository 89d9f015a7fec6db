//! The common instructions on registers.

use rsemu::cpu::arm::v7m::isa::{BitfieldOp, DpOp, ExtendOp, Insn, MiscOp, Operand, ShiftType};

use super::{CARRY, Cpu, NEGATIVE, OVERFLOW, PC, Row, TOP, ZERO};

impl<const N: usize> Cpu<'_, N> {
    /// Sets the flags if asked to, and leaves writing the result to the caller.
    #[inline(always)]
    pub(super) fn data(&mut self, op: DpOp, sets_flags: bool, rn: u8, operand: Operand) -> Row<N> {
        use DpOp::*;
        let is_sum = matches!(op, Add | Cmn | Adc | Sub | Cmp | Sbc | Rsb);
        let b = self.operand(operand, sets_flags && !is_sum);
        let a = if op.is_unary() { b } else { self.read(rn) };
        let result = match op {
            And | Tst => a & b,
            Bic => a & !b,
            Orr | Mov => a | b,
            Orn => a | !b,
            Mvn => !b,
            Eor | Teq => a ^ b,
            _ => {
                // A subtraction adds the complement, and a carry.
                let (a, b, carry) = match op {
                    Add | Cmn => (a, b, Row::ZERO),
                    Adc => (a, b, self.read(CARRY)),
                    Sbc => (a, !b, self.read(CARRY)),
                    Rsb => (!a, b, Row::all(TOP)),
                    _ => (a, !b, Row::all(TOP)),
                };
                let sum = a.zip(b, u32::wrapping_add);
                let sum = sum.zip(carry, |sum, carry| sum.wrapping_add(carry >> 31));
                if sets_flags {
                    self.write(CARRY, a & b | (a | b) & !sum);
                    self.write(OVERFLOW, (a ^ sum) & (b ^ sum));
                }
                sum
            }
        };
        if sets_flags {
            self.describe(result);
        }
        result
    }

    #[inline(always)]
    fn operand(&mut self, operand: Operand, sets_carry: bool) -> Row<N> {
        let (register, shift) = match operand {
            Operand::Imm { value, carry } => {
                if let (true, Some(carry)) = (sets_carry, carry) {
                    self.set_register(CARRY, u32::from(carry) << 31);
                }
                return Row::all(value);
            }
            Operand::Reg { rm, shift } => (rm, shift),
        };
        let (row, by) = (self.read(register), u32::from(shift.amount));
        if shift.is_none() {
            return row;
        }
        let shifted = match shift.ty {
            ShiftType::Lsl => row.map(|word| word << by),
            ShiftType::Lsr => row.map(|word| word >> 1 >> (by - 1)),
            ShiftType::Asr => row.map(|word| (word as i32 >> by.min(31)) as u32),
            ShiftType::Ror => row.map(|word| word.rotate_right(by)),
            ShiftType::Rrx => row.zip(self.read(CARRY), |word, carry| word >> 1 | carry & TOP),
        };
        if sets_carry {
            let to_top = if shift.ty == ShiftType::Lsl { by - 1 } else { 32 - by.max(1) };
            self.write(CARRY, row.map(|word| word << to_top));
        }
        shifted
    }

    #[inline(always)]
    fn describe(&mut self, result: Row<N>) {
        self.write(NEGATIVE, result);
        self.write(ZERO, result);
    }

    /// Returns whether the instruction is one of these.
    #[inline(always)]
    pub(super) fn arithmetic(&mut self, instruction: &Insn, may_set_flags: bool) -> bool {
        let (rd, result, sets_flags) = match *instruction {
            Insn::MovImm16 { top: false, rd, imm } => (rd, Row::all(imm.into()), false),
            Insn::MovImm16 { rd, imm, .. } => {
                (rd, self.read(rd).map(|word| word & 0xffff | u32::from(imm) << 16), false)
            }
            Insn::Adr { rd, imm, add } => (rd, Row::all(self.literal(imm, add)), false),
            Insn::ShiftReg { ty, s, rd, rn, rm } => {
                (rd, self.shift_by_register(ty, s && may_set_flags, rn, rm), s)
            }
            Insn::Mul { rd, rn, rm, ra, sub, s } => {
                let product = self.read(rn).zip(self.read(rm), u32::wrapping_mul);
                match ra {
                    Some(ra) if sub => (rd, self.read(ra).zip(product, u32::wrapping_sub), s),
                    Some(ra) => (rd, self.read(ra).zip(product, u32::wrapping_add), s),
                    None => (rd, product, s),
                }
            }
            Insn::Extend { op: op @ (ExtendOp::Uxtb | ExtendOp::Uxth), rd, rn, rm, rotate } => {
                let mask = if op == ExtendOp::Uxtb { 0xff } else { 0xffff };
                let part = self.read(rm).map(|word| word.rotate_right(rotate.into()) & mask);
                let base = if rn == PC { Row::ZERO } else { self.read(rn) };
                (rd, base.zip(part, u32::wrapping_add), false)
            }
            Insn::Misc { op: MiscOp::Rev, rd, rm } => {
                (rd, self.read(rm).map(u32::swap_bytes), false)
            }
            Insn::Bitfield { op, rd, rn, lsb, width } if width > 0 && lsb + width <= 32 => {
                let (above, outside) = (32 - lsb - width, 32 - width);
                let mask = u32::MAX >> outside << lsb;
                let result = match op {
                    BitfieldOp::Ubfx => self.read(rn).map(|word| word << above >> outside),
                    BitfieldOp::Sbfx => {
                        self.read(rn).map(|word| ((word << above) as i32 >> outside) as u32)
                    }
                    BitfieldOp::Bfc => self.read(rd).map(|word| word & !mask),
                    BitfieldOp::Bfi => {
                        self.read(rd).zip(self.read(rn), |old, new| old & !mask | new << lsb & mask)
                    }
                };
                (rd, result, false)
            }
            _ => return false,
        };
        self.write(rd, result);
        if sets_flags && may_set_flags {
            self.describe(result);
        }
        true
    }

    #[inline(always)]
    fn shift_by_register(&mut self, kind: ShiftType, sets_carry: bool, rn: u8, rm: u8) -> Row<N> {
        let (row, distance) = (self.read(rn), self.read(rm) & Row::all(0xff));
        if sets_carry {
            let to_top = if kind == ShiftType::Lsl { 0 } else { 31 };
            let last = shifted(kind, row, distance.plus(u32::MAX)).map(|word| word << to_top);
            let moved = distance.map(|by| if by == 0 { 0 } else { u32::MAX });
            self.write(CARRY, last & moved | self.rows[usize::from(CARRY)] & !moved);
        }
        shifted(kind, row, distance)
    }
}

#[inline(always)]
fn shifted<const N: usize>(kind: ShiftType, row: Row<N>, distance: Row<N>) -> Row<N> {
    match kind {
        ShiftType::Lsl => row.zip(distance, u32::unbounded_shl),
        ShiftType::Lsr => row.zip(distance, u32::unbounded_shr),
        ShiftType::Asr => row.zip(distance, |word, by| (word as i32 >> by.min(31)) as u32),
        ShiftType::Ror | ShiftType::Rrx => row.zip(distance, u32::rotate_right),
    }
}
