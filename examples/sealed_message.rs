//! Authenticated encryption with GCM over Serpent. Unless a format dictates a mode, copy this.
//!
//! It needs one more dependency:
//! `aes-gcm = { version = "0.11", default-features = false, features = ["alloc", "getrandom"] }`

use aes_finalists::Serpent256;
use aes_gcm::aead::{Aead, Generate, Payload, consts::U12};
use aes_gcm::{AesGcm, Error, Key, KeyInit, Nonce};

/// In spite of its name, `AesGcm` takes any cipher with 128-bit blocks.
type SerpentGcm = AesGcm<Serpent256, U12>;

/// Returns a nonce, the ciphertext and a tag. `context` is authenticated, but not stored.
///
/// A nonce must never repeat under one key. Random ones are good for 2^32 messages.
fn seal(gcm: &SerpentGcm, context: &[u8], message: &[u8]) -> Result<Vec<u8>, Error> {
    let nonce = Nonce::generate();
    let ciphertext = gcm.encrypt(&nonce, Payload { msg: message, aad: context })?;
    Ok([&nonce[..], &ciphertext].concat())
}

/// Fails if the key or the context differs, or if any bit of `sealed` was changed.
fn open(gcm: &SerpentGcm, context: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
    let (nonce, ciphertext) = sealed.split_first_chunk::<12>().ok_or(Error)?;
    gcm.decrypt(nonce.into(), Payload { msg: ciphertext, aad: context })
}

fn main() -> Result<(), Error> {
    let gcm = SerpentGcm::new(&Key::<SerpentGcm>::generate());

    let mut sealed = seal(&gcm, b"vault entry 7", b"the door code is 1998")?;
    println!("sealed: {}", hex::encode(&sealed));
    println!("opened: {}", String::from_utf8_lossy(&open(&gcm, b"vault entry 7", &sealed)?));

    assert!(open(&gcm, b"vault entry 8", &sealed).is_err());
    sealed[20] ^= 1;
    assert!(open(&gcm, b"vault entry 7", &sealed).is_err());
    println!("another context and a changed bit were both refused");
    Ok(())
}
