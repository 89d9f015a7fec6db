//! The stream of masks, and the buffer that lends them.

mod chacha;

use zeroize::Zeroizing;

use super::fork::Lineage;
use chacha::{BLOCK_WORDS, ChaCha};

const CAPACITY: usize = 64;

/// The most words that can be borrowed at once.
const LONGEST_LOAN: usize = 40;

/// A keystream, and its unused words.
///
/// Those form a stack. Words are taken from the top, and new blocks go above what is left, so no
/// word is ever moved or wasted.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Generator {
    /// At most `CAPACITY`.
    unused: usize,
    lineage: Lineage,
    stream: ChaCha,
    words: [u32; CAPACITY],
}

impl Generator {
    pub fn new(seed: &[u8; 32], lineage: Lineage) -> Self {
        let key = generate!(|i| u32::from_le_bytes(seed.as_chunks().0[i]));
        Self { unused: 0, lineage, stream: ChaCha::new(key), words: [0; CAPACITY] }
    }

    /// Lends `N` fresh words where they lie.
    #[inline(always)]
    pub fn lend<const N: usize>(&mut self) -> Loan<'_> {
        const { assert!(N <= LONGEST_LOAN && LONGEST_LOAN <= CAPACITY - BLOCK_WORDS) };
        let mut unused = self.unused;
        if unused < N || !self.lineage.is_current() {
            unused = self.refill();
        }
        self.unused = unused - N;
        // SAFETY: `unused` is at most `CAPACITY`, and at least `N`, if only thanks to `refill`.
        Loan(unsafe { &*(&raw const self.words).cast::<u32>().add(unused - N).cast::<[u32; N]>() })
    }

    /// Adds as many blocks as fit, and returns the number of unused words.
    #[cold]
    #[inline(never)]
    fn refill(&mut self) -> usize {
        if !self.lineage.is_current() {
            self.leave_parent();
        }
        let (blocks, rest) = self.words[self.unused.min(CAPACITY)..].as_chunks_mut();
        self.stream.fill(blocks);
        CAPACITY - rest.len()
    }

    /// The old stream is the parent's: keys a new one with it and with what only the child has.
    #[cold]
    fn leave_parent(&mut self) {
        let own = Zeroizing::new(self.lineage.adopt());
        self.stream.fill(self.words.as_chunks_mut().0);
        let key = generate!(|i| self.words[i] ^ u32::from_le_bytes(own.as_chunks().0[i]));
        self.stream = ChaCha::new(key);
        self.unused = 0;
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
}
