//! ChaCha12's stream in Thumb-2 assembly. It stands in for `generator/chacha_stream.rs`.
//!
//! Three columns of the first round and four more steps do not depend on the counter, so they are
//! computed once for each key. `chacha.s` does the rest.

use core::mem::offset_of;

use super::chacha::{self, BLOCK_WORDS, CONSTANTS, COUNTER, DOUBLE_ROUNDS, Key};
use super::keystream::Step;

/// How far left of their values the assembly keeps the words of the second and fourth rows.
const B_ROTATION: u32 = 32 - 7;
const D_ROTATION: u32 = 32 - 8;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct ChaCha {
    /// The state as each block finds it, in the order of loading: words 10 and 11 come last.
    start: [u32; BLOCK_WORDS],
    pub key: Key,
}

/// The counter's place in `start`.
const START_COUNTER: usize = COUNTER - 2;

impl ChaCha {
    #[inline(always)]
    pub fn new(key: Key) -> Self {
        Self { start: [0; BLOCK_WORDS], key }
    }

    /// Computes `start` in place, so that no copy of the key is left on the stack.
    #[inline(always)]
    pub fn prepare(&mut self) {
        let x = &mut self.start;
        for column in 0..4 {
            let [a, b, c, d] = [column, column + 4, column + 8, column + 12];
            (x[a], x[b], x[c], x[d]) = (CONSTANTS[a], self.key[a], self.key[b], 0);
            if d != COUNTER {
                chacha::quarter_round(x, [a, b, c, d]);
            }
            x[b] = x[b].rotate_left(B_ROTATION);
            x[d] = x[d].rotate_left(D_ROTATION);
        }
        x[0] = x[0].wrapping_add(x[4].rotate_right(B_ROTATION));
        x[1] = x[1].wrapping_add(x[6].rotate_right(B_ROTATION));
        x[2] = x[2].wrapping_add(x[7].rotate_right(B_ROTATION));
        x[13] = x[2] ^ x[13].rotate_right(D_ROTATION);
        (x[10], x[11], x[12], x[13], x[14], x[15]) = (x[12], x[13], x[14], x[15], x[10], x[11]);
    }

    /// Fills `blocks`, starting with block number `first`.
    #[inline(always)]
    pub fn fill(&mut self, first: u32, blocks: &mut [Step]) {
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
        constant_0 = const CONSTANTS[0],
        constant_1 = const CONSTANTS[1],
        constant_2 = const CONSTANTS[2],
        constant_3 = const CONSTANTS[3],
    )
}
