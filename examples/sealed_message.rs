//! Authenticated encryption with GCM over Serpent. Unless a format dictates a mode, copy this.
//!
//! It needs the feature `alloc`, `getrandom = "0.4"`, and `hex = "0.4"` to print.

use std::error::Error;

use aes_finalists::aead::{Aead, KeyInit, Payload};
use aes_finalists::{Serpent256, modes::Gcm, with_clean_stack};

type Sealer = Gcm<Serpent256>;

/// Returns a nonce, the ciphertext and a tag. `context` is authenticated, but not stored.
fn seal(gcm: &Sealer, context: &[u8], message: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    // A nonce must never repeat under one key. Random ones are good for 2^32 messages. With no
    // source of randomness, use a counter, and save it before each use so that no reset repeats it.
    let mut nonce = [0; 12];
    getrandom::fill(&mut nonce)?;

    let sealed = gcm.encrypt(&nonce.into(), Payload { msg: message, aad: context })?;
    Ok([&nonce, &sealed[..]].concat())
}

/// Fails if the key or the context differs, or if any bit of `sealed` was changed.
fn open(gcm: &Sealer, context: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let (nonce, sealed) = sealed.split_first_chunk::<12>().ok_or("too short for a nonce")?;
    let opened = gcm.decrypt(nonce.into(), Payload { msg: sealed, aad: context });
    Ok(opened.map_err(|_| "the message was changed, or the key or the context is another")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    // When this returns, no copy of the key is left on the stack.
    with_clean_stack(|| {
        let mut key = [0; 32];
        getrandom::fill(&mut key)?;
        let gcm: Sealer = KeyInit::new(&key.into());

        let mut sealed = seal(&gcm, b"vault entry 7", b"the door code is 1998")?;
        println!("sealed: {}", hex::encode(&sealed));
        println!("opened: {}", String::from_utf8_lossy(&open(&gcm, b"vault entry 7", &sealed)?));

        assert!(open(&gcm, b"vault entry 8", &sealed).is_err());
        sealed[20] ^= 1;
        assert!(open(&gcm, b"vault entry 7", &sealed).is_err());
        println!("another context and a changed bit were both refused");
        Ok(())
    })
}
