//! Decoding an image's RISC-V code.

use rsemu::cpu::riscv::disasm;
use rsemu::cpu::riscv::isa::{self, Fmt, Op, Xlen};

use super::Image;

#[derive(Clone, Copy)]
pub struct RiscVInstruction {
    pub op: Op,
    pub format: Fmt,
    /// Its 32-bit encoding, to which a compressed instruction is expanded.
    pub word: u32,
    /// In bytes.
    pub len: u32,
}

impl Image {
    /// `None` if it is illegal.
    pub fn riscv_instruction(&self, address: u32) -> Option<RiscVInstruction> {
        let word = self.word(address);
        let (word, len) = if isa::is_32bit(word as u16) {
            (word, 4)
        } else {
            (isa::expand(word as u16, Xlen::Rv32)?, 2)
        };
        let found = isa::decode(word, Xlen::Rv32)?;
        Some(RiscVInstruction { op: found.op, format: found.fmt, word, len })
    }

    pub(super) fn riscv_text(&self, address: u32) -> String {
        let text = |it: RiscVInstruction| disasm::format_word(it.word, address.into(), Xlen::Rv32);
        self.riscv_instruction(address).map_or("an illegal instruction".into(), text)
    }
}
