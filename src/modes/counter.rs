//! Big-endian counter blocks. Counters are public, so this code may branch on them.

use super::width::Width;
use crate::engine::{Alu, Block, Kernel, Simd, Vector};

/// Adds `amount` to a big-endian number, which wraps.
#[inline]
pub(super) fn add(counter: &mut [u8], amount: u64) {
    let mut carry = u128::from(amount);
    for byte in counter.iter_mut().rev() {
        if carry == 0 {
            break;
        }
        carry += u128::from(*byte);
        *byte = carry as u8;
        carry >>= 8;
    }
}

/// Fills `blocks` with consecutive values of `counter`, and advances it past them.
#[inline]
pub(super) fn fill<const BLOCK: usize>(
    width: Width,
    counter: &mut [u8; BLOCK],
    mut blocks: &mut [[u8; BLOCK]],
) {
    while !blocks.is_empty() {
        // Within a run, only the last word changes.
        let before_carry = u64::from(!last_word(counter)) + 1;
        let (run, rest) = blocks.split_at_mut(before_carry.min(blocks.len() as u64) as usize);
        match counter.as_slice().try_into() {
            Ok(first) => count_128(width, first, run.as_flattened_mut().as_chunks_mut().0),
            Err(_) => count(counter, run),
        }
        add(counter, run.len() as u64);
        blocks = rest;
    }
}

#[inline]
fn last_word<const BLOCK: usize>(block: &[u8; BLOCK]) -> u32 {
    u32::from_be_bytes(core::array::from_fn(|i| block[BLOCK - 4 + i]))
}

#[inline]
fn count<const BLOCK: usize>(first: &[u8; BLOCK], run: &mut [[u8; BLOCK]]) {
    let mut word = last_word(first);
    for block in run {
        *block = *first;
        block[BLOCK - 4..].copy_from_slice(&word.to_be_bytes());
        word = word.wrapping_add(1);
    }
}

fn count_128(width: Width, first: &Block, run: &mut [Block]) {
    width.dispatch(Count { first, run });
}

struct Count<'a> {
    first: &'a Block,
    run: &'a mut [Block],
}

impl Kernel for Count<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        const REVERSE: Block = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
        const OFFSETS: [Block; 4] =
            [[0; 16], 1u128.to_le_bytes(), 2u128.to_le_bytes(), 3u128.to_le_bytes()];

        let reverse = simd.broadcast(&REVERSE);
        let step = simd.broadcast(&(S::SEGMENTS as u128).to_le_bytes());
        let mut counters = simd.broadcast(self.first).shuffle(reverse).add(simd.load(&OFFSETS));
        let mut groups = self.run.chunks_exact_mut(S::SEGMENTS);
        for blocks in &mut groups {
            counters.shuffle(reverse).store(blocks);
            counters = counters.add(step);
        }
        counters.shuffle(reverse).store(groups.into_remainder());
    }

    fn portable(self) {
        count(self.first, self.run);
    }
}
