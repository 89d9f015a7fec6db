//! The stream of masks, and the buffer that lends them.

mod aes_ctr;
mod chacha;
#[cfg_attr(
    all(aes_finalists_thumb2, not(aes_finalists_reserved_r9), not(miri)),
    path = "../arch/thumb2_chacha.rs"
)]
mod chacha_stream;
mod keystream;
#[cfg(test)]
mod tests;

use super::fork::Lineage;
use super::{Secret, scrubbed, wipe};
use keystream::{HAS_VECTORS, Keystream, STEP_WORDS, Step};

/// The most words that can be borrowed at once.
const LONGEST_LOAN: usize = 40;

/// Room for a step above the leftovers, of which there are fewer than the longest loan.
const CAPACITY: usize = STEP_WORDS + 48;

/// A keystream, and its unused words.
///
/// Those form a stack. Words are taken from the top, and new steps go above what is left, so no
/// word is ever moved.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Generator {
    /// At most `CAPACITY`.
    unused: usize,
    lineage: Lineage,
    stream: Keystream,
    words: [u32; CAPACITY],
}

impl Generator {
    /// Storage for `seed` to fill.
    #[inline(always)]
    pub fn blank(lineage: Lineage) -> Self {
        Self { unused: 0, lineage, stream: Keystream::BLANK, words: [0; CAPACITY] }
    }

    #[inline(never)]
    pub fn seed(&mut self, seed: &[u8; 32]) {
        self.unused = 0;
        scrubbed(|| self.stream.set_key(seed));
    }

    /// Lends `N` fresh words where they lie.
    #[inline(always)]
    pub fn lend<const N: usize>(&mut self) -> Loan<'_> {
        const { assert!(N <= LONGEST_LOAN && LONGEST_LOAN <= CAPACITY - STEP_WORDS) };
        let mut unused = self.unused;
        if unused < N || !self.lineage.is_current() {
            unused = self.refill();
        }
        self.unused = unused - N;
        // SAFETY: `unused` is at most `CAPACITY`, and at least `N`, if only thanks to `refill`.
        Loan(unsafe { &*(&raw const self.words).cast::<u32>().add(unused - N).cast::<[u32; N]>() })
    }

    /// Whole steps go straight to `bytes`, and the rest comes from the buffer.
    #[inline]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        let (steps, rest) = bytes.as_chunks_mut();
        if !steps.is_empty() {
            self.fill_steps(steps);
        }
        let (groups, rest) = rest.as_chunks_mut::<32>();
        for group in groups {
            self.lend::<8>().copy_to(group);
        }
        let (words, rest) = rest.as_chunks_mut::<4>();
        for word in words {
            *word = self.lend::<1>().read(0).to_ne_bytes();
        }
        if !rest.is_empty() {
            let word = self.lend::<1>().read(0);
            for (index, byte) in rest.iter_mut().enumerate() {
                *byte = (word >> (8 * index)) as u8;
            }
        }
    }

    /// Gives the same bytes wherever they lie, though the keystream writes only aligned words.
    fn fill_steps(&mut self, steps: &mut [[u8; size_of::<Step>()]]) {
        let is_aligned = steps.as_ptr().cast::<Step>().is_aligned();
        for part in steps.chunks_mut(keystream::MOST_STEPS) {
            self.keep_fresh();
            if is_aligned {
                let first = part.as_mut_ptr().cast::<Step>();
                // SAFETY: the items are aligned and have a step's size, and any bits are valid.
                self.stream.fill(unsafe { core::slice::from_raw_parts_mut(first, part.len()) });
            } else {
                self.fill_by_copying(part);
            }
        }
    }

    #[inline(never)]
    fn fill_by_copying(&mut self, steps: &mut [[u8; size_of::<Step>()]]) {
        let mut buffer = [0; CAPACITY];
        let (aligned, _) = buffer.as_chunks_mut();
        for part in steps.chunks_mut(aligned.len()) {
            self.stream.fill(&mut aligned[..part.len()]);
            for (index, bytes) in part.iter_mut().enumerate() {
                Loan(&aligned[index]).copy_to(bytes);
            }
        }
        wipe(&mut buffer, 0);
    }

    /// Tops the buffer up, and returns the number of unused words: at least the longest loan.
    #[cold]
    #[inline(never)]
    fn refill(&mut self) -> usize {
        self.keep_fresh();
        if self.unused >= LONGEST_LOAN {
            return self.unused;
        }
        let (steps, rest) = self.words[self.unused..].as_chunks_mut();
        self.stream.fill(steps);
        CAPACITY - rest.len()
    }

    #[inline(always)]
    fn keep_fresh(&mut self) {
        if self.stream.is_spent() || !self.lineage.is_current() {
            self.change_key();
        }
    }

    /// Keys a new stream from the old one and, after a fork, from what only the child has.
    #[cold]
    #[inline(never)]
    fn change_key(&mut self) {
        let mut seed = Secret::new([0; 32]);
        if !self.lineage.is_current() {
            *seed = self.lineage.adopt();
        }
        self.stream.fill(self.words.as_chunks_mut().0);
        for (index, bytes) in seed.as_chunks_mut().0.iter_mut().enumerate() {
            *bytes = (u32::from_ne_bytes(*bytes) ^ self.words[index]).to_ne_bytes();
        }
        self.seed(&seed);
    }
}

/// Fresh words in the generator's buffer.
#[derive(Clone, Copy)]
pub(crate) struct Loan<'g>(&'g [u32]);

impl Loan<'_> {
    /// Loads one whole word here: the compiler may not move, merge or repeat the load.
    #[inline(always)]
    pub fn read(self, index: usize) -> u32 {
        // SAFETY: a reference is valid and aligned for reading.
        unsafe { core::ptr::read_volatile(&self.0[index]) }
    }

    /// Copies four words at a time. `LEN` is a multiple of 16.
    #[inline(always)]
    fn copy_to<const LEN: usize>(self, bytes: &mut [u8; LEN]) {
        // Firmware's `memcpy`, which plain reads become, is slower and may move single bytes.
        let word = inlined!(|i| if HAS_VECTORS { self.0[i] } else { self.read(i) }.to_ne_bytes());
        let (quads, _) = bytes.as_chunks_mut().0.as_chunks_mut();
        for (i, [a, b, c, d]) in quads.iter_mut().enumerate() {
            *a = word(4 * i);
            *b = word(4 * i + 1);
            *c = word(4 * i + 2);
            *d = word(4 * i + 3);
        }
    }
}
