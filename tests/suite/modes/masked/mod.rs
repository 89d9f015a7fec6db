//! `MaskedKey` and `modes::masked`, against RustCrypto's `aes-kw`, `cmac` and `ccm`.

mod blocks;
mod ccm;
mod cmac;
mod derive;
mod key_wrap;
mod keys;
mod panics;

use aes_finalists::masking::{MaskedCipher, MaskedKey};
use aes_finalists::modes::masked::{self, Ccm, Cmac};
use aes_finalists::{BlockCipher, Error, Mars, Rc6, Rijndael, Serpent, Twofish};
use aes_finalists::{mars, rc6, rijndael, serpent, twofish};

use super::message;
use crate::masked_key::{mask, reveal};
use crate::support::rng::{self, Masks};

const KEY: [u8; 16] = *b"sixteen byte key";

fn zeros_under(cipher: &dyn BlockCipher) -> [u8; 16] {
    let mut block = [0; 16];
    cipher.encrypt(&mut block);
    block
}

fn masked_key<const SHARES: usize>(key: &[u8]) -> MaskedKey<SHARES> {
    let rng = &mut rng::seeded(key.len() as u64);
    let mut shares: [_; SHARES] = std::array::from_fn(|_| rng::bytes(key.len(), rng));
    for (at, &byte) in key.iter().enumerate() {
        shares[0][at] = shares[1..].iter().fold(byte, |sum, share| sum ^ share[at]);
    }
    MaskedKey::from_shares(shares.each_ref().map(Vec::as_slice)).unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Wrap {
    Plain,
    Padded,
}

/// A part of a message, and whether it goes in as bytes or as a key.
#[derive(Clone, Copy)]
enum Piece<'a> {
    Public(&'a [u8]),
    Secret(&'a [u8]),
}

/// The modes over any masked type, so that each test is compiled once. Keys come and go as bytes.
trait Modes {
    fn wrap(&self, form: Wrap, key: &[u8], out: &mut [u8]) -> Result<usize, Error>;
    fn unwrap(&self, form: Wrap, wrapped: &[u8]) -> Result<Vec<u8>, Error>;
    fn encrypt_key(&self, key: &[u8]) -> Result<Vec<u8>, Error>;
    fn decrypt_key(&self, key: &[u8]) -> Result<Vec<u8>, Error>;
    fn derive(&self, label: &[u8], context: &[u8], len: usize) -> Result<Vec<u8>, Error>;
    fn cmac(&self, pieces: &[&[u8]]) -> [u8; 16];
    fn cmac_key(&self, pieces: &[Piece]) -> Vec<u8>;
    fn verify(&self, bytes: &[u8], tag: &[u8]) -> Result<(), Error>;
    fn seal(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8], tag: &mut [u8])
    -> Result<(), Error>;
    fn open(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8], tag: &[u8]) -> Result<(), Error>;
}

struct Over<C, const SHARES: usize>(C);

impl<C: MaskedCipher<SHARES>, const SHARES: usize> Modes for Over<C, SHARES> {
    fn wrap(&self, form: Wrap, key: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        match form {
            Wrap::Plain => masked::wrap_key(&self.0, &mask(key), out),
            Wrap::Padded => masked::wrap_key_padded(&self.0, &mask(key), out),
        }
    }

    fn unwrap(&self, form: Wrap, wrapped: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(reveal(&match form {
            Wrap::Plain => masked::unwrap_key(&self.0, wrapped)?,
            Wrap::Padded => masked::unwrap_key_padded(&self.0, wrapped)?,
        }))
    }

    fn encrypt_key(&self, key: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(reveal(&masked::encrypt_key(&self.0, &mask(key))?))
    }

    fn decrypt_key(&self, key: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(reveal(&masked::decrypt_key(&self.0, &mask(key))?))
    }

    fn derive(&self, label: &[u8], context: &[u8], len: usize) -> Result<Vec<u8>, Error> {
        Ok(reveal(&masked::derive_key(&self.0, label, context, len)?))
    }

    fn cmac_key(&self, pieces: &[Piece]) -> Vec<u8> {
        let mut mac = Cmac::new(&self.0);
        for piece in pieces {
            match piece {
                Piece::Public(bytes) => mac.update(bytes),
                Piece::Secret(bytes) => mac.update_key(&mask(bytes)),
            }
        }
        reveal(&mac.finish_key())
    }

    fn cmac(&self, pieces: &[&[u8]]) -> [u8; 16] {
        let mut mac = Cmac::new(&self.0);
        pieces.iter().for_each(|piece| mac.update(piece));
        mac.finish()
    }

    fn verify(&self, bytes: &[u8], tag: &[u8]) -> Result<(), Error> {
        let mut mac = Cmac::new(&self.0);
        mac.update(bytes);
        mac.verify(tag)
    }

    fn seal(
        &self,
        nonce: &[u8],
        aad: &[u8],
        bytes: &mut [u8],
        tag: &mut [u8],
    ) -> Result<(), Error> {
        Ccm::new(&self.0).seal(nonce, aad, bytes, tag)
    }

    fn open(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8], tag: &[u8]) -> Result<(), Error> {
        Ccm::new(&self.0).open(nonce, aad, bytes, tag)
    }
}

fn hardened_aes(key: &[u8]) -> impl Modes + use<> {
    Over(rijndael::Hardened::with_key(key, Masks::seeded(2)).unwrap())
}

/// Calls `check` with each cipher, unmasked and in one masked form. Together they have every kind
/// of word.
fn with_each_cipher(check: impl Fn(&dyn BlockCipher, &dyn Modes)) {
    macro_rules! pairs {
        ($($plain:ty, $masked:ty;)*) => {$(
            let masked = <$masked>::with_masked_key(&masked_key(&KEY), Masks::seeded(3)).unwrap();
            check(&<$plain>::with_key(&KEY).unwrap(), &Over(masked));
        )*};
    }
    pairs! {
        Rijndael, rijndael::Hardened<_>;
        Rijndael, rijndael::MaskedTable<_>;
        Serpent, serpent::Masked<3, _>;
        Twofish, twofish::Masked<2, _>;
        Rc6, rc6::Hardened<_>;
        Mars, mars::MaskedTable<_>;
    }
}

/// Every way to flip one bit.
fn flips(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..8 * bytes.len()).map(|bit| {
        let mut changed = bytes.to_vec();
        changed[bit / 8] ^= 1 << (bit % 8);
        changed
    })
}
