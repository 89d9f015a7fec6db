//! Big-endian counter blocks.
//!
//! Within a *run*, only the last word of the counter changes, and it wraps. That is all the
//! counting that GCM does. Its counter can be secret, so nothing that makes a run branches on it.

use crate::simd::{Kernel, Simd, Vector, dispatch};
use crate::words::{Alu, Block};

/// Adds `amount` to a public big-endian number, which wraps.
#[inline]
pub(super) fn add(counter: &mut [u8], amount: u64) {
    let mut carry = u128::from(amount);
    if let Ok(block) = <&mut Block>::try_from(&mut *counter) {
        *block = u128::from_be_bytes(*block).wrapping_add(carry).to_be_bytes();
        return;
    }
    for byte in counter.iter_mut().rev() {
        if carry == 0 {
            break;
        }
        carry += u128::from(*byte);
        *byte = carry as u8;
        carry >>= 8;
    }
}

/// Cuts `blocks` where a public counter carries out of its last word. Hands each run to `work`
/// with its first counter, and advances the counter past it.
#[inline]
pub(super) fn in_runs<const BLOCK: usize>(
    counter: &mut [u8; BLOCK],
    mut blocks: &mut [[u8; BLOCK]],
    mut work: impl FnMut(&[u8; BLOCK], &mut [[u8; BLOCK]]),
) {
    while !blocks.is_empty() {
        let before_carry = u64::from(!last_word(counter)) + 1;
        let (run, rest) = blocks.split_at_mut(before_carry.min(blocks.len() as u64) as usize);
        work(counter, run);
        add(counter, run.len() as u64);
        blocks = rest;
    }
}

/// The counter that stands `distance` blocks after `first` in a run.
#[inline]
pub(super) fn later<const BLOCK: usize>(first: &[u8; BLOCK], distance: usize) -> [u8; BLOCK] {
    let mut counter = *first;
    let word = last_word(first).wrapping_add(distance as u32);
    counter[BLOCK - 4..].copy_from_slice(&word.to_be_bytes());
    counter
}

/// Fills `run` with consecutive counters.
#[inline]
pub(super) fn count<const BLOCK: usize>(first: &[u8; BLOCK], run: &mut [[u8; BLOCK]]) {
    match first.as_slice().try_into() {
        Ok(first) => count_after(first, 0, run.as_flattened_mut().as_chunks_mut().0),
        Err(_) => count_one_by_one(first, 0, run),
    }
}

#[inline]
fn last_word<const BLOCK: usize>(block: &[u8; BLOCK]) -> u32 {
    u32::from_be_bytes(core::array::from_fn(|i| block[BLOCK - 4 + i]))
}

#[inline]
fn count_one_by_one<const BLOCK: usize>(
    first: &[u8; BLOCK],
    skipped: usize,
    run: &mut [[u8; BLOCK]],
) {
    for (distance, block) in run.iter_mut().enumerate() {
        *block = later(first, skipped + distance);
    }
}

/// [`count`] from the counter that stands `skipped` blocks after `first`.
#[cfg_attr(aes_finalists_on_demand, inline)]
pub(super) fn count_after(first: &Block, skipped: usize, run: &mut [Block]) {
    dispatch(Count { first, skipped, run });
}

struct Count<'a> {
    first: &'a Block,
    skipped: usize,
    run: &'a mut [Block],
}

impl Kernel for Count<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let mut counters = Counters::new(simd, self.first, self.skipped);
        let mut groups = self.run.chunks_exact_mut(S::SEGMENTS);
        for blocks in &mut groups {
            counters.take().store(blocks);
        }
        counters.take().store(groups.into_remainder());
    }

    fn portable(self) {
        count_one_by_one(self.first, self.skipped, self.run);
    }
}

/// The counters of a run, a register at a time.
pub(super) struct Counters<S: Simd> {
    simd: S,
    /// The next ones, little-endian.
    reversed: S::Lanes,
}

impl<S: Simd> Counters<S> {
    /// Starts `skipped` blocks after `first`.
    #[inline(always)]
    pub fn new(simd: S, first: &Block, skipped: usize) -> Self {
        const OFFSETS: [Block; 4] =
            [[0; 16], 1u128.to_le_bytes(), 2u128.to_le_bytes(), 3u128.to_le_bytes()];
        let first = reverse_bytes(simd, simd.broadcast(first));
        let skipped =
            simd.splat(skipped as u32) & simd.broadcast(&u128::from(u32::MAX).to_le_bytes());
        Self { simd, reversed: first.add(simd.load(&OFFSETS).add(skipped)) }
    }

    #[inline(always)]
    pub fn take(&mut self) -> S::Lanes {
        let counters = reverse_bytes(self.simd, self.reversed);
        let step = self.simd.broadcast(&const { (S::SEGMENTS as u128).to_le_bytes() });
        self.reversed = self.reversed.add(step);
        counters
    }
}

/// Reverses the bytes of each segment.
#[inline(always)]
pub(super) fn reverse_bytes<S: Simd>(simd: S, blocks: S::Lanes) -> S::Lanes {
    blocks.shuffle(simd.broadcast(&[15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]))
}
