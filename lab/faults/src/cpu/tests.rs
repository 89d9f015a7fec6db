//! Random instructions on random states, against `rsemu`.

use std::collections::HashSet;
use std::mem::discriminant;

use results::Random;
use rsemu::cpu::arm::v7m::{isa, xpsr};

use super::rare::Reference;
use super::*;

/// Arm leaves most uses of SP and PC as plain registers unpredictable, and a few other encodings.
fn is_comparable(instruction: Insn) -> bool {
    let text = instruction.to_string();
    let is_stack_or_jump = matches!(
        instruction,
        Insn::LoadStoreMultiple { list: 1..0x2000 | 0x4000..0x6000 | 0x8000..0xa000, rn: ..PC, .. }
            | Insn::LoadStore { rn: SP, rt: ..SP, offset: isa::MemOffset::Imm(_), wback: false, .. }
            | Insn::LoadLiteral { rt: ..SP, .. }
            | Insn::TableBranch { rm: ..SP, .. }
    );
    let is_modelled = !matches!(
        instruction,
        Insn::Mrs { .. }
            | Insn::Msr { .. }
            | Insn::Cps { .. }
            | Insn::Hint { .. }
            | Insn::Bkpt { .. }
            | Insn::Svc { .. }
            | Insn::Udf { .. }
            | Insn::Coproc { .. }
            | Insn::Undefined
            | Insn::ClearExclusive
            | Insn::LoadStoreExclusive { .. }
            | Insn::LoadStoreMultiple { list: 0, .. }
    );
    let is_unpredictable = match instruction {
        Insn::LoadStore { rt, rn, wback, .. } => wback && rn == rt,
        Insn::LoadStoreDual { rt, rt2, rn, wback, .. } => {
            rt == rt2 || wback && [rt, rt2].contains(&rn)
        }
        Insn::LoadStoreMultiple { load, rn, list, wback, .. } => {
            list >> SP & 1 == 1 || !load && wback && list >> rn & 1 == 1
        }
        Insn::Bitfield { lsb, width, .. } => width == 0 || lsb + width > 32,
        _ => false,
    };
    is_modelled
        && !is_unpredictable
        && (is_stack_or_jump || !(text.contains("sp") || text.contains("pc")))
}

#[test]
fn each_lane_does_what_rsemu_does() {
    let (random, mut kinds) = (&mut Random::new(1), HashSet::new());
    for _ in 0..30_000 {
        let wide = [0, 0xe800, 0xf800][random.word() as usize % 3];
        let instruction = Instruction::new([random.word() as u16 | wide, random.word() as u16]);
        if !is_comparable(instruction.decoded) {
            continue;
        }
        let mut ram = random.bytes(Reference::RAM as usize);
        let code = instruction.encoding.map(u16::to_le_bytes);
        ram[Reference::CODE as usize..][..4].copy_from_slice(code.as_flattened());
        let mut board = Board::default();
        board.add(0..Reference::RAM, Access::Writable);
        board.load(0, &ram);
        board.decode(Reference::CODE..Reference::CODE + 2, |_| instruction.encoding);

        let mut cpu = Cpu::<2>::new(&board);
        let masks = [u32::MAX, 0x1fc, 0x1fc, 0xff, 0x3f, 0x8000_0001];
        let mask = masks[random.word() as usize % masks.len()];
        for register in 0..PC {
            cpu.write(register, Row([0; 2].map(|_| random.word() as u32 & mask)));
        }
        // Transfers take another path where the lanes agree on an address.
        for register in (0..PC).filter(|_| random.word().is_multiple_of(2)).collect::<Vec<_>>() {
            cpu.set_register(register, cpu.register(1, register));
        }
        for flag in NEGATIVE..OTHER_FLAGS {
            cpu.write(flag, Row([0; 2].map(|_| random.word() as u32 & TOP)));
        }
        cpu.set_register(OTHER_FLAGS, random.word() as u32 & xpsr::GE);
        cpu.pc = Reference::CODE;
        // One in four is the only instruction of an IT block.
        let condition = (random.word() % 56) as u8;
        if condition < 14 && !instruction.steers() {
            cpu.it_state = condition << 4 | 8;
        }

        let mut before = cpu.regs(1);
        before.xpsr |= u32::from(cpu.it_state >> 2) << 10;
        let reference = Reference::new();
        reference.ram.write_at(0, &ram).unwrap();
        let expected = reference.step(instruction.encoding, before);
        let mut alone = cpu.copies::<1>(1);
        let mut plain = cpu.clone();
        let stepped = [alone.step_slowly(), cpu.step_slowly()];
        let is_plain = plain.run_plain(1) == 1;
        let context = format!("{} from {before:x?}", instruction.decoded);
        if expected.in_handler() || expected.xpsr & xpsr::T == 0 {
            // Large addresses may be those of the board's peripherals.
            let is_refused = stepped[0].is_err() || !alone.trapped.is_empty();
            // `rsemu` refuses a table of halfwords at an odd address, which no compiler makes.
            let has_table = matches!(instruction.decoded, Insn::TableBranch { half: true, .. });
            assert!(is_refused || has_table || mask > Reference::RAM, "{context}");
            continue;
        }
        reference.ram.read_at(0, &mut ram).unwrap();
        let mut results = vec![(alone.regs(0), alone.memory.bytes(0, 0, ram.len()))];
        if stepped[1].is_ok() {
            results.push((cpu.regs(1), cpu.memory.bytes(1, 0, ram.len())));
        }
        if is_plain {
            results.push((plain.regs(1), plain.memory.bytes(1, 0, ram.len())));
        }
        for (after, memory) in results {
            let expected = (expected.r, expected.xpsr & !xpsr::IT_MASK);
            assert_eq!((after.r, after.xpsr), expected, "{context}");
            assert!(memory.as_ref() == Some(&ram), "{context}");
        }
        kinds.insert(discriminant(&instruction.decoded));
    }
    assert!(kinds.len() >= 25, "only {} kinds of instruction were compared", kinds.len());
}
