//! An RV32IMC core in machine mode.
//!
//! RISC-V defines no timing, so instructions cost what their equivalents do on the emulated
//! Cortex-M4. That is close to a two-stage core such as Ibex.

use std::sync::Arc;

use rsemu::core::space::AddressSpace;
use rsemu::cpu::arm::v7m::Regs;
use rsemu::cpu::riscv::csr::{Extensions, status};
use rsemu::cpu::riscv::isa::{self, Fmt, Op};
use rsemu::cpu::riscv::{Config, Hart};

use super::{Executed, LR, PC, RETURN, SP};
use crate::firmware::Image;

/// Traps go to this address, which holds no code.
const TRAP: u32 = RETURN + 4;

/// The numbers of Arm's registers, and of those that have their roles.
pub const ROLES: [(usize, usize); 6] = [(0, 10), (1, 11), (2, 12), (3, 13), (SP, 2), (LR, 1)];

pub struct Core(Hart);

pub struct Run<'a> {
    hart: &'a Hart,
    image: &'a Image,
    x: [u32; 32],
}

impl Core {
    pub fn new(space: AddressSpace) -> Self {
        let ext = Extensions { m: true, c: true, ..Extensions::I };
        let hart = Hart::new(Config { ext, misaligned: false, pmp_count: 0, ..Config::rv32gc() });
        hart.attach_space(Arc::new(space));
        Self(hart)
    }

    pub fn start<'a>(&'a self, image: &'a Image, registers: Regs) -> Run<'a> {
        let (hart, mut x) = (&self.0, [0; 32]);
        for (arm, riscv) in ROLES {
            x[riscv] = registers.r[arm];
        }
        (0..).zip(x).for_each(|(number, word)| hart.set_x(number, word.into()));
        hart.set_pc(registers.r[PC].into());
        let mut csrs = hart.csrs();
        csrs.mtvec = TRAP.into();
        csrs.mstatus = if registers.primask { 0 } else { status::MIE };
        hart.set_csrs(csrs);
        Run { hart, image, x }
    }
}

impl super::Run for Run<'_> {
    fn step(&mut self, before: &Regs, after: &mut Regs) -> Option<Executed> {
        let instruction = self.image.riscv_instruction(before.r[PC])?;
        self.hart.step();
        // No instruction writes another register than the one in this field.
        let written = isa::rd(instruction.word);
        self.x[written as usize] = self.hart.x(written) as u32;
        for (arm, riscv) in ROLES {
            after.r[arm] = self.x[riscv];
        }
        after.r[PC] = self.hart.pc() as u32;
        after.primask = match instruction.format {
            Fmt::Csr | Fmt::CsrImm => self.hart.csrs().mstatus & status::MIE == 0,
            _ => before.primask,
        };
        let cycles = match (instruction.format, instruction.op) {
            _ if after.r[PC] != before.r[PC] + instruction.len => 3,
            (_, Op::Div | Op::Divu | Op::Rem | Op::Remu) => 3,
            (Fmt::Load | Fmt::Store, op) if op != Op::Jalr => 2,
            (_, Op::Mulh | Op::Mulhsu | Op::Mulhu) => 2,
            _ => 1,
        };
        (after.r[PC] != TRAP).then_some(Executed { cycles, entropy: None })
    }

    fn x(&self) -> &[u32] {
        &self.x
    }
}
