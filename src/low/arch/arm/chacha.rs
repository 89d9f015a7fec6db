//! ChaCha12's blocks in Thumb-2 assembly, from a state that `MaskRng` has prepared.

use core::mem::offset_of;

const BLOCK_WORDS: usize = 16;
const DOUBLE_ROUNDS: usize = 6;

/// How far left of their values the assembly keeps the words of the second and fourth rows.
pub(crate) const B_ROTATION: u32 = 32 - 7;
pub(crate) const D_ROTATION: u32 = 32 - 8;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ChaCha {
    /// The state as each block finds it, in the order of loading: words 10 and 11 come last.
    pub start: [u32; BLOCK_WORDS],
    pub key: [u32; 8],
}

/// The counter's place in `start`.
const START_COUNTER: usize = 10;

impl ChaCha {
    #[inline(always)]
    pub fn new(key: [u32; 8]) -> Self {
        Self { start: [0; BLOCK_WORDS], key }
    }

    /// Fills `blocks`, starting with block number `first`.
    #[inline(always)]
    pub fn fill(&mut self, first: u32, blocks: &mut [[u32; BLOCK_WORDS]]) {
        if !blocks.is_empty() {
            self.start[START_COUNTER] = first;
            let blocks = blocks.as_mut_ptr_range();
            // SAFETY: the range is that of a slice which is not empty.
            unsafe { fill_range(self, blocks.start, blocks.end) };
        }
    }
}

/// The function is naked because it needs 14 registers, which inline assembly cannot ask for.
/// It saves and restores those that the calling convention preserves.
///
/// # Safety
///
/// `first..end` is one or more aligned blocks that may be written.
#[unsafe(naked)]
unsafe extern "C" fn fill_range(
    state: &mut ChaCha,
    first: *mut [u32; BLOCK_WORDS],
    end: *mut [u32; BLOCK_WORDS],
) {
    core::arch::naked_asm!(
        include_str!("chacha.s"),
        b = const B_ROTATION,
        d = const D_ROTATION,
        later_double_rounds = const DOUBLE_ROUNDS - 1,
        counter = const 4 * START_COUNTER,
        word_10 = const 4 * (BLOCK_WORDS - 2),
        key = const offset_of!(ChaCha, key),
        constant_0 = const u32::from_le_bytes(*b"expa"),
        constant_1 = const u32::from_le_bytes(*b"nd 3"),
        constant_2 = const u32::from_le_bytes(*b"2-by"),
        constant_3 = const u32::from_le_bytes(*b"te k"),
    )
}
