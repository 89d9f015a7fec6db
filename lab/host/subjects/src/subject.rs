//! One interface to every type under test.

use aes_finalists::masking::MaskRng;
use aes_finalists::{BlockCipher, Error};
use catalogue::Batches;
use chacha20::ChaCha8Rng;
use rand_core::SeedableRng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Cipher(Batches),
    /// A mode over default types.
    Mode,
    /// A `MaskedKey`, or a mode on shares.
    OnShares,
}

/// What making the value may leave on the stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    Clean,
    /// The subject itself moves a cipher, as `?` does.
    Moves,
}

/// Where a branch may accept or refuse a key, a tag, a record or a result.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdicts {
    Nowhere,
    InSetup,
    InUse,
    Anywhere,
    /// Setup also unmasks a length, which is public from then on. `taint` cannot be told so.
    AndALength,
}

/// A keyed value, in the frame of the function that made it.
pub struct Live<'a> {
    pub address: *const u8,
    pub crypt: &'a mut dyn FnMut(Direction, &mut [u8]),
}

pub type Body<'a> = &'a mut dyn FnMut(Live);

/// Takes a key, and encrypts whole blocks in place.
pub type Reference = fn(&[u8], &mut [u8]);

#[derive(Clone, Copy)]
pub struct Subject {
    pub name: &'static str,
    pub kind: Kind,
    pub setup: Setup,
    pub verdicts: Verdicts,
    /// Whether it indexes or branches by secrets, which makes it a control of the timing checks.
    pub leaks: bool,
    /// Whether it holds counts or counters, which are public and are not wiped.
    pub has_public_fields: bool,
    pub size: usize,
    /// The most stack that one call may take. For key setup, that includes the value itself, and
    /// about 1 KiB of this program's.
    pub stack_kib: usize,
    /// One for each path through the key schedule, in rising order.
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
        let is_on_vectors = self.kind == Kind::Cipher(Batches::Shares);
        let (counts, tails): (&[usize], &[usize]) = match self.kind {
            Kind::Cipher(Batches::Lanes | Batches::Planes) => {
                (&[1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 24, 32, 35, 48, 64, 71, 128, 257, 520], &[0])
            }
            Kind::Mode => (&[1, 2, 4, 9, 17, 35, 64, 300], &[0, 5]),
            Kind::Cipher(Batches::Blocks | Batches::Shares) | Kind::OnShares => (&[1, 3], &[0]),
        };
        let counts = counts.iter().copied().chain(is_on_vectors.then_some(self.masked_batch));
        counts.flat_map(move |n| tails.iter().map(move |tail| n * self.block + tail))
    }
}

pub fn seeded_masks(seed: u64) -> MaskRng {
    MaskRng::from_source(&mut ChaCha8Rng::seed_from_u64(seed)).expect("ChaCha is not stuck")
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
