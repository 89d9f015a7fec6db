//! This crate's modes, and RustCrypto's modes over this crate's ciphers.

mod aead_traits;
mod cbc;
mod composition;
mod counter;
mod gcm;
mod interruption;
mod known_answers;
mod masked;
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(aes_finalists_unoptimised)))]
mod residue;
mod rustcrypto;
mod xts;

use std::cell::RefCell;

use aes_finalists::BlockCipher;

/// Bytes with no short period, so that every block differs.
fn message(len: usize) -> Vec<u8> {
    (0..len as u32).map(|i| (i.wrapping_mul(0x9e37_79b9) >> 24) as u8).collect()
}

/// A cipher that changes nothing, and notes how many blocks each call brings.
#[derive(Default)]
struct Spy(RefCell<Vec<usize>>);

impl Spy {
    fn calls(&self) -> Vec<usize> {
        self.0.take()
    }
}

impl BlockCipher for Spy {
    fn encrypt(&self, _: &mut [u8; 16]) {
        self.0.borrow_mut().push(1);
    }

    fn decrypt(&self, block: &mut [u8; 16]) {
        self.encrypt(block);
    }

    fn encrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        self.0.borrow_mut().push(blocks.len());
    }

    fn decrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        self.encrypt_batch(blocks);
    }
}
