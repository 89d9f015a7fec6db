//! The right answers, from the `Table` types on the host.

use aes_finalists::rijndael::wide;
use aes_finalists::{BlockCipher, mars, rc6, serpent, twofish};
use anyhow::{Result, bail, ensure};
use catalogue::{Cipher, Subject};

use crate::device::{Direction, Operation};

type Apply = dyn Fn(Direction, &mut [u8]);

pub struct Reference(Box<Apply>);

impl Reference {
    pub fn new(subject: Subject, key: &[u8]) -> Result<Self> {
        Ok(match (subject.cipher, subject.block) {
            (Cipher::Rijndael, 16) => Self::of(wide::Table::<16>::with_key(key)?),
            (Cipher::Rijndael, 20) => Self::of(wide::Table::<20>::with_key(key)?),
            (Cipher::Rijndael, 24) => Self::of(wide::Table::<24>::with_key(key)?),
            (Cipher::Rijndael, 28) => Self::of(wide::Table::<28>::with_key(key)?),
            (Cipher::Rijndael, 32) => Self::of(wide::Table::<32>::with_key(key)?),
            (Cipher::Serpent, 16) => Self::of(serpent::Table::with_key(key)?),
            (Cipher::Twofish, 16) => Self::of(twofish::Table::with_key(key)?),
            (Cipher::Rc6, 16) => Self::of(rc6::Table::with_key(key)?),
            (Cipher::Mars, 16) => Self::of(mars::Table::with_key(key)?),
            _ => bail!("there is no {subject}"),
        })
    }

    fn of<const BLOCK: usize>(cipher: impl BlockCipher<BLOCK> + 'static) -> Self {
        Self(Box::new(move |direction, bytes| match direction {
            Direction::Encrypt => cipher.encrypt_batch(bytes.as_chunks_mut().0),
            Direction::Decrypt => cipher.decrypt_batch(bytes.as_chunks_mut().0),
        }))
    }

    pub fn check(&self, operation: Operation, input: &[u8], output: &[u8]) -> Result<()> {
        let (Operation::One(direction) | Operation::Batch(direction, _)) = operation;
        let mut expected = input.to_vec();
        self.0(direction, &mut expected);
        ensure!(output == expected, "`{}` gave a wrong result", operation.name());
        Ok(())
    }
}

/// For subjects with 16-byte blocks.
impl BlockCipher for Reference {
    fn encrypt(&self, block: &mut [u8; 16]) {
        self.0(Direction::Encrypt, block);
    }

    fn decrypt(&self, block: &mut [u8; 16]) {
        self.0(Direction::Decrypt, block);
    }
}
