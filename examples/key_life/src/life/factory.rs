use aes_finalists::masking::MaskedKey;
use aes_finalists::{Error, modes::masked::wrap_key, rand_core::CryptoRng, rijndael::Hardened};

pub fn provision(
    transport: &Hardened,
    record: &mut [u8; 48],
    wrapped: &mut [u8; 24],
    rng: &mut impl CryptoRng,
) -> Result<usize, Error> {
    let key = MaskedKey::random(16, rng)?;
    key.store(record, rng)?;
    wrap_key(transport, &key, wrapped)
}
