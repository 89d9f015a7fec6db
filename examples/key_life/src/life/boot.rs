use aes_finalists::masking::{MaskRng, MaskedKey};
use aes_finalists::{Error, rand_core::CryptoRng, rijndael::Hardened};

pub fn boot<'s>(
    slot: &'s mut Option<Hardened>,
    record: &[u8],
    rng: &mut impl CryptoRng,
) -> Result<&'s mut Hardened, Error> {
    Hardened::with_masked_key_in(slot, &MaskedKey::load(record)?, MaskRng::from_source(rng)?)
}

pub fn renew(old: &[u8], new: &mut [u8; 48], rng: &mut impl CryptoRng) -> Result<usize, Error> {
    MaskedKey::<2>::load(old)?.store(new, rng)
}
