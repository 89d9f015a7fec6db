//! A core whose words stand for all lanes. Executing an instruction writes it to the tape.
//!
//! The emulator chooses the path. A branch only requires every lane to decide as it did.

mod arithmetic;
mod buses;
mod exceptions;
mod flags;
mod packed;
mod riscv;
mod transfers;

use emulator::machine::{LR, PC, ROLES, Step};
use rsemu::cpu::arm::v7m::Regs;
use rsemu::cpu::arm::v7m::isa::{Cond, Insn};

use super::channel::{Wire, X0};
use super::tape::function::Function;
use super::tape::memory::{Held, Memory};
use super::tape::probes::Probes;
use super::tape::words::Words;
use super::tape::{Decision, Value, Writer};
use flags::Flags;

pub use exceptions::Exceptions;

/// The replay does not have this instruction.
pub struct Unsupported;

/// Special registers below this number include the flags.
const FIRST_SYSTEM_REGISTER: u8 = 5;

pub struct Core<'a> {
    pub tape: Writer,
    pub memory: Memory<'a>,
    pub probes: Probes,
    /// If the pair test wants them.
    pub words: Option<Words<'a>>,
    pub flags: Flags,
    wires: [Held; Wire::COUNT],
    /// One in the lanes that execute this instruction, which an IT block may vary.
    executed: Value,
}

impl<'a> Core<'a> {
    pub fn new(memory: Memory<'a>, words: Option<Words<'a>>) -> Self {
        Self {
            tape: Writer::new(),
            memory,
            probes: Probes::new(),
            words,
            flags: Flags::clear(),
            wires: [Held { value: 0.into(), since: None }; Wire::COUNT],
            executed: 1.into(),
        }
    }

    /// Starts a call. The latches keep what the last one left.
    pub fn enter(&mut self, registers: &Regs) {
        let mut x = [0; 32];
        ROLES.iter().for_each(|&(arm, riscv)| x[riscv] = registers.r[arm]);
        for (held, &word) in self.wires.iter_mut().zip(registers.r.iter().chain(&x)) {
            *held = Held { value: word.into(), since: None };
        }
        self.flags = Flags::clear();
    }

    pub fn read(&self, register: u8) -> Value {
        self.wires[usize::from(register)].value
    }

    /// The first register that does not hold what the emulator's does.
    pub fn difference(&self, step: &Step) -> Option<u8> {
        let (first, words) =
            if step.x.is_empty() { (0, &step.after.r[..PC]) } else { (X0, step.x) };
        (first..).zip(words).find(|&(it, &word)| self.read(it).reference != word).map(|it| it.0)
    }

    fn held(&self, wire: Wire) -> Held {
        self.wires[wire.index()]
    }

    fn reach(&mut self, address: u32) {
        if let Some(words) = &mut self.words {
            words.reach(&mut self.tape, address);
        }
    }

    pub fn execute(&mut self, instruction: Insn, step: &Step) -> Result<(), Unsupported> {
        self.reach(step.address());
        self.wires[PC].value = (step.address() + 4).into();
        let condition = it_condition(step.before.xpsr);
        self.executed = self.flags.test(&mut self.tape, condition.unwrap_or(Cond::AL));
        if self.executed.constant().is_none()
            && let Some(decision) = changes_timing(instruction)
        {
            self.executed = self.tape.require(self.executed, decision).into();
        }
        if self.executed.constant() == Some(0) {
            return Ok(());
        }

        let old_flags = self.flags;
        self.dispatch(instruction, step)?;
        if self.executed.constant().is_none() {
            self.flags.keep_where(&mut self.tape, self.executed, old_flags);
        }
        Ok(())
    }

