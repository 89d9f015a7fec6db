use aes_finalists::modes::masked::{Ccm, derive_key};
use aes_finalists::{Error, masking::MaskRng, rand_core::CryptoRng, rijndael::Hardened};

pub fn derive<'s>(
    slot: &'s mut Option<Hardened>,
    root: &Hardened,
    (purpose, id): (&[u8], &[u8]),
    rng: &mut impl CryptoRng,
) -> Result<&'s mut Hardened, Error> {
    let key = derive_key(root, purpose, id, 16)?;
    Hardened::with_masked_key_in(slot, &key, MaskRng::from_source(rng)?)
}

pub fn answer(link: &Hardened, count: u8, body: &mut [u8], tag: &mut [u8; 8]) -> Result<(), Error> {
    let nonce = |direction| [direction, 0, 0, 0, 0, 0, count];
    Ccm::new(link).open(&nonce(0), &[], body, tag)?;
    body.reverse(); // Your work goes here.
    Ccm::new(link).seal(&nonce(1), &[], body, tag)
}
