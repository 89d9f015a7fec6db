//! A Cortex-M4 that runs `N` trials at once, for as long as they take the same branches.
//!
//! Constant-time code takes one path whatever a fault does to its data, so nearly all trials can
//! share the decoding of each instruction, and each register is a [`Row`] of vector lanes. Lane 0
//! leads. A lane that would branch another way is taken out, and goes on as a `Cpu<1>`.

mod arithmetic;
mod board;
mod memory;
mod plain;
mod rare;
mod row;
mod run;
#[cfg(test)]
mod tests;
mod transfers;

use rsemu::cpu::arm::v7m::isa::{Cond, Insn};

pub use board::{Access, Board, Instruction};
use memory::Memory;
pub use memory::Trap;
pub use row::Lanes;
use row::Row;
pub use run::LANES;

pub const SP: u8 = 13;
pub const LR: u8 = 14;
const PC: u8 = 15;

/// The flags follow the registers. N, C and V are the top bits of their rows, and Z is set where
/// its row is zero.
pub const NEGATIVE: u8 = 16;
pub const ZERO: u8 = 17;
pub const CARRY: u8 = 18;
pub const OVERFLOW: u8 = 19;
/// The GE and Q flags, where xPSR has them.
const OTHER_FLAGS: u8 = 20;
/// A row that always holds all ones.
const ONES: u8 = 21;
const ROWS: usize = 22;

const TOP: u32 = 1 << 31;

pub type Position = (u32, u8, u32, u32);

/// Why an instruction was not executed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Halt {
    /// These lanes would go another way than lane 0.
    Split(Lanes),
    /// There is no code here, or the board ends the run here.
    Arrived(u32),
    /// The program asked the debugger to end it.
    Exited,
    /// The processor takes a fault.
    Faulted,
}

#[derive(Clone)]
pub struct Cpu<'b, const N: usize> {
    rows: [Row<N>; ROWS],
    pub pc: u32,
    /// ITSTATE: the next instruction's condition, and then the rest of its block's mask.
    it_state: u8,
    pub memory: Memory<'b, N>,
    /// All ones in the lanes that still count.
    live: Row<N>,
    /// The lanes whose transfers have ended them, each with the reason. The caller empties it.
    pub trapped: Vec<(usize, Trap)>,
    /// The lanes that make no transfer in this instruction.
    idle: Lanes,
    /// One bit for each register and flag that was read. Only a `Cpu<1>` keeps it.
    pub reads: u32,
}

impl<'b, const N: usize> Cpu<'b, N> {
    pub fn new(board: &'b Board) -> Self {
        let mut rows = [Row::ZERO; ROWS];
        rows[usize::from(ONES)] = !Row::ZERO;
        Self::with(rows, 0, 0, Memory::new(board))
    }

    fn with(rows: [Row<N>; ROWS], pc: u32, it_state: u8, memory: Memory<'b, N>) -> Self {
        let (live, idle) = (Row::all(u32::MAX), Lanes::NONE);
        Self { rows, pc, it_state, memory, live, trapped: Vec::new(), idle, reads: 0 }
    }

