//! The plain instructions that nearly all of a cipher consists of, decoded so that one jump
//! executes each.

use rsemu::cpu::arm::v7m::isa::{DpOp, Insn, MemOffset, Operand, ShiftType, Size};

use super::{Access, Cpu, Instruction, NEGATIVE, ONES, PC, Row, SP, ZERO};

#[derive(Clone, Copy)]
enum Operation {
    Move,
    And,
    AndNot,
    Or,
    Xor,
    Add,
    Subtract,
    Load,
    Store,
    LoadTwo,
    StoreTwo,
}

/// The second operand is `rm`, rotated right and ANDed with `word`. That covers shifts, and with
/// the row of ones constants. A transfer of `rd`, and perhaps `rm`, has `word` as its offset.
#[derive(Clone, Copy)]
pub struct Plain {
    operation: Operation,
    rd: u8,
    rn: u8,
    rm: u8,
    rotation: u8,
    /// N and Z. An instruction that sets the others is not plain.
    sets_flags: bool,
    len: u8,
    word: u32,
}

impl Plain {
    pub fn new(instruction: &Instruction) -> Option<Self> {
        use Operation::*;
        let offset = |offset: u32, add| if add { offset } else { offset.wrapping_neg() };
        let (operation, rd, rn, (rm, rotation, word), sets_flags) = match instruction.decoded {
            Insn::DataProc { op, s, rd, rn, operand } => {
                let operation = match op {
                    DpOp::Mov => Move,
                    DpOp::And => And,
                    DpOp::Bic => AndNot,
                    DpOp::Orr => Or,
                    DpOp::Eor => Xor,
                    DpOp::Add if !s => Add,
                    DpOp::Sub if !s => Subtract,
                    _ => return None,
                };
                let operand = match operand {
                    Operand::Imm { value, carry } if !s || carry.is_none() => (ONES, 0, value),
                    Operand::Reg { rm, shift } if shift.is_none() => (rm, 0, u32::MAX),
                    Operand::Reg { rm, shift } if !s && shift.amount < 32 => match shift.ty {
                        ShiftType::Ror => (rm, shift.amount, u32::MAX),
                        ShiftType::Lsr => (rm, shift.amount, u32::MAX >> shift.amount),
                        ShiftType::Lsl => (rm, 32 - shift.amount, u32::MAX << shift.amount),
                        _ => return None,
                    },
                    _ => return None,
                };
                (operation, rd, if op.is_unary() { rd } else { rn }, operand, s)
            }
            Insn::LoadStore {
                load,
                size: Size::Word,
                rt,
                rn,
                offset: MemOffset::Imm(imm),
                index: true,
                add,
                wback: false,
                ..
            } => (if load { Load } else { Store }, rt, rn, (rt, 0, offset(imm, add)), false),
            Insn::LoadStoreDual { load, rt, rt2, rn, imm, index: true, add, wback: false } => {
                (if load { LoadTwo } else { StoreTwo }, rt, rn, (rt2, 0, offset(imm, add)), false)
            }
            _ => return None,
        };
        let len = instruction.len as u8;
        let is_plain =
            rd != SP && ![rd, rn, rm].contains(&PC) && !matches!((operation, rm), (LoadTwo, SP));
        is_plain.then_some(Self { operation, rd, rn, rm, rotation, sets_flags, len, word })
    }
}

impl<const N: usize> Cpu<'_, N> {
    /// Executes up to `most` instructions for as long as they are plain, and returns how many.
    #[inline(always)]
    pub fn run_plain(&mut self, most: usize) -> usize {
        let (board, mut pc, mut done) = (self.memory.board, self.pc, 0);
        if self.it_state != 0 {
            return 0;
        }
        while done < most
            && let Some(plain) = board.plain(pc)
            && self.execute_plain(plain).is_some()
        {
            (pc, done) = (pc + u32::from(plain.len), done + 1);
        }
        self.pc = pc;
        done
    }

    /// Does nothing, and returns `None`, for a transfer that needs more care.
    #[inline(always)]
    fn execute_plain(&mut self, plain: &Plain) -> Option<()> {
        let [rd, rn, rm] = [plain.rd as usize, plain.rn as usize, plain.rm as usize];
        let (a, base) = (&self.rows[rn], self.rows[rn].0[0]);
        let b = |word: u32| word.rotate_right(plain.rotation.into()) & plain.word;
        self.rows[rd] = match plain.operation {
            Operation::Move => self.rows[rm].map(b),
            Operation::And => a.zip(self.rows[rm], |a, m| a & b(m)),
            Operation::AndNot => a.zip(self.rows[rm], |a, m| a & !b(m)),
            Operation::Or => a.zip(self.rows[rm], |a, m| a | b(m)),
            Operation::Xor => a.zip(self.rows[rm], |a, m| a ^ b(m)),
            Operation::Add => a.zip(self.rows[rm], |a, m| a.wrapping_add(b(m))),
            Operation::Subtract => a.zip(self.rows[rm], |a, m| a.wrapping_sub(b(m))),
            Operation::Load => self.memory.row(self.common_word(a, plain.word)?.0),
            Operation::LoadTwo => {
                let (first, _) = self.common_word(a, plain.word)?;
                let (second, _) = self.memory.board.find(base.wrapping_add(plain.word) + 4)?;
                self.rows[rm] = self.memory.row(second);
                self.memory.row(first)
            }
            Operation::Store => {
                let (index, Access::Writable) = self.common_word(a, plain.word)? else {
                    return None;
                };
                *self.memory.row_mut(index) = self.rows[rd];
                return Some(());
            }
            Operation::StoreTwo => {
                let first = self.common_word(a, plain.word)?;
                let second = self.memory.board.find(base.wrapping_add(plain.word) + 4)?;
                let [(first, Access::Writable), (second, Access::Writable)] = [first, second]
                else {
                    return None;
                };
                *self.memory.row_mut(first) = self.rows[rd];
                *self.memory.row_mut(second) = self.rows[rm];
                return Some(());
            }
        };
        if plain.sets_flags {
            self.rows[usize::from(NEGATIVE)] = self.rows[rd];
            self.rows[usize::from(ZERO)] = self.rows[rd];
        }
        Some(())
    }

    /// The word of memory that all lanes mean, if they mean one.
    #[inline(always)]
    fn common_word(&self, base: &Row<N>, offset: u32) -> Option<(usize, Access)> {
        let address = base.0[0].wrapping_add(offset);
        let is_common = ((*base ^ Row::all(base.0[0])) & self.live).is_zero();
        self.memory.board.find(address).filter(|_| is_common && address.is_multiple_of(4))
    }
}
