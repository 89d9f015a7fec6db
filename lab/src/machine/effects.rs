//! What an instruction does with registers.

use rsemu::cpu::arm::v7m::isa::{Insn, MemOffset};

use super::{LR, PC};
use crate::firmware::Image;

/// A set of registers, one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Registers(u16);

impl Registers {
    fn of(numbers: &[u8]) -> Self {
        Self(numbers.iter().fold(0, |set, number| set | 1 << number))
    }

    pub fn contains(self, number: usize) -> bool {
        self.0 >> number & 1 == 1
    }
}

impl Iterator for Registers {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

/// Arithmetic whose time depends on its operands on some cores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slow {
    Multiply,
    Divide,
    Shift,
}

#[derive(Clone, Copy)]
pub struct Effects {
    /// Without the program counter. Comparing registers would miss a value written over itself.
    pub written: Registers,
    /// Those from which a load or store makes its address.
    pub addressing: Registers,
    /// The operands that matter: factors, dividend and divisor, or a shift's distance.
    pub slow: Option<(Slow, Registers)>,
}

/// The effects of whatever starts at each address of an image's code.
pub struct EffectsTable(Vec<Effects>);

impl EffectsTable {
    pub fn new(image: &Image) -> Self {
        let effects = |address| {
            let it = image.instruction(address);
            Effects { written: written(it), addressing: addressing(it), slow: slow(it) }
        };
        Self((0..image.code.end()).step_by(2).map(effects).collect())
    }

    #[inline]
    pub fn at(&self, address: u32) -> Effects {
        self.0[address as usize / 2]
    }
}

fn written(instruction: Insn) -> Registers {
    let one = |number: u8| 1u16 << number;
    let when = |condition: bool, set: u16| if condition { set } else { 0 };
    let set = match instruction {
        Insn::DataProc { op, rd, .. } => when(!op.is_test(), one(rd)),
        Insn::LoadStore { load, rt, rn, wback, .. } => when(load, one(rt)) | when(wback, one(rn)),
        Insn::LoadStoreDual { load, rt, rt2, rn, wback, .. } => {
            when(load, one(rt) | one(rt2)) | when(wback, one(rn))
        }
        Insn::LoadStoreMultiple { load, rn, list, wback, .. } => {
            when(load, list) | when(wback, one(rn))
        }
        Insn::LoadLiteral { rt, .. } => one(rt),
        Insn::MulLong { rdlo, rdhi, .. } => one(rdlo) | one(rdhi),
        Insn::BranchLink { .. } | Insn::Blx { .. } => 1 << LR,
        Insn::ShiftReg { rd, .. }
        | Insn::Adr { rd, .. }
        | Insn::MovImm16 { rd, .. }
        | Insn::Mul { rd, .. }
        | Insn::Div { rd, .. }
        | Insn::HalfMul { rd, .. }
        | Insn::DualMul { rd, .. }
        | Insn::Sat { rd, .. }
        | Insn::SatQ { rd, .. }
        | Insn::Simd { rd, .. }
        | Insn::Sel { rd, .. }
        | Insn::Usad { rd, .. }
        | Insn::Pkh { rd, .. }
        | Insn::Extend { rd, .. }
        | Insn::Misc { rd, .. }
        | Insn::Bitfield { rd, .. } => one(rd),
        _ => 0,
    };
    Registers(set & !(1 << PC))
}

fn addressing(instruction: Insn) -> Registers {
    match instruction {
        Insn::LoadStore { rn, offset: MemOffset::Reg { rm, .. }, .. } => Registers::of(&[rn, rm]),
        Insn::LoadStore { rn, .. }
        | Insn::LoadStoreDual { rn, .. }
        | Insn::LoadStoreMultiple { rn, .. } => Registers::of(&[rn]),
        _ => Registers::default(),
    }
}

fn slow(instruction: Insn) -> Option<(Slow, Registers)> {
    match instruction {
        Insn::Mul { rn, rm, .. }
        | Insn::MulLong { rn, rm, .. }
        | Insn::HalfMul { rn, rm, .. }
        | Insn::DualMul { rn, rm, .. } => Some((Slow::Multiply, Registers::of(&[rn, rm]))),
        Insn::Div { rn, rm, .. } => Some((Slow::Divide, Registers::of(&[rn, rm]))),
        Insn::ShiftReg { rm, .. } => Some((Slow::Shift, Registers::of(&[rm]))),
        _ => None,
    }
}
