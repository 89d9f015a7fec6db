//! The shares and masks of one trace.

use std::convert::Infallible;

use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng, TryCryptoRng, TryRng, utils};

use super::probe::unseen;

#[derive(Clone, Copy)]
pub enum Class {
    /// Every secret word is zero.
    Fixed,
    Random,
}

#[derive(Clone, Copy)]
pub enum Masking {
    Fresh,
    /// A control: an input's first share is the secret, and every mask is zero.
    Zero,
}

/// How shares add up to a word.
#[derive(Clone, Copy)]
pub enum Sharing {
    Boolean,
    Arithmetic,
}

/// Some words, by share and then by word.
pub type Shares = Vec<Vec<u32>>;

impl Sharing {
    pub fn split(self, secret: &[u32], count: usize, masks: &mut Masks) -> Shares {
        let mut shares = vec![secret.to_vec()];
        for _ in 1..count {
            let share: Vec<_> = secret.iter().map(|_| masks.next_u32()).collect();
            for (first, &mask) in shares[0].iter_mut().zip(&share) {
                *first = match self {
                    Self::Boolean => *first ^ mask,
                    Self::Arithmetic => first.wrapping_sub(mask),
                };
            }
            shares.push(share);
        }
        shares
    }

    pub fn join(self, shares: &Shares) -> Vec<u32> {
        let add = |sum: u32, share| match self {
            Self::Boolean => sum ^ share,
            Self::Arithmetic => sum.wrapping_add(share),
        };
        (0..shares[0].len()).map(|word| shares.iter().map(|it| it[word]).fold(0, add)).collect()
    }
}

impl Class {
    pub fn secret(self, words: usize, rng: &mut ChaCha8Rng) -> Vec<u32> {
        match self {
            Self::Fixed => vec![0; words],
            Self::Random => (0..words).map(|_| rng.next_u32()).collect(),
        }
    }
}

/// A generator whose work is no part of a trace.
pub struct Masks {
    masking: Masking,
    rng: ChaCha8Rng,
}

impl Masks {
    pub fn new(masking: Masking, seed: u64) -> Self {
        Self { masking, rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    #[inline(never)]
    fn fill(&mut self, bytes: &mut [u8]) {
        match self.masking {
            Masking::Fresh => self.rng.fill_bytes(bytes),
            Masking::Zero => bytes.fill(0),
        }
    }
}

impl TryRng for Masks {
    type Error = Infallible;

    #[inline(never)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        unseen(|| self.fill(bytes));
        Ok(())
    }
}

impl TryCryptoRng for Masks {}