    /// `M` copies of one lane.
    pub fn copies<const M: usize>(&self, lane: usize) -> Cpu<'b, M> {
        let rows = self.rows.each_ref().map(|row| Row::all(row.0[lane]));
        Cpu::with(rows, self.pc, self.it_state, self.memory.copies(lane))
    }

    /// Puts `other`, which is at the same instruction, into a lane that was retired.
    pub fn adopt(&mut self, lane: usize, other: &Cpu<1>) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| row.0[lane] = other.0[0]);
        self.memory.adopt(lane, &other.memory);
        self.live.0[lane] = u32::MAX;
    }

    /// Equal for two processors that may go on together.
    pub fn position(&self) -> Position {
        (self.pc, self.it_state, self.register(0, SP), self.register(0, LR))
    }

    /// From now on these lanes compute nothing that matters.
    pub fn retire(&mut self, lanes: Lanes) {
        lanes.for_each(|lane| self.live.0[lane] = 0);
    }

    pub fn register(&self, lane: usize, register: u8) -> u32 {
        self.rows[usize::from(register)].0[lane]
    }

    pub fn set_register(&mut self, register: u8, word: u32) {
        self.write(register, Row::all(word));
    }

    /// Inverts a bit of a register, or a flag.
    pub fn flip(&mut self, lane: usize, register: u8, bit: u8) {
        let word = &mut self.rows[usize::from(register)].0[lane];
        match register {
            ZERO => *word = u32::from(*word == 0),
            NEGATIVE.. => *word ^= TOP,
            _ => *word ^= 1 << bit,
        }
    }

    pub fn next_instruction(&self) -> Option<&'b Instruction> {
        self.memory.board.instruction(self.pc)
    }

    /// Goes past the next instruction as if it were a `nop`.
    pub fn skip(&mut self) {
        self.pc += self.next_instruction().map_or(0, |it| it.len);
        self.it_state = advance(self.it_state);
    }

    /// Executes the next instruction, which must not be a jump, except in the lanes `idle`.
    pub fn step_without(&mut self, idle: Lanes) -> Result<(), Halt> {
        let before = self.rows;
        self.idle = idle;
        let stepped = self.step_slowly();
        self.idle = Lanes::NONE;
        for (row, before) in self.rows.iter_mut().zip(&before) {
            idle.for_each(|lane| row.0[lane] = before.0[lane]);
        }
        stepped
    }

    /// [`step`](Self::step), for callers that are not worth a copy of it.
    #[inline(never)]
    pub fn step_slowly(&mut self) -> Result<(), Halt> {
        self.step()
    }

    /// Executes the next instruction, or changes nothing and says why not.
    #[inline(always)]
    pub fn step(&mut self) -> Result<(), Halt> {
        let instruction = self.next_instruction().ok_or(Halt::Arrived(self.pc))?;
        let (mut next, mut it_state) = (self.pc + instruction.len, 0);
        if self.it_state != 0 {
            it_state = advance(self.it_state);
            if !self.holds(Cond(self.it_state >> 4))? {
                (self.pc, self.it_state) = (next, it_state);
                return Ok(());
            }
        }
        // The short encodings set the flags only outside an IT block.
        let may_set_flags = self.it_state == 0 || instruction.len == 4;
        let here = self.pc + 4;
        match instruction.decoded {
            Insn::DataProc { op, s, rd, rn, operand } => {
                let result = self.data(op, op.is_test() || s && may_set_flags, rn, operand);
                match rd {
                    _ if op.is_test() => {}
                    PC => next = self.agreed(result)? & !1,
                    _ => self.write(rd, result),
                }
            }
            Insn::LoadStore { .. }
            | Insn::LoadLiteral { .. }
            | Insn::LoadStoreDual { .. }
            | Insn::LoadStoreMultiple { .. } => {
                next = self.transfer(&instruction.decoded)?.unwrap_or(next);
            }
            Insn::Branch { cond, offset } => {
                if cond.map_or(Ok(true), |cond| self.holds(cond))? {
                    next = here.wrapping_add_signed(offset);
                }
            }
            Insn::Cbz { nonzero, rn, offset } => {
                let is_set = self.read(rn).map(|word| u32::from(word != 0));
                if self.agreed(is_set)? == u32::from(nonzero) {
                    next = here + offset;
                }
            }
            Insn::BranchLink { offset } => {
                self.set_register(LR, next | 1);
                next = here.wrapping_add_signed(offset);
            }
            Insn::Bx { rm } => {
                let target = self.read(rm);
                next = self.destination(target)?;
            }
            Insn::Blx { rm } => {
                let (target, link) = (self.read(rm), next | 1);
                next = self.destination(target)?;
                self.set_register(LR, link);
            }
            Insn::TableBranch { rn, rm, half } => next = here + 2 * self.table(rn, rm, half)?,
            Insn::It { cond, mask } => it_state = cond.0 << 4 | mask,
            Insn::Hint { .. } | Insn::Barrier { .. } | Insn::Cps { .. } => {}
            _ => {
                if !self.arithmetic(&instruction.decoded, may_set_flags) {
                    self.rare(instruction)?;
                }
            }
        }
        (self.pc, self.it_state) = (next, it_state);
        Ok(())
    }

    #[inline(always)]
    fn read(&mut self, register: u8) -> Row<N> {
        if register == PC {
            return Row::all(self.pc + 4);
        }
        if N == 1 {
            self.reads |= 1 << register;
        }
        self.rows[usize::from(register)]
    }

    #[inline(always)]
    fn write(&mut self, register: u8, row: Row<N>) {
        self.rows[usize::from(register)] = row;
        if register == SP {
            self.rows[usize::from(SP)] = row & Row::all(!3);
        }
    }

    /// The live lanes that do not hold what lane 0 does.
    #[inline(always)]
    fn dissenters(&self, row: Row<N>) -> Lanes {
        ((row ^ Row::all(row.0[0])) & self.live).set_lanes()
    }

    #[inline(always)]
    fn agreed(&self, row: Row<N>) -> Result<u32, Halt> {
        match self.dissenters(row) {
            Lanes::NONE => Ok(row.0[0]),
            others => Err(Halt::Split(others)),
        }
    }

    /// A clear low bit asks for Arm code, which a Cortex-M lacks.
    #[inline(always)]
    fn destination(&self, target: Row<N>) -> Result<u32, Halt> {
        let target = self.agreed(target)?;
        if target & 1 == 1 { Ok(target - 1) } else { Err(Halt::Faulted) }
    }

    /// The low bit of a condition inverts it.
    #[inline(always)]
    fn holds(&mut self, Cond(condition): Cond) -> Result<bool, Halt> {
        let kind = condition >> 1;
        let mut holds = match kind {
            0 => self.read(ZERO).map(|word| u32::from(word == 0) << 31),
            1 | 4 => self.read(CARRY),
            2 => self.read(NEGATIVE),
            3 => self.read(OVERFLOW),
            5 | 6 => !(self.read(NEGATIVE) ^ self.read(OVERFLOW)),
            _ => return Ok(true),
        };
        if matches!(kind, 4 | 6) {
            holds = holds.zip(self.read(ZERO), |holds, word| if word == 0 { 0 } else { holds });
        }
        Ok(self.agreed(holds.map(|word| word >> 31))? != u32::from(condition & 1))
    }
}

impl Instruction {
    /// Whether it is a `push` or a `pop`, which moves the caller's registers.
    pub fn keeps_registers(&self) -> bool {
        matches!(self.decoded, Insn::LoadStoreMultiple { rn: SP, wback: true, .. })
    }

    /// Whether skipping it may change which instructions follow, or on what condition.
    pub fn steers(&self) -> bool {
        matches!(
            self.decoded,
            Insn::Branch { .. }
                | Insn::Cbz { .. }
                | Insn::BranchLink { .. }
                | Insn::Bx { .. }
                | Insn::Blx { .. }
                | Insn::TableBranch { .. }
                | Insn::It { .. }
                | Insn::Bkpt { .. }
                | Insn::DataProc { rd: PC, s: false, .. }
                | Insn::LoadStore { rt: PC, .. }
                | Insn::LoadLiteral { rt: PC, .. }
                | Insn::LoadStoreMultiple { list: 0x8000.., .. }
        )
    }
}

fn advance(it_state: u8) -> u8 {
    if it_state & 7 == 0 { 0 } else { it_state & 0xe0 | it_state << 1 & 0x1f }
}
