//! Loads and stores.

use emulator::machine::{Entropy, PC};
use rsemu::cpu::arm::v7m::isa::{Insn, MemOffset, Size};

use super::{Core, Unsupported};
use crate::replay::channel::{Traffic, Wire};
use crate::replay::tape::function::Function::*;
use crate::replay::tape::memory::Held;
use crate::replay::tape::{Decision, Value};

impl Core<'_> {
    pub(super) fn transfer(&mut self, instruction: Insn) -> Result<(), Unsupported> {
        let direction = |add| if add { Add } else { Sub };
        match instruction {
            Insn::LoadStore { load, size, signed, rt, rn, offset, index, add, wback, .. } => {
                let offset = match offset {
                    MemOffset::Imm(offset) => offset.into(),
                    MemOffset::Reg { rm, lsl } => self.apply(Lsl, self.read(rm), u32::from(lsl)),
                };
                let moved = self.apply(direction(add), self.read(rn), offset);
                let address = if index { moved } else { self.read(rn) };
                if load {
                    self.load_register(rt, address, size, signed);
                } else {
                    self.store(address, size, self.read(rt));
                }
                if wback {
                    self.write(rn, moved);
                }
            }
            Insn::LoadLiteral { size, signed, rt, imm, add } => {
                let address = self.apply(direction(add), self.aligned_pc(), imm);
                self.load_register(rt, address, size, signed);
            }
            Insn::LoadStoreDual { load, rt, rt2, rn, imm, index, add, wback } => {
                let base = if rn == PC as u8 { self.aligned_pc().into() } else { self.read(rn) };
                let moved = self.apply(direction(add), base, imm);
                self.words(load, if index { moved } else { base }, [rt, rt2]);
                if wback {
                    self.write(rn, moved);
                }
            }
            Insn::LoadStoreMultiple { load, rn, list, wback, before } => {
                let moved = self.apply(direction(!before), self.read(rn), 4 * list.count_ones());
                let registers = (0..16).filter(|register| list >> register & 1 == 1);
                self.words(load, if before { moved } else { self.read(rn) }, registers);
                if wback && !(load && list >> rn & 1 == 1) {
                    self.write(rn, moved);
                }
            }
            Insn::TableBranch { rn, rm, half } => {
                let offset = self.apply(Lsl, self.read(rm), u32::from(half));
                let address = self.apply(Add, self.read(rn), offset);
                let distance = self.load(address, if half { Size::Half } else { Size::Byte });
                self.tape.require(distance, Decision::Branch);
            }
            _ => return Err(Unsupported),
        }
        Ok(())
    }

    pub(super) fn receive(&mut self, Entropy { address, len, source }: Entropy) {
        for offset in 0..len {
            let word = self.memory.load(&mut self.tape, (source + 4 * offset).into()).value;
            self.store((address + offset).into(), Size::Byte, word);
        }
    }

    fn words(&mut self, load: bool, start: Value, registers: impl IntoIterator<Item = u8>) {
        for (register, offset) in registers.into_iter().zip((0u32..).step_by(4)) {
            let address = self.apply(Add, start, offset);
            if load {
                self.load_register(register, address, Size::Word, false);
            } else {
                self.store(address, Size::Word, self.read(register));
            }
        }
    }

    pub(super) fn load_register(&mut self, register: u8, address: Value, size: Size, signed: bool) {
        let mut value = self.load(address, size);
        if signed {
            value = self.tape.field(value, 0, 8 * size.bytes(), true);
        }
        self.write(register, value);
    }

    fn load(&mut self, address: Value, size: Size) -> Value {
        if !self.is_aligned(address, size) {
            return (0..size.bytes()).fold(0.into(), |value, offset| {
                let address = self.apply(Add, address, offset);
                let byte = self.load(address, Size::Byte);
                let byte = self.apply(Lsl, byte, 8 * offset);
                self.apply(Or, value, byte)
            });
        }
        let position = self.select_address(address, size);
        let word = self.memory.load(&mut self.tape, address).value;
        self.drive(Wire::Load, word);
        self.carry_load(address, word);
        let lowered = self.apply(Lsr, word, position);
        let value = self.apply(And, lowered, mask(size));
        self.drive(Wire::DataBus, value)
    }

    pub(super) fn store(&mut self, address: Value, size: Size, register: Value) {
        if !self.is_aligned(address, size) {
            for offset in 0..size.bytes() {
                let address = self.apply(Add, address, offset);
                let byte = self.apply(Lsr, register, 8 * offset);
                self.store(address, Size::Byte, byte);
            }
            return;
        }
        let position = self.select_address(address, size);
        let value = self.apply(And, register, mask(size));
        self.drive(Wire::DataBus, value);
        self.drive(Wire::Store, value);
        self.use_bank(Traffic::Stores, address, value);
        let old = self.memory.load(&mut self.tape, address);
        let mut word = value;
        if size != Size::Word {
            self.probes.weight(&mut self.tape, Wire::Store, value);
            let place = self.apply(Lsl, mask(size), position);
            let raised = self.apply(Lsl, value, position);
            word = self.tape.blend(place, raised, old.value);
        }
        self.probes.transition(&mut self.tape, Wire::Memory, old, word);
        let new = Held { value: word, since: Some(self.tape.step) };
        self.memory.store(&mut self.tape, address, new);
    }

    /// An access that is not aligned goes byte by byte.
    fn is_aligned(&mut self, address: Value, size: Size) -> bool {
        let excess = self.apply(And, address, size.bytes() - 1);
        self.tape.require(excess, Decision::Alignment) == 0
    }

    /// Puts an aligned address on the bus, and gives the bit of its word at which it starts.
    fn select_address(&mut self, address: Value, size: Size) -> Value {
        self.drive(Wire::AddressBus, address);
        self.probes.weight(&mut self.tape, Wire::AddressBus, address);
        let byte = self.apply(And, address, 4 - size.bytes());
        self.apply(Lsl, byte, 3)
    }
}

fn mask(size: Size) -> u32 {
    u32::MAX >> (32 - 8 * size.bytes())
}
