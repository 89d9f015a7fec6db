//! Generators for tests.

use std::convert::Infallible;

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

pub fn blocks<const BLOCK: usize>(count: usize, rng: &mut MaskRng) -> Vec<[u8; BLOCK]> {
    bytes(count * BLOCK, rng).as_chunks().0.to_vec()
}

/// The masks of every masked type under test. One type for both kinds keeps builds short.
#[allow(clippy::large_enum_variant)]
pub enum Masks {
    Random(MaskRng),
    Stuck(u32),
}

impl Masks {
    pub fn seeded(seed: u64) -> Self {
        Self::Random(seeded(seed))
    }
}

impl TryRng for Masks {
    type Error = Infallible;

    #[inline(never)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        match self {
            Self::Random(rng) => rng.try_next_u32(),
            Self::Stuck(word) => Ok(*word),
        }
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand_core::utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl TryCryptoRng for Masks {}
