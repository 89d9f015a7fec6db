//! The stream of masks, and the buffer that lends them.

mod aes_ctr;
mod chacha;
#[cfg_attr(
    all(aes_finalists_thumb2, not(aes_finalists_reserved_r9), not(miri)),
    path = "chacha_thumb2.rs"
)]
mod chacha_stream;
mod keystream;
#[cfg(test)]
mod tests;

use crate::low::compiler::{Bounded, read_alone};
use crate::low::memory::casts::as_words;
use crate::low::memory::fork::Lineage;
use crate::low::memory::{Secret, scrubbed, wipe};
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
    unused: Bounded<0, CAPACITY>,
    lineage: Lineage,
    stream: Keystream,
    words: [u32; CAPACITY],
}

impl Generator {
    /// The key is expanded at the first draw, where the generator has come to rest. Building it
    /// here would take a second copy on the stack.
    #[inline(always)]
    pub fn new(seed: &[u8; 32], lineage: Lineage) -> Self {
        let stream = Keystream::new(chacha::read_key(seed));
        Self { unused: Bounded::new(0), lineage, stream, words: [0; CAPACITY] }
    }

    /// Lends `N` fresh words where they lie.
    #[inline(always)]
    pub fn lend<const N: usize>(&mut self) -> Loan<'_> {
        const { assert!(N <= LONGEST_LOAN && LONGEST_LOAN <= CAPACITY - STEP_WORDS) };
        let mut unused = self.unused.get();
        if unused < N || !self.lineage.is_current() {
            unused = self.refill().get();
        }
        let start = unused - N;
        self.unused = Bounded::new(start);
        Loan(&self.words[start..][..N])
    }

    /// A short request is drawn word by word, in the caller's own code.
    #[inline]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        let (groups, rest) = bytes.as_chunks_mut();
        if !groups.is_empty() {
            self.fill_groups(groups);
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

    /// Whole steps go straight to their place, and the rest comes from the buffer.
    #[inline(never)]
    fn fill_groups(&mut self, groups: &mut [[u8; 32]]) {
        let (steps, rest) = groups.as_flattened_mut().as_chunks_mut();
        self.fill_steps(steps);
        for group in rest.as_chunks_mut::<32>().0 {
            self.lend::<8>().copy_to(group);
        }
    }

    /// Gives the same bytes wherever they lie, though the keystream writes only aligned words.
    fn fill_steps(&mut self, steps: &mut [[u8; size_of::<Step>()]]) {
        for part in steps.chunks_mut(keystream::MOST_STEPS) {
            self.keep_fresh();
            match as_words(part) {
                Some(aligned) => self.stream.fill(aligned),
                None => self.fill_by_copying(part),
            }
        }
    }

    #[inline(never)]
    fn fill_by_copying(&mut self, steps: &mut [[u8; size_of::<Step>()]]) {
        let mut buffer = [0; CAPACITY];
        let (aligned, _) = buffer.as_chunks_mut();
        for part in steps.chunks_mut(aligned.len()) {
            self.stream.fill(&mut aligned[..part.len()]);
            for (bytes, step) in part.iter_mut().zip(&*aligned) {
                Loan(step).copy_to(bytes);
            }
        }
        wipe(&mut buffer, 0);
    }

    /// Tops the buffer up, and returns the number of unused words.
    #[cold]
    #[inline(never)]
    fn refill(&mut self) -> Bounded<LONGEST_LOAN, CAPACITY> {
        self.keep_fresh();
        let unused = self.unused.get();
        if unused >= LONGEST_LOAN {
            return Bounded::new(unused);
        }
        let (steps, rest) = self.words[unused..].as_chunks_mut();
        self.stream.fill(steps);
        Bounded::new(CAPACITY - rest.len())
    }

    /// Under the present key.
    #[cfg(feature = "lab")]
    #[inline]
    pub fn words_given(&self) -> usize {
        let steps = if self.stream.has_started() { self.stream.position } else { 0 };
        steps as usize * STEP_WORDS - self.unused.get()
    }

    /// Moves on to a new key, so that nothing here tells what was drawn before.
    #[inline(never)]
    pub fn forget(&mut self) {
        self.restart();
        wipe(&mut self.words, 0);
    }

    #[inline(always)]
    fn keep_fresh(&mut self) {
        if self.stream.needs_start() || !self.lineage.is_current() {
            self.restart();
        }
    }

    /// Starts a stream. Its key is the seed, or else comes from the old stream. After a fork, what
    /// only the child has is mixed in.
    #[cold]
    #[inline(never)]
    fn restart(&mut self) {
        if self.stream.has_started() {
            self.stream.fill(self.words.as_chunks_mut().0);
            self.stream.key().copy_from_slice(&self.words[..8]);
        }
        if !self.lineage.is_current() {
            let own = Secret::new(self.lineage.adopt());
            for (word, bytes) in self.stream.key().iter_mut().zip(own.as_chunks().0) {
                *word ^= u32::from_le_bytes(*bytes);
            }
        }
        self.unused = Bounded::new(0);
        scrubbed(inlined!(|| self.stream.start()));
    }
}

/// Fresh words in the generator's buffer.
#[derive(Clone, Copy)]
pub(crate) struct Loan<'g>(&'g [u32]);

impl Loan<'_> {
    /// Loads one whole word here: the compiler may not move, merge or repeat the load.
    #[inline(always)]
    pub fn read(self, index: usize) -> u32 {
        read_alone(&self.0[index])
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
