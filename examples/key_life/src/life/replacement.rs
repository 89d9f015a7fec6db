use aes_finalists::modes::masked::unwrap_key;
use aes_finalists::{Error, rand_core::CryptoRng, rijndael::Hardened};

pub fn replace(
    kek: &Hardened,
    wrapped: &[u8; 24],
    record: &mut [u8; 48],
    rng: &mut impl CryptoRng,
) -> Result<usize, Error> {
    unwrap_key(kek, wrapped)?.store(record, rng)
}
