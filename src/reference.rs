//! Holds each cipher's types to its `reference.rs`, and that to an outside answer.

use std::vec::Vec;

use crate::key::KeyLengths;
use crate::words::{Block, read_words, write_words};
use crate::{BlockCipher, Error};

/// A cipher's plain form: it encrypts the words of a block under a key.
pub(crate) struct Reference<F>(pub F);

impl<F: Fn(&[u8], [u32; 4]) -> [u32; 4]> Reference<F> {
    pub fn encrypt(&self, key: &[u8], mut block: Block) -> Block {
        write_words(self.0(key, read_words(&block)), &mut block);
        block
    }

    /// The answer when the key and the plaintext are both the bytes 0 to 15.
    pub fn answer(&self) -> u128 {
        let counting = core::array::from_fn(|i| i as u8);
        u128::from_be_bytes(self.encrypt(&counting, counting))
    }

    /// Compares a type in both directions, for each length of key.
    pub fn check<C: BlockCipher>(
        &self,
        keys: KeyLengths,
        with_key: impl Fn(&[u8]) -> Result<C, Error>,
    ) {
        for len in (keys.min..=keys.max).step_by(keys.step) {
            let bytes: Vec<u8> = (len..2 * len + 48).map(|i| (i * i % 251) as u8).collect();
            let (key, blocks) = bytes.split_at(len);
            let (cipher, plain) = (with_key(key).unwrap(), blocks.as_chunks().0);
            let expected: Vec<_> = plain.iter().map(|&block| self.encrypt(key, block)).collect();
            let mut blocks = plain.to_vec();
            cipher.encrypt_batch(&mut blocks);
            assert_eq!(blocks, expected, "a key of {len} bytes");
            cipher.decrypt_batch(&mut blocks);
            assert_eq!(blocks, plain, "a key of {len} bytes");
        }
    }
}

/// The little-endian words of `bytes`, after padding with zeros to `count` words.
pub(crate) fn padded_words(bytes: &[u8], count: usize) -> Vec<u32> {
    let byte = |index| bytes.get(index).copied().unwrap_or(0);
    (0..count).map(|i| u32::from_le_bytes([0, 1, 2, 3].map(|j| byte(4 * i + j)))).collect()
}
