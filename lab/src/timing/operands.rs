//! The registers whose values can change what an instruction takes.

use emulator::firmware::Image;
use rsemu::cpu::arm::v7m::isa::{Insn, MemOffset};

use super::record::Channel;

/// A channel, and the registers that count on it. A lone one stands twice.
type Operands = Option<(Channel, [u8; 2])>;

/// The operands of whatever starts at each address of an image's code.
pub struct OperandTable {
    start: u32,
    operands: Vec<Operands>,
}

impl OperandTable {
    pub fn new(image: &Image) -> Self {
        let instructions = image.code().step_by(2).map(|address| image.instruction(address));
        Self { start: image.code().start, operands: instructions.map(operands).collect() }
    }

    pub fn at(&self, address: u32) -> Operands {
        self.operands[(address - self.start) as usize / 2]
    }
}

fn operands(instruction: Insn) -> Operands {
    Some(match instruction {
        Insn::LoadStore { rn, offset: MemOffset::Reg { rm, .. }, .. } => {
            (Channel::Addresses, [rn, rm])
        }
        Insn::LoadStore { rn, .. }
        | Insn::LoadStoreDual { rn, .. }
        | Insn::LoadStoreMultiple { rn, .. } => (Channel::Addresses, [rn; 2]),
        Insn::Mul { rn, rm, .. }
        | Insn::MulLong { rn, rm, .. }
        | Insn::HalfMul { rn, rm, .. }
        | Insn::DualMul { rn, rm, .. } => (Channel::Multiplies, [rn, rm]),
        Insn::Div { rn, rm, .. } => (Channel::Divides, [rn, rm]),
        Insn::ShiftReg { rm, .. } => (Channel::Shifts, [rm; 2]),
        _ => return None,
    })
}
