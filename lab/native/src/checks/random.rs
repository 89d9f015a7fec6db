//! Repeatable inputs.

use aes_finalists::masking::MaskRng;
use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

pub fn random_bytes(len: usize, seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; len];
    ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut bytes);
    bytes
}

pub fn seeded_masks(seed: u64) -> MaskRng {
    MaskRng::from_source(&mut ChaCha8Rng::seed_from_u64(seed)).expect("ChaCha is not stuck")
}
