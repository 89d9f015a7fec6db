//! The jobs through `modes::masked`.

use aes_finalists::Error;
use aes_finalists::masking::{MaskedCipher, MaskedKey};
use aes_finalists::modes::masked::{Ccm, Cmac, derive_key, unwrap_key};

use super::LABEL;

pub fn unwrap<const N: usize>(
    kek: &impl MaskedCipher<N>,
    wrapped: &[u8],
) -> Result<MaskedKey<N>, Error> {
    unwrap_key(kek, wrapped)
}

pub fn derive<const N: usize>(
    master: &impl MaskedCipher<N>,
    context: &[u8],
) -> Result<MaskedKey<N>, Error> {
    derive_key(master, LABEL, context, 16)
}

pub fn finish<const N: usize>(cipher: &impl MaskedCipher<N>, bytes: &[u8]) -> [u8; 16] {
    let mut mac = Cmac::new(cipher);
    mac.update(bytes);
    mac.finish()
}

pub fn verify<const N: usize>(cipher: &impl MaskedCipher<N>, bytes: &[u8], tag: &[u8]) -> bool {
    let mut mac = Cmac::new(cipher);
    mac.update(bytes);
    mac.verify(tag).is_ok()
}

pub fn seal<const N: usize>(
    cipher: &impl MaskedCipher<N>,
    nonce: &[u8],
    bytes: &mut [u8],
    tag: &mut [u8],
) -> bool {
    Ccm::new(cipher).seal(nonce, LABEL, bytes, tag).is_ok()
}

pub fn open<const N: usize>(
    cipher: &impl MaskedCipher<N>,
    nonce: &[u8],
    bytes: &mut [u8],
    tag: &[u8],
) -> bool {
    Ccm::new(cipher).open(nonce, LABEL, bytes, tag).is_ok()
}
