//! Loads and stores. Lanes whose address is not that of lane 0 are served one by one.

use rsemu::cpu::arm::v7m::isa::{Insn, MemOffset, Size};

use super::memory::{insert, mask};
use super::{Access, Cpu, Halt, Lanes, PC, Row, Trap};

/// An address for each lane, and the lanes in which it is not that of lane 0.
struct Addresses<const N: usize> {
    row: Row<N>,
    strays: Lanes,
}

impl<const N: usize> Cpu<'_, N> {
    /// Returns where to go on, if the instruction loads the program counter.
    #[inline(always)]
    pub(super) fn transfer(&mut self, instruction: &Insn) -> Result<Option<u32>, Halt> {
        let signed = |offset: u32, add| if add { offset } else { offset.wrapping_neg() };
        let (load, rn, moved, wback, start, registers, size) = match *instruction {
            Insn::LoadStore {
                load,
                size,
                signed: extend,
                rt,
                rn,
                offset,
                index,
                add,
                wback,
                ..
            } => {
                let base = self.read(rn);
                let moved = match offset {
                    MemOffset::Imm(offset) => base.plus(signed(offset, add)),
                    MemOffset::Reg { rm, lsl } => {
                        base.zip(self.read(rm), |base, offset| base.wrapping_add(offset << lsl))
                    }
                };
                let start = if index { moved } else { base };
                (load, rn, moved, wback, start, Registers::Pair(rt, None), (size, extend))
            }
            Insn::LoadLiteral { size, signed, rt, imm, add } => {
                let start = Row::all(self.literal(imm, add));
                (true, PC, start, false, start, Registers::Pair(rt, None), (size, signed))
            }
            Insn::LoadStoreDual { load, rt, rt2, rn, imm, index, add, wback } => {
                let base = if rn == PC { Row::all(self.literal(0, true)) } else { self.read(rn) };
                let moved = base.plus(signed(imm, add));
                let start = if index { moved } else { base };
                (load, rn, moved, wback, start, Registers::Pair(rt, Some(rt2)), (Size::Word, false))
            }
            Insn::LoadStoreMultiple { load, rn, list, wback, before } => {
                let base = self.read(rn);
                let moved = base.plus(signed(4 * list.count_ones(), !before));
                let wback = wback && !(load && list >> rn & 1 == 1);
                let start = if before { moved } else { base };
                (load, rn, moved, wback, start, Registers::List(list), (Size::Word, false))
            }
            _ => return Err(Halt::Faulted),
        };

        let at = Addresses { row: start, strays: self.dissenters(start) };
        if !matches!(registers, Registers::Pair(_, None))
            && (start.0[0] % 4 != 0 || !at.strays.is_empty())
        {
            let unaligned = (start & Row::all(3) & self.live).set_lanes();
            unaligned.without(self.idle).for_each(|lane| self.trap(lane, Trap::BusFault));
        }
        // The destination comes first, since the lanes may not agree on it.
        let mut destination = None;
        if load && let Some(offset) = registers.offset_of_pc() {
            let target = self.load(&at, offset, 4);
            destination = Some(self.destination(target)?);
        }
        let (len, unused) = (size.0.bytes(), 32 - 8 * size.0.bytes());
        for (register, offset) in registers.zip((0..).step_by(4)) {
            if !load {
                let row = self.read(register);
                self.store(&at, offset, len, row);
            } else if register != PC {
                let row = self.load(&at, offset, len);
                let extend = |word: u32| ((word << unused) as i32 >> unused) as u32;
                self.write(register, if size.1 { row.map(extend) } else { row });
            }
        }
        if wback {
            self.write(rn, moved);
        }
        Ok(destination)
    }

    pub(super) fn literal(&self, offset: u32, add: bool) -> u32 {
        let base = (self.pc + 4) & !3;
        if add { base.wrapping_add(offset) } else { base.wrapping_sub(offset) }
    }

    /// The entry of `tbb` or `tbh`.
    pub(super) fn table(&mut self, rn: u8, rm: u8, half: bool) -> Result<u32, Halt> {
        let shift = u32::from(half);
        let row = self.read(rn).zip(self.read(rm), |base, index| base.wrapping_add(index << shift));
        self.memory.read(0, self.agreed(row)?, 1 << shift).or(Err(Halt::Faulted))
    }

    #[inline(always)]
    fn load(&mut self, at: &Addresses<N>, offset: u32, len: u32) -> Row<N> {
        let address = at.row.0[0].wrapping_add(offset);
        let (mut row, others) = match self.memory.board.find(address) {
            Some((index, _)) if address % 4 + len <= 4 => {
                let part = |word| word >> (8 * (address % 4)) & mask(len);
                (self.memory.row(index).map(part), at.strays)
            }
            _ => (Row::ZERO, self.live.set_lanes()),
        };
        for lane in others.without(self.idle) {
            match self.memory.read(lane, at.row.0[lane].wrapping_add(offset), len) {
                Ok(word) => row.0[lane] = word,
                Err(trap) => self.trap(lane, trap),
            }
        }
        row
    }

    #[inline(always)]
    fn store(&mut self, at: &Addresses<N>, offset: u32, len: u32, row: Row<N>) {
        let address = at.row.0[0].wrapping_add(offset);
        let others = match self.memory.board.find(address) {
            Some((index, Access::Writable)) if address % 4 + len <= 4 => {
                let place = self.memory.row_mut(index);
                let mut new = place.zip(row, |old, value| insert(old, address, len, value));
                at.strays.with(self.idle).for_each(|lane| new.0[lane] = place.0[lane]);
                *place = new;
                at.strays
            }
            _ => self.live.set_lanes(),
        };
        for lane in others.without(self.idle) {
            let address = at.row.0[lane].wrapping_add(offset);
            if let Err(trap) = self.memory.write(lane, address, len, row.0[lane]) {
                self.trap(lane, trap);
            }
        }
    }

    #[cold]
    fn trap(&mut self, lane: usize, trap: Trap) {
        if self.live.0[lane] != 0 {
            self.retire(Lanes::only(lane));
            self.trapped.push((lane, trap));
        }
    }
}

/// The registers of a transfer, in the order of their addresses.
#[derive(Clone, Copy)]
enum Registers {
    Pair(u8, Option<u8>),
    List(u16),
}

impl Registers {
    #[inline(always)]
    fn offset_of_pc(self) -> Option<u32> {
        match self {
            Self::Pair(PC, _) => Some(0),
            Self::List(list @ 0x8000..) => Some(4 * (list.count_ones() - 1)),
            _ => None,
        }
    }
}

impl Iterator for Registers {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let register;
        (register, *self) = match *self {
            Self::Pair(first, second) => (first, Self::List(second.map_or(0, |it| 1 << it))),
            Self::List(0) => return None,
            Self::List(list) => (list.trailing_zeros() as u8, Self::List(list & (list - 1))),
        };
        Some(register)
    }
}
