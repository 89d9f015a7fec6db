//! Generators for tests.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use aes_finalists::masking::MaskRng;
use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng};

pub fn seeded(seed: u64) -> MaskRng {
    MaskRng::from_source(&mut ChaCha8Rng::seed_from_u64(seed)).unwrap()
}

pub fn bytes(len: usize, rng: &mut MaskRng) -> Vec<u8> {
    let mut bytes = vec![0; len];
    rng.fill_bytes(&mut bytes);
    bytes
}

/// The generator of every masked type under test: each further one would compile them all again.
///
/// Its clones are the same generator, so a test can watch and steer the one that a cipher owns.
#[derive(Clone)]
pub struct Masks(Rc<RefCell<State>>);

struct State {
    rng: MaskRng,
    stuck_at: Option<u32>,
    drawn: usize,
    limit: usize,
}

impl Masks {
    pub fn seeded(seed: u64) -> Self {
        let state = State { rng: seeded(seed), stuck_at: None, drawn: 0, limit: usize::MAX };
        Self(Rc::new(RefCell::new(state)))
    }

    pub fn panicking_after(words: usize) -> Self {
        let masks = Self::seeded(0);
        masks.0.borrow_mut().limit = words;
        masks
    }

    /// Gives this many more words, panics, and then works again.
    pub fn panic_once_after(&self, words: usize) {
        let state = &mut *self.0.borrow_mut();
        (state.drawn, state.limit) = (0, words);
    }

    /// How many clones have not been dropped, this one included.
    pub fn owners(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    pub fn stuck_at(word: u32) -> Self {
        let masks = Self::seeded(0);
        masks.stick_at(word);
        masks
    }

    /// From now on every word is this one.
    pub fn stick_at(&self, word: u32) {
        self.0.borrow_mut().stuck_at = Some(word);
    }

    /// How many words were drawn since the last call.
    pub fn take_count(&self) -> usize {
        std::mem::take(&mut self.0.borrow_mut().drawn)
    }
}

impl TryRng for Masks {
    type Error = Infallible;

    #[inline(never)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        let state = &mut *self.0.borrow_mut();
        state.drawn += 1;
        if state.drawn > state.limit {
            state.limit = usize::MAX;
            panic!("the generator has run dry");
        }
        state.stuck_at.map_or_else(|| state.rng.try_next_u32(), Ok)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand_core::utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl TryCryptoRng for Masks {}
