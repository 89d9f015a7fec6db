//! The default type, which picks a constant-time kernel for the processor.

use core::fmt;

use super::batch::Batch;
use super::byte_sliced::ByteScan;
use super::circuit::GateScan;
use super::rounds::{Direction, Subkeys};
use super::sbox::SBOX;
use super::unmasked::{Sbox, Unmasked};
use super::{KEY_LENGTHS, permuted, planes, split_leftovers};
use crate::engine::word_scan::{Permute, RowTable, ScanKernel, dispatch};
use crate::engine::{Block, Kernel, Native, Portable, Scalar, Secret, Simd, backend_name};
use crate::{BlockCipher, Error};

/// MARS in constant time, key schedule included, on the fastest kernel that the processor runs.
///
/// Every look-up reads the whole S-box. A batch shares that work among its blocks, and is several
/// times faster for each than one block alone. The multiplier and the rotator are the processor's
/// own; where their timing varies, use [`Bitsliced`](super::Bitsliced).
///
/// ```
/// use aes_finalists::{BlockCipher, Mars};
///
/// let cipher = Mars::with_key(&[7; 56])?;
/// let mut blocks = [*b"sixteen byte msg"; 32];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[0]);
/// assert_eq!(&blocks[0], b"sixteen byte msg");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Mars {
    keys: Secret<Subkeys>,
}

impl Mars {
    /// Expands a key of 16 to 56 bytes, in steps of four.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        Ok(Self { keys: Secret::build_scrubbed([0; 40], |keys| dispatch(Expand { key, keys })) })
    }

    #[inline(never)]
    fn crypt(&self, direction: Direction, blocks: &mut [Block]) {
        dispatch(Crypt { keys: &self.keys, direction, blocks });
    }
}

impl BlockCipher for Mars {
    fn encrypt(&self, block: &mut Block) {
        self.crypt(Direction::Encrypt, core::slice::from_mut(block));
    }

    fn decrypt(&self, block: &mut Block) {
        self.crypt(Direction::Decrypt, core::slice::from_mut(block));
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        self.crypt(Direction::Encrypt, blocks);
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        self.crypt(Direction::Decrypt, blocks);
    }
}

impl fmt::Debug for Mars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mars").field("backend", &backend_name()).finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Mars {}

/// One block's look-ups, on vector registers that shuffle bytes.
#[derive(Clone, Copy)]
struct RowScan<S>(S);

static ROWS: RowTable = RowTable::new(&SBOX);

impl<S: Simd> Sbox<u32> for RowScan<S> {
    #[inline(always)]
    fn entry(self, index: u32) -> u32 {
        self.0.enter(
            #[inline(always)]
            move || ROWS.look_up(self.0, index),
        )
    }

    #[inline(always)]
    fn byte_entries(self, word: u32) -> [u32; 4] {
        ROWS.look_up_bytes(self.0, word)
    }
}

struct Expand<'a> {
    key: &'a [u8],
    keys: &'a mut Subkeys,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        Unmasked(Native(Scalar), RowScan(simd)).expand_key(self.key, self.keys);
    }

    fn portable(self) {
        Unmasked(Native(Scalar), GateScan(Portable)).expand_key(self.key, self.keys);
    }
}

impl ScanKernel for Expand<'_> {
    #[inline(always)]
    fn permuting<S: Permute>(self, simd: S) {
        permuted::expand_key(simd, self.key, self.keys);
    }
}

struct Crypt<'a> {
    keys: &'a Subkeys,
    direction: Direction,
    blocks: &'a mut [Block],
}

impl Kernel for Crypt<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let Self { keys, direction, blocks } = self;
        // A batch takes about as long as two single blocks, or three on registers of two segments.
        let (batches, rest) = split_leftovers(blocks, 4 * S::LANES, S::SEGMENTS + 1);
        for batch in batches.chunks_mut(8 * S::LANES) {
            if batch.len() > 4 * S::LANES {
                Batch::<_, _, 8>(simd, ByteScan).crypt(keys, direction, batch);
            } else {
                Batch::<_, _, 4>(simd, ByteScan).crypt(keys, direction, batch);
            }
        }
        for block in rest {
            Unmasked(Native(Scalar), RowScan(simd)).crypt_block(keys, direction, block);
        }
    }

    fn portable(self) {
        let Self { keys, direction, blocks } = self;
        for block in planes::crypt(Portable, keys, direction, blocks) {
            Unmasked(Native(Scalar), GateScan(Portable)).crypt_block(keys, direction, block);
        }
    }
}

impl ScanKernel for Crypt<'_> {
    #[inline(always)]
    fn permuting<S: Permute>(self, simd: S) {
        permuted::crypt(simd, self.keys, self.direction, self.blocks);
    }
}
