//! The controls: the same jobs over the same masked cipher, through RustCrypto's crates.

use aes_finalists::Error;
use aes_finalists::cipher::common::InnerInit;
use aes_finalists::cipher::consts::{U12, U16};
use aes_finalists::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use aes_finalists::masking::MaskedKey;
use aes_kw::AesKw;
use ccm::{AeadInOut, Ccm};
use cmac::{Cmac, Mac};

use super::LABEL;

pub trait Cipher: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt {}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Cipher for C {}

fn whole<const N: usize>(key: &[u8; 16]) -> Result<MaskedKey<N>, Error> {
    MaskedKey::from_shares(core::array::from_fn(
        |share| if share == 0 { &key[..] } else { &[0; 16] },
    ))
}

fn mac<'c, C: Cipher>(cipher: &'c C, parts: &[&[u8]]) -> Cmac<&'c C> {
    parts.iter().fold(Cmac::inner_init(cipher), |mac, part| mac.chain_update(part))
}

pub fn unwrap<const N: usize>(kek: &impl Cipher, wrapped: &[u8]) -> Result<MaskedKey<N>, Error> {
    let mut key = [0; 16];
    AesKw::inner_init(kek).unwrap_key(wrapped, &mut key).map_err(|_| Error::Authentication)?;
    whole(&key)
}

pub fn derive<const N: usize>(master: &impl Cipher, context: &[u8]) -> Result<MaskedKey<N>, Error> {
    let mac = mac(master, &[&1u32.to_be_bytes(), LABEL, &[0], context, &128u32.to_be_bytes()]);
    whole(&mac.finalize().into_bytes().into())
}

pub fn finish(cipher: &impl Cipher, bytes: &[u8]) -> [u8; 16] {
    mac(cipher, &[bytes]).finalize().into_bytes().into()
}

pub fn verify(cipher: &impl Cipher, bytes: &[u8], tag: &[u8; 16]) -> bool {
    mac(cipher, &[bytes]).verify(tag.into()).is_ok()
}

pub fn seal(cipher: &impl Cipher, nonce: &[u8; 12], bytes: &mut [u8], tag: &mut [u8; 16]) -> bool {
    let ccm = Ccm::<_, U16, U12>::from(cipher);
    ccm.encrypt_inout_detached(nonce.into(), LABEL, bytes.into()).map(|it| *tag = it.into()).is_ok()
}

pub fn open(cipher: &impl Cipher, nonce: &[u8; 12], bytes: &mut [u8], tag: &[u8; 16]) -> bool {
    let ccm = Ccm::<_, U16, U12>::from(cipher);
    ccm.decrypt_inout_detached(nonce.into(), LABEL, bytes.into(), tag.into()).is_ok()
}
