//! The instructions of RV32IMC.

use std::collections::BTreeMap;

use rsemu::cpu::riscv::isa::{self, Ext, Fmt, Op, Xlen};

use super::*;

/// The test's own pointer. The two registers below it hold the return address and the stack.
const POINTER: u32 = 3;
const OPERANDS: std::ops::Range<u32> = 4..32;

/// A 32-bit instruction, and its encoding, which may be compressed.
type Case = (u32, Vec<u16>);

fn halves(word: u32) -> Vec<u16> {
    vec![word as u16, (word >> 16) as u16]
}

fn format(word: u32) -> Fmt {
    isa::decode(word, Xlen::Rv32).unwrap().fmt
}

/// Its mnemonic, if it goes on to the next instruction and leaves the test's registers alone.
fn tested(word: u32) -> Option<&'static str> {
    let it = isa::decode(word, Xlen::Rv32).filter(|it| matches!(it.ext, Ext::I | Ext::M))?;
    let is_free = |register| register == 0 || OPERANDS.contains(&register);
    let has_base = OPERANDS.contains(&isa::rs1(word));
    let is_tested = match it.fmt {
        Fmt::Shift => is_free(isa::rd(word)) && isa::shamt(word) < 32,
        Fmt::R | Fmt::I | Fmt::U => is_free(isa::rd(word)),
        Fmt::Load => is_free(isa::rd(word)) && has_base,
        Fmt::Store => has_base,
        _ => false,
    };
    (is_tested && it.op != Op::Jalr).then(|| it.op.mnemonic())
}

/// By mnemonic and width.
fn encodings(random: &mut Random) -> BTreeMap<(&'static str, usize), Vec<Case>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for draw in 0..400_000 {
        let bits = random.word() as u32;
        let case = match draw % 4 {
            0 => isa::expand(bits as u16, Xlen::Rv32).map(|word| (word, vec![bits as u16])),
            // Operations on two registers have few bits set at the top.
            1 => Some(bits & 0x43ff_ff80 | 0x33).map(|word| (word, halves(word))),
            _ => Some((bits | 3, halves(bits | 3))),
        };
        if let Some(case) = case
            && let Some(mnemonic) = tested(case.0)
        {
            let some = found.entry((mnemonic, case.1.len())).or_default();
            some.extend((some.len() < ENCODINGS).then_some(case));
        }
    }
    found
}

#[derive(Default)]
struct Assembler(Vec<u16>);

impl Assembler {
    fn immediate(&mut self, opcode: u32, rd: u32, rs1: u32, immediate: u32) {
        self.0.extend(halves(immediate << 20 | rs1 << 15 | rd << 7 | opcode));
    }

    /// `lui` and `addi`.
    fn point_at(&mut self, address: u32) {
        self.0.extend(halves((address + 0x800) & !0xfff | POINTER << 7 | 0x37));
        self.immediate(0x13, POINTER, POINTER, address & 0xfff);
    }

    /// Points the base at `DATA`. Bits of the address differ between the lanes, or else none.
    fn aim(&mut self, word: u32, random: &mut Random) {
        let offset = match format(word) {
            Fmt::Load => isa::imm_i(word),
            Fmt::Store => isa::imm_s(word),
            _ => return,
        };
        let (base, size) = (isa::rs1(word), 1 << (isa::funct3(word) & 3));
        self.immediate(0x7013, base, base, [0, 0x40 - size][random.word() as usize % 2]); // andi
        self.point_at(BASE + (offset as u32).wrapping_neg() % size);
        self.immediate(0x33, base, base, POINTER); // add
    }

    /// Runs the instruction on new operands, and stores the registers.
    fn case(&mut self, (word, encoding): &Case, results: u32, random: &mut Random) {
        self.point_at(DATA.address + random.word() as u32 % 64 * 4);
        for register in OPERANDS {
            self.immediate(0x2003, register, POINTER, 4 * register); // lw
        }
        self.aim(*word, random);
        self.0.extend(encoding);
        self.point_at(results);
        for register in 0..32 {
            let offset = 4 * register;
            self.immediate(0x2023, offset & 31, POINTER, offset & !31 | register); // sw
        }
    }
}

#[test]
fn every_lane_agrees_with_the_emulator() {
    let random = &mut Random::new(0);
    let (encodings, traces) = (encodings(random), traces(random));
    // RV32I has 29 instructions that neither branch nor trap, and M has 8.
    assert_eq!(encodings.keys().filter(|&&(_, width)| width == 2).count(), 29 + 8);
    assert!(encodings.contains_key(&("sw", 1)) && encodings.contains_key(&("srai", 1)));

    for ((mnemonic, _), cases) in encodings {
        let mut code = Assembler::default();
        let results = Buffer { address: RESULTS, len: 128 * cases.len() };
        for (case, results) in cases.iter().zip((RESULTS..).step_by(128)) {
            code.case(case, results, random);
        }
        code.0.push(0x8082); // ret
        compare(mnemonic, Processor::Rv32imc, &code.0, results, &traces);
    }
}

#[test]
fn a_branch_must_go_the_same_way_in_all_lanes() {
    let word = |word: u32| Trace { inputs: vec![word.to_le_bytes().into()], masks: Masks::Zero };
    // Each condition, a word that compares with 1 as 2 does, and one that does not.
    for (condition, same, other) in
        [(0, 3, 1), (1, 3, 1), (4, 3, !0), (5, 3, !0), (6, !0, 0), (7, !0, 0)]
    {
        let mut code = Assembler::default();
        code.immediate(0x2003, 11, 10, 0); // lw a1, 0(a0)
        code.immediate(0x13, 12, 0, 1); // li a2, 1
        code.immediate(condition << 12 | 0x63, 6, 12, 11); // b<condition> a2, a1, over the next
        code.0.extend([0x0001, 0x8082]); // nop; ret
        let image = Image::of_function("test", Processor::Rv32imc, &code.0);
        let inputs = vec![Buffer { len: 4, ..DATA }];
        let call = Call { inputs, ..Call::new("test", &[BUFFERS]) };
        let recording = Recording::new(&image, vec![call], &word(2), Watch::SAMPLES).unwrap();
        let replay = |last| {
            let traces = array::from_fn(|lane| word(if lane == LANES - 1 { last } else { 2 }));
            recording.replay(&traces, true, &mut Ignore)
        };
        assert!(replay(same).is_ok());
        assert!(replay(other).unwrap_err().to_string().contains("branches on a secret"));
    }
}