    fn dispatch(&mut self, instruction: Insn, step: &Step) -> Result<(), Unsupported> {
        match instruction {
            Insn::Branch { cond, .. } => {
                let taken = self.flags.test(&mut self.tape, cond.unwrap_or(Cond::AL));
                self.tape.require(taken, Decision::Branch);
            }
            Insn::Cbz { rn, .. } => {
                let is_zero = self.apply(Function::Below, self.read(rn), 1);
                self.tape.require(is_zero, Decision::Branch);
            }
            Insn::Bx { rm } => self.write(PC as u8, self.read(rm)),
            Insn::BranchLink { .. } => self.write(LR as u8, step.after.r[LR].into()),
            Insn::Blx { rm } => {
                self.write(PC as u8, self.read(rm));
                self.write(LR as u8, step.after.r[LR].into());
            }
            Insn::Mrs { rd, sysm: FIRST_SYSTEM_REGISTER.. } => {
                self.write(rd, step.after.r[usize::from(rd)].into());
            }
            Insn::Msr { rn, sysm: FIRST_SYSTEM_REGISTER.., .. } => {
                self.tape.require(self.read(rn), Decision::Branch);
            }
            // The machine has served a call of the host.
            Insn::Bkpt { .. } => {
                step.entropy.inspect(|&entropy| self.receive(entropy));
                self.write(0, step.after.r[0].into());
            }
            Insn::It { .. } | Insn::Hint { .. } | Insn::Barrier { .. } | Insn::Cps { .. } => {}
            _ => {
                return self
                    .arithmetic(instruction)
                    .or_else(|Unsupported| self.transfer(instruction))
                    .or_else(|Unsupported| self.packed(instruction));
            }
        }
        Ok(())
    }

    fn apply(&mut self, function: Function, a: impl Into<Value>, b: impl Into<Value>) -> Value {
        self.tape.apply(function, a, b)
    }

    /// Puts a value on a wire, and returns it.
    fn drive(&mut self, wire: Wire, value: Value) -> Value {
        let old = self.wires[wire.index()];
        let new = self.tape.select(self.executed, value, old.value);
        self.probes.transition(&mut self.tape, wire, old, new);
        self.wires[wire.index()] = Held { value: new, since: Some(self.tape.step) };
        if let Some(words) = &mut self.words {
            words.note(&mut self.tape, wire, new);
        }
        value
    }

    fn write(&mut self, register: u8, value: Value) {
        if usize::from(register) == PC {
            self.tape.require(value, Decision::Branch);
        } else if register != X0 {
            self.drive(Wire::Register(register), value);
            let written = self.read(register);
            self.probes.weight(&mut self.tape, Wire::Register(register), written);
        }
    }

    /// Reads a register as the first operand.
    fn first(&mut self, register: u8) -> Value {
        self.drive(Wire::OperandA, self.read(register))
    }

    /// Reads a register as the second operand, or as the only one.
    fn second(&mut self, register: u8) -> Value {
        self.drive(Wire::OperandB, self.read(register))
    }

    /// Writes the result of a data-processing instruction.
    fn finish(&mut self, register: u8, result: Value) {
        self.write(register, result);
        self.drive(Wire::Result, result);
    }
}

/// The condition of the next instruction, if it is in an IT block.
pub fn it_condition(xpsr: u32) -> Option<Cond> {
    const MASK: u32 = 0b11 << 25 | 0b11 << 10;
    (xpsr & MASK != 0).then_some(Cond((xpsr >> 12 & 0xf) as u8))
}

/// Whether skipping an instruction shows in the time or on the bus.
fn changes_timing(instruction: Insn) -> Option<Decision> {
    match instruction {
        Insn::Branch { .. }
        | Insn::BranchLink { .. }
        | Insn::Bx { .. }
        | Insn::Blx { .. }
        | Insn::TableBranch { .. }
        | Insn::DataProc { rd: 15, s: false, .. }
        | Insn::LoadStoreMultiple { list: 0x8000.., .. }
        | Insn::Mrs { .. }
        | Insn::Msr { .. } => Some(Decision::Branch),
        Insn::LoadStore { .. }
        | Insn::LoadLiteral { .. }
        | Insn::LoadStoreDual { .. }
        | Insn::LoadStoreMultiple { .. } => Some(Decision::ConditionalAccess),
        _ => None,
    }
}
