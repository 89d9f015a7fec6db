//! Ciphers of any type and block size behind one interface, so that each check is compiled once.

use std::fmt::{self, Debug};

use aes_finalists::BlockCipher;

#[derive(Clone, Copy, Debug)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

pub trait Cipher: Debug {
    fn crypt(&self, direction: Direction, block: &mut [u8]);

    fn crypt_batch(&self, direction: Direction, blocks: &mut [u8]);

    fn encrypted(&self, block: &[u8]) -> Vec<u8> {
        let mut block = block.to_vec();
        self.crypt(Direction::Encrypt, &mut block);
        block
    }
}

/// Makes a [`Cipher`] of a [`BlockCipher`].
pub struct OnBytes<C, const BLOCK: usize>(pub C);

impl<C: BlockCipher<BLOCK> + Debug, const BLOCK: usize> Cipher for OnBytes<C, BLOCK> {
    fn crypt(&self, direction: Direction, block: &mut [u8]) {
        match direction {
            Direction::Encrypt => self.0.encrypt(block.try_into().unwrap()),
            Direction::Decrypt => self.0.decrypt(block.try_into().unwrap()),
        }
    }

    fn crypt_batch(&self, direction: Direction, blocks: &mut [u8]) {
        match direction {
            Direction::Encrypt => self.0.encrypt_batch(blocks.as_chunks_mut().0),
            Direction::Decrypt => self.0.decrypt_batch(blocks.as_chunks_mut().0),
        }
    }
}

impl<C: Debug, const BLOCK: usize> Debug for OnBytes<C, BLOCK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The inherent methods of a masked type. A block's shares lie one after another.
pub trait OnShares {
    fn crypt_shares(&self, direction: Direction, shares: &mut [u8]);

    fn crypt_shares_batch(&self, direction: Direction, blocks: &mut [u8]);
}
