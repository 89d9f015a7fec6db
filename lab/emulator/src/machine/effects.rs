//! What an instruction does with registers.

use rsemu::cpu::arm::v7m::isa::{Insn, MemOffset};

use crate::firmware::Image;

/// A set of registers, one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Registers(u16);

impl Registers {
    fn of(numbers: &[u8]) -> Self {
        Self(numbers.iter().fold(0, |set, number| set | 1 << number))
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
    /// Those from which a load or store makes its address.
    pub addressing: Registers,
    /// The operands that matter: factors, dividend and divisor, or a shift's distance.
    pub slow: Option<(Slow, Registers)>,
}

/// The effects of whatever starts at each address of an image's code.
pub struct EffectsTable {
    start: u32,
    effects: Vec<Effects>,
}

impl EffectsTable {
    pub fn new(image: &Image) -> Self {
        let effects = |address| {
            let it = image.instruction(address);
            Effects { addressing: addressing(it), slow: slow(it) }
        };
        Self { start: image.code().start, effects: image.code().step_by(2).map(effects).collect() }
    }

    #[inline]
    pub fn at(&self, address: u32) -> Effects {
        self.effects[(address - self.start) as usize / 2]
    }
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
