//! The assembly blocks that an image records, and that the pair test leaves out.

use std::iter::successors;
use std::ops::Range;

use rsemu::cpu::arm::v7m::isa::Insn;
use rsemu::cpu::riscv::isa::{self, Fmt, Op};

use super::Image;

/// Pairs of words: the start and the end of each block.
pub const SECTION: &str = ".aes_finalists.blocks";

/// The linker keeps the records of a function that it drops, with addresses from 0 on. Where code
/// lies that low, they would hide some of it from the pair test.
const DOUBTFUL: Range<u32> = 0..64 << 10;

const PRIMASK: u8 = 16;
const RA: u32 = 1;
/// ChaCha's assembly is one block, from `push {r4-r11, lr}` to `pop {r4-r11, pc}`.
const CHACHA: [[u16; 2]; 2] = [[0xe92d, 0x4ff0], [0xe8bd, 0x8ff0]];

/// In order, and without overlaps.
pub fn of(image: &Image, records: &[u8]) -> Vec<Range<u32>> {
    let ends = |record: &[[u8; 4]; 2]| record.map(|end| u32::from_le_bytes(end) & !1);
    let blocks =
        records.as_chunks().0.as_chunks().0.iter().map(ends).map(|[start, end]| start..end);
    let is_real = |it: &Range<u32>| !DOUBTFUL.contains(&it.start) || is_the_crates(image, it);
    let mut blocks: Vec<_> = blocks.filter(is_real).collect();
    blocks.sort_by_key(|block| block.start);
    blocks.dedup_by(|later, earlier| later.start < earlier.end);
    blocks
}

/// Whether it opens and closes as the crate's blocks do, with no other block in between.
fn is_the_crates(image: &Image, block: &Range<u32>) -> bool {
    let addresses = |len: &dyn Fn(u32) -> Option<u32>| {
        let all = successors(Some(block.start), |&at| Some(at + len(at)?));
        all.take_while(|at| block.contains(at) && DOUBTFUL.contains(&(at - block.start)))
            .collect::<Vec<_>>()
    };
    if image.processor.is_arm() {
        if [block.start, block.end.saturating_sub(4)].map(|at| image.encoding(at)) == CHACHA {
            return true;
        }
        let addresses = addresses(&|at| Some(Insn::width_of(image.encoding(at)[0])));
        let code: Vec<_> = addresses.into_iter().map(|at| image.instruction(at)).collect();
        let restores = |it: &Insn| matches!(it, Insn::Msr { sysm: PRIMASK, .. });
        matches!(code.first(), Some(Insn::Mrs { sysm: PRIMASK, .. }))
            && code.iter().position(restores) == Some(code.len() - 1)
    } else {
        let addresses = addresses(&|at| Some(image.riscv_instruction(at)?.len));
        let code: Vec<_> =
            addresses.into_iter().filter_map(|at| image.riscv_instruction(at)).collect();
        let clears = code.iter().filter(|it| it.op == Op::Sll && isa::rd(it.word) == RA);
        code.first().is_some_and(|it| matches!(it.format, Fmt::Load | Fmt::Store))
            && clears.count() == 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::firmware::Processor;

    #[test]
    fn the_records_of_dropped_functions_hide_no_code() {
        // mrs r12, primask; nop; msr primask, r12; nop
        let code = [0xf3ef, 0x8c10, 0xbf00, 0xf38c, 0x8810, 0xbf00];
        let image = Image::of_function("test", Processor::CortexM4, &code);
        let ends = [0x1004, 0x100a, 0x1000, 0x100c, 0x1000, 0x100a, 0x2_0000, 0x2_0004, 4, 4];
        let records = ends.map(u32::to_le_bytes).concat();
        assert_eq!(of(&image, &records), [0x1000..0x100a, 0x2_0000..0x2_0004]);
    }
}
