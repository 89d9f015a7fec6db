//! One interface to every type under test.

use aes_finalists::masking::MaskRng;
use aes_finalists::{BlockCipher, Error};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Default,
    Bitsliced,
    Compact,
    Table,
    Masked,
    Hardened,
    MaskedTable,
    /// A mode over default types.
    Mode,
}

/// A keyed value, in the frame of the function that made it.
pub struct Live<'a> {
    pub address: *const u8,
    pub crypt: &'a mut dyn FnMut(Direction, &mut [u8]),
}

pub type Body<'a> = &'a mut dyn FnMut(Live);

/// Takes a key, and encrypts whole blocks in place.
pub type Reference = fn(&[u8], &mut [u8]);

pub struct Subject {
    pub name: &'static str,
    pub variant: Variant,
    /// Whether it indexes by secrets, which makes it a control of the timing checks.
    pub leaks: bool,
    pub size: usize,
    pub key_lengths: &'static [usize],
    pub block: usize,
    /// The fewest blocks that reach the widest registers of a `Masked` type.
    pub masked_batch: usize,
    /// Sets up a key as a user would, runs the body, and drops the value.
    pub with_key: fn(&[u8], MaskRng, Body) -> Result<(), Error>,
    /// The cipher's `Table`. Modes have none.
    pub reference: Option<Reference>,
}

impl Subject {
    pub fn scope(&self, key: &[u8], masks: MaskRng, body: Body) {
        (self.with_key)(key, masks, body).expect("the catalogue lists legal key lengths");
    }

    pub fn longest_key(&self) -> usize {
        self.key_lengths[self.key_lengths.len() - 1]
    }

    /// Lengths in bytes that reach each kernel, full and padded, and each kind of leftover.
    pub fn message_lengths(&self) -> impl Iterator<Item = usize> {
        let masked_batch = (self.variant == Variant::Masked).then_some(self.masked_batch);
        let (counts, tails): (&[usize], &[usize]) = match self.variant {
            Variant::Default | Variant::Bitsliced => {
                (&[1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 24, 32, 35, 48, 64, 71, 128, 257, 520], &[0])
            }
            Variant::Mode => (&[1, 2, 9, 64, 300], &[0, 5]),
            _ => (&[1, 3], &[0]),
        };
        let counts = counts.iter().copied().chain(masked_batch);
        counts.flat_map(move |n| tails.iter().map(move |tail| n * self.block + tail))
    }
}

/// Takes one block through the one-block method, and more through the batch method.
pub fn crypt_blocks<const BLOCK: usize>(
    cipher: &impl BlockCipher<BLOCK>,
    direction: Direction,
    bytes: &mut [u8],
) {
    match (direction, bytes.as_chunks_mut().0) {
        (Direction::Encrypt, [block]) => cipher.encrypt(block),
        (Direction::Decrypt, [block]) => cipher.decrypt(block),
        (Direction::Encrypt, blocks) => cipher.encrypt_batch(blocks),
        (Direction::Decrypt, blocks) => cipher.decrypt_batch(blocks),
    }
}
