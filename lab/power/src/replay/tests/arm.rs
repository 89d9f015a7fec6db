//! The instructions of ARMv7E-M.

use std::collections::BTreeMap;

use rsemu::cpu::arm::v7m::isa::{self, DualMulOp, HalfMulOp, Insn, MemOffset, Size};

use super::*;

const LR: u16 = 14;

/// Whether it computes on r0 to r12 alone, with a result that the architecture defines.
fn is_tested(instruction: Insn) -> bool {
    let is_supported = match instruction {
        Insn::LoadStore { rt, rn, offset, wback, .. } => {
            let indexes_itself = matches!(offset, MemOffset::Reg { rm, .. } if rm == rn);
            !(indexes_itself || (wback && rt == rn))
        }
        Insn::LoadStoreDual { rt, rt2, rn, wback, .. } => !(wback && [rt, rt2].contains(&rn)),
        Insn::LoadStoreMultiple { rn, list, .. } => rn < 13 && (1..1 << 13).contains(&list),
        Insn::Bitfield { lsb, width, .. } => width > 0 && lsb + width <= 32,
        Insn::HalfMul { op, .. } => matches!(op, HalfMulOp::Smul | HalfMulOp::Smla),
        Insn::DualMul { op, .. } => matches!(op, DualMulOp::Smmul | DualMulOp::Smmla),
        Insn::Sat { halves, .. } => !halves,
        Insn::DataProc { .. }
        | Insn::ShiftReg { .. }
        | Insn::Adr { .. }
        | Insn::MovImm16 { .. }
        | Insn::Mul { .. }
        | Insn::MulLong { .. }
        | Insn::Div { .. }
        | Insn::SatQ { .. }
        | Insn::Simd { .. }
        | Insn::Sel { .. }
        | Insn::Pkh { .. }
        | Insn::Extend { .. }
        | Insn::Misc { .. } => true,
        _ => false,
    };
    is_supported && !["sp", "lr", "pc"].iter().any(|name| instruction.to_string().contains(name))
}

/// By mnemonic and width.
fn encodings(random: &mut Random) -> BTreeMap<(String, usize), Vec<Vec<u16>>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for draw in 0..1_000_000 {
        let [first, second] = [(); 2].map(|()| random.word() as u16);
        // The rarest instructions have 0xfa or 0xfb in their first byte, and 0xf in their third.
        let halves = match draw % 8 {
            0 => vec![first % 0xe800],
            1..4 => vec![0xe800 + first % 0x1800, second],
            _ => vec![0xfa00 | first & 0x1ff, 0xf000 | second],
        };
        let instruction = isa::decode(halves[0], halves.get(1).copied().unwrap_or(0));
        if is_tested(instruction) {
            let mnemonic = instruction.to_string().split(' ').next().unwrap().to_owned();
            let some = found.entry((mnemonic, halves.len())).or_default();
            some.extend((some.len() < ENCODINGS).then_some(halves));
        }
    }
    found
}

#[derive(Default)]
struct Assembler(Vec<u16>);

impl Assembler {
    /// `movw` and `movt`.
    fn constant(&mut self, register: u16, word: u32) {
        for (opcode, half) in [(0xf240, word as u16), (0xf2c0, (word >> 16) as u16)] {
            let first = opcode | (half >> 11 & 1) << 10 | half >> 12;
            self.0.extend([first, (half >> 8 & 7) << 12 | register << 8 | half & 0xff]);
        }
    }

    fn and(&mut self, register: u8, byte: u16) {
        self.0.extend([0xf000 | u16::from(register), u16::from(register) << 8 | byte]);
    }

    fn it(&mut self, condition: u16) {
        self.0.push(0xbf08 | condition << 4);
    }

    /// Points the base at `DATA`. Bits of the address differ between the lanes, or else none.
    fn aim(&mut self, instruction: Insn, random: &mut Random) {
        let (base, size, excess) = match instruction {
            Insn::LoadStore { rn, size, offset, .. } => {
                if let MemOffset::Reg { rm, .. } = offset {
                    self.and(rm, 0x3c);
                }
                (rn, size, random.word() as u32 % 4)
            }
            Insn::LoadStoreDual { rn, .. } | Insn::LoadStoreMultiple { rn, .. } => {
                (rn, Size::Word, 0)
            }
            _ => return,
        };
        self.and(base, [0, 0x40 - size.bytes() as u16][random.word() as usize % 2]);
        self.constant(LR, BASE + excess);
        self.0.extend([0xeb00 | u16::from(base), u16::from(base) << 8 | LR]); // add base, lr
    }

    /// Runs the instruction on new operands and flags, and stores 15 words of results.
    fn case(&mut self, halves: &[u16], results: u32, random: &mut Random) {
        let instruction = isa::decode(halves[0], halves.get(1).copied().unwrap_or(0));
        self.constant(LR, DATA.address + random.word() as u32 % 64 * 4);
        self.0.extend([0xe89e, 0x1fff]); // ldm lr, {r0-r12}
        self.0.extend([0x4288, 0xfa82, 0xfe43]); // cmp r0, r1; uadd8 lr, r2, r3
        self.aim(instruction, random);
        let accesses_memory = instruction.to_string().contains(['[', '{']);
        if !accesses_memory && random.word().is_multiple_of(3) {
            self.it(random.word() as u16 % 14);
        }
        self.0.extend(halves);

        self.constant(LR, results);
        self.0.extend([0xe8ae, 0x1fff, 0xf04f, 0x0000]); // stm lr!, {r0-r12}; mov.w r0, #0
        for (bit, condition) in [0, 2, 4, 6, random.word() as u16 % 14].into_iter().enumerate() {
            self.it(condition);
            self.0.extend([0xf040, 1 << bit]); // orr.w r0, r0, #1 << bit
        }
        self.0.extend([0xfaa1, 0xf182, 0xe88e, 0x0003]); // sel r1, r1, r2; stm lr, {r0, r1}
    }
}

#[test]
fn every_lane_agrees_with_the_emulator() {
    let random = &mut Random::new(0);
    let encodings = encodings(random);
    for rare in ["CLZ", "REVSH", "SEL", "UADD8", "UMAAL", "MLS", "BFI", "UXTAB", "LDRD", "RORS"] {
        assert!(encodings.keys().any(|(mnemonic, _)| mnemonic.starts_with(rare)), "no {rare}");
    }
    let traces = traces(random);

    for ((mnemonic, _), cases) in encodings {
        let mut code = Assembler(vec![0xb500]); // push {lr}
        let results = Buffer { address: RESULTS, len: 60 * cases.len() };
        for (halves, results) in cases.iter().zip((RESULTS..).step_by(60)) {
            code.case(halves, results, random);
        }
        code.0.push(0xbd00); // pop {pc}
        compare(&mnemonic, Processor::CortexM4, &code.0, results, &traces);
    }
}
