//! Authenticated encryption with GCM over Serpent. Unless a format dictates a mode, copy this.
//!
//! It needs two more dependencies: `getrandom = "0.4"`, and `hex = "0.4"` to print.

use std::error::Error;

use aes_finalists::{Serpent, modes::Gcm};

const NONCE_LEN: usize = 12;
const TAG_LEN: usize = 16;

/// Returns a nonce, the ciphertext and a tag. `context` is authenticated, but not stored.
fn seal(gcm: &Gcm<Serpent>, context: &[u8], message: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    // A nonce must never repeat under one key. Random ones are good for 2^32 messages. With no
    // source of randomness, use a counter, and save it before each use so that no reset repeats it.
    let mut nonce = [0; NONCE_LEN];
    getrandom::fill(&mut nonce)?;

    let mut sealed = [&nonce, message].concat();
    let tag = gcm.seal(&nonce, context, &mut sealed[NONCE_LEN..])?;
    sealed.extend(tag);
    Ok(sealed)
}

/// Fails if the key or the context differs, or if any bit of `sealed` was changed.
fn open(gcm: &Gcm<Serpent>, context: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let (nonce, rest) = sealed.split_first_chunk::<NONCE_LEN>().ok_or("too short for a nonce")?;
    let (ciphertext, tag) = rest.split_last_chunk::<TAG_LEN>().ok_or("too short for a tag")?;
    let mut message = ciphertext.to_vec();
    gcm.open(nonce, context, &mut message, tag)?;
    Ok(message)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut key = [0; 32];
    getrandom::fill(&mut key)?;
    let gcm = Gcm::new(Serpent::with_key(&key)?);

    let mut sealed = seal(&gcm, b"vault entry 7", b"the door code is 1998")?;
    println!("sealed: {}", hex::encode(&sealed));
    println!("opened: {}", String::from_utf8_lossy(&open(&gcm, b"vault entry 7", &sealed)?));

    assert!(open(&gcm, b"vault entry 8", &sealed).is_err());
    sealed[20] ^= 1;
    assert!(open(&gcm, b"vault entry 7", &sealed).is_err());
    println!("another context and a changed bit were both refused");
    Ok(())
}
