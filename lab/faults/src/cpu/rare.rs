//! The instructions that cipher code seldom runs. `rsemu` executes them, one lane at a time.

use std::sync::Arc;

use results::Random;
use rsemu::core::space::{AddressSpace, RamStore, Region};
use rsemu::cpu::arm::v7m::isa::{Insn, SimdMode, SimdShape};
use rsemu::cpu::arm::v7m::{ArmV7m, Config, Regs, xpsr};

use super::{CARRY, Cpu, Halt, Instruction, NEGATIVE, OTHER_FLAGS, OVERFLOW, PC, Row, SP, ZERO};

const SEMIHOSTING: u8 = 0xab;
const SYS_READ: u32 = 0x06;
const SYS_EXIT: [u32; 2] = [0x18, 0x20];
/// No seed is longer. A damaged length must not keep the lab busy.
const LONGEST_READ: u32 = 4096;

/// A processor with a little RAM at address 0, and its code in the middle of that.
pub(super) struct Reference {
    core: ArmV7m,
    pub ram: Arc<RamStore>,
}

impl Reference {
    pub const RAM: u32 = 1 << 10;
    pub const CODE: u32 = Self::RAM / 2;

    pub fn new() -> Self {
        let (ram, space) = (Arc::new(RamStore::new(Self::RAM.into())), AddressSpace::new("", 32));
        space.topology().map(Region::ram("", ram.clone()), 0).expect("the space is empty");
        let core = ArmV7m::new(Config::CORTEX_M4.with_bit_band(false));
        core.attach_space(Arc::new(space));
        // The first step is the reset.
        core.step();
        Self { core, ram }
    }

    pub fn step(&self, encoding: [u16; 2], mut before: Regs) -> Regs {
        let bytes = encoding.map(u16::to_le_bytes);
        self.ram.write_at(Self::CODE.into(), bytes.as_flattened()).expect("the code lies in RAM");
        before.r[usize::from(PC)] = Self::CODE;
        self.core.set_regs(before);
        self.core.step();
        self.core.regs()
    }
}

thread_local! {
    static REFERENCE: Reference = Reference::new();
}

impl<const N: usize> Cpu<'_, N> {
    #[inline(never)]
    pub(super) fn rare(&mut self, instruction: &Instruction) -> Result<(), Halt> {
        let sources = match instruction.decoded {
            Insn::Bkpt { imm: SEMIHOSTING } => return self.semihosting(),
            // Only interrupts and privileges hang on these, and neither is modelled.
            Insn::Msr { sysm: 16.., .. } => return Ok(()),
            Insn::Mrs { rd, sysm: 16.. } => {
                self.set_register(rd, 0);
                return Ok(());
            }
            Insn::Simd { mode: SimdMode::Unsigned, shape: SimdShape::Add8, rd, rn, rm } => {
                self.add_bytes(rd, rn, rm);
                return Ok(());
            }
            Insn::Sel { rd, rn, rm } => {
                let spread = |flags: u32| (((flags >> 16 & 15) * 0x0020_4081) & 0x0101_0101) * 0xff;
                let chosen = self.rows[usize::from(OTHER_FLAGS)].map(spread);
                let result = self.read(rn) & chosen | self.read(rm) & !chosen;
                self.write(rd, result);
                return Ok(());
            }
            Insn::Misc { rm, .. } | Insn::Sat { rn: rm, .. } => [rm; 4],
            Insn::MulLong { accumulate, umaal, rdlo, rdhi, rn, rm, .. } if accumulate || umaal => {
                [rn, rm, rdlo, rdhi]
            }
            Insn::HalfMul { rn, rm, ra, .. }
            | Insn::DualMul { rn, rm, ra, .. }
            | Insn::Usad { rn, rm, ra, .. } => [rn, rm, ra, ra],
            Insn::MulLong { rn, rm, .. }
            | Insn::Div { rn, rm, .. }
            | Insn::SatQ { rn, rm, .. }
            | Insn::Simd { rn, rm, .. }
            | Insn::Pkh { rn, rm, .. }
            | Insn::Extend { rn, rm, .. } => [rn, rm, rn, rm],
            _ => return Err(Halt::Faulted),
        };
        for register in sources {
            self.read(register);
        }
        for lane in self.live.set_lanes() {
            let after = REFERENCE.with(|it| it.step(instruction.encoding, self.regs(lane)));
            for register in 0..usize::from(PC) {
                self.rows[register].0[lane] = after.r[register];
            }
            self.rows[usize::from(OTHER_FLAGS)].0[lane] = after.xpsr & (xpsr::GE | xpsr::Q);
        }
        Ok(())
    }

    /// One lane, outside any IT block.
    pub(super) fn regs(&self, lane: usize) -> Regs {
        let of = |register| self.register(lane, register);
        let flags =
            [of(NEGATIVE) >> 31, (of(ZERO) == 0).into(), of(CARRY) >> 31, of(OVERFLOW) >> 31];
        let flags = flags.iter().fold(0, |all, flag| all << 1 | flag) << 28;
        let r = std::array::from_fn(|it| if it as u8 == PC { self.pc } else { of(it as u8) });
        Regs { r, msp: of(SP), xpsr: xpsr::T | flags | of(OTHER_FLAGS), ..Regs::new() }
    }

    /// `uadd8`, which with `sel` is the addition in frames.
    fn add_bytes(&mut self, rd: u8, rn: u8, rm: u8) {
        let (a, b, tops) = (self.read(rn), self.read(rm), Row::all(0x8080_8080));
        let sum = (a & !tops).zip(b & !tops, u32::wrapping_add) ^ (a ^ b) & tops;
        let gather = |carries: u32| (carries >> 7).wrapping_mul(0x1020_4080) >> 28 << 16;
        let flags = ((a & b | (a | b) & !sum) & tops).map(gather);
        self.write(OTHER_FLAGS, self.rows[usize::from(OTHER_FLAGS)] & Row::all(xpsr::Q) | flags);
        self.write(rd, sum);
    }

    /// Every file holds random bytes, and every other request succeeds.
    fn semihosting(&mut self) -> Result<(), Halt> {
        let (request, block) = (self.read(0), self.read(1));
        let request = self.agreed(request)?;
        if SYS_EXIT.contains(&request) {
            return Err(Halt::Exited);
        }
        if request == SYS_READ {
            for lane in self.live.set_lanes() {
                let word = |at| self.memory.read(lane, block.0[lane].wrapping_add(at), 4);
                let (Ok(buffer), Ok(len)) = (word(4), word(8)) else { continue };
                for address in (0..len.min(LONGEST_READ)).map(|at| buffer.wrapping_add(at)) {
                    let byte = Random::word_at(self.memory.board.entropy, address.into());
                    self.memory.write(lane, address, 1, byte as u32).ok();
                }
            }
        }
        self.set_register(0, 0);
        Ok(())
    }
}
