//! The default type, and its choice of kernel.

use core::fmt;
use core::marker::PhantomData;

use zeroize::ZeroizeOnDrop;

use super::key_schedule::{KeyWords, Schedule};
use super::rounds::{Decrypt, Direction, Encrypt};
use super::vector::{Sboxes, batch, pair, setup};
use super::{KEY_LENGTHS, bitsliced};
use crate::engine::scan::{self, ScanTable};
use crate::engine::{Block, Kernel, Portable, Secret, Simd, backend_name, dispatch};
use crate::{BlockCipher, Error};

/// Twofish in constant time, with the fastest code that this processor runs.
///
/// With SSSE3, AVX2, AVX-512 or NEON, key setup tabulates the four S-boxes, and every round
/// reads all of them and picks its entries with shuffles. Elsewhere this type evaluates them
/// with gates, as [`Bitsliced`](super::Bitsliced) does. Batches are many times faster than
/// single blocks.
///
/// ```
/// use aes_finalists::{BlockCipher, Twofish};
///
/// let cipher = Twofish::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(u128::from_be_bytes(block), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Twofish(Secret<Keys>);

#[derive(Clone, Copy)]
struct Keys {
    schedule: Schedule,
    /// Takes no room on a target that has no vector back end.
    sboxes: [Sboxes; scan::AVAILABLE as usize],
}

impl Twofish {
    /// Expands a key of 1 to 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let mut words = Secret::new(KeyWords::BLANK);
        words.read(key);
        let blank = Keys { schedule: Schedule::BLANK, sboxes: [[ScanTable::BLANK; 4]; _] };
        Ok(Self(Secret::build_scrubbed(blank, |keys| dispatch(Expand { words: &words, keys }))))
    }

    #[inline(always)]
    fn run<D: Direction>(&self, blocks: &mut [Block]) {
        dispatch(Run::<D> { keys: &self.0, blocks, direction: PhantomData });
    }
}

impl BlockCipher for Twofish {
    fn encrypt(&self, block: &mut Block) {
        dispatch(One::<Encrypt> { keys: &self.0, block, direction: PhantomData });
    }

    fn decrypt(&self, block: &mut Block) {
        dispatch(One::<Decrypt> { keys: &self.0, block, direction: PhantomData });
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        self.run::<Encrypt>(blocks);
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        self.run::<Decrypt>(blocks);
    }
}

impl fmt::Debug for Twofish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Twofish").field("backend", &backend_name()).finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Twofish {}

struct Expand<'a> {
    words: &'a KeyWords,
    keys: &'a mut Keys,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        if let Some(sboxes) = self.keys.sboxes.first_mut() {
            setup::expand(simd, self.words, &mut self.keys.schedule.subkeys, sboxes);
        }
    }

    fn portable(self) {
        self.keys.schedule.expand_by_gates(self.words);
    }
}

struct One<'a, D> {
    keys: &'a Keys,
    block: &'a mut Block,
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for One<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        self.keys.run_pair::<S, D>(simd, core::slice::from_mut(self.block));
    }

    fn portable(self) {
        bitsliced::run_one::<D>(&self.keys.schedule, self.block);
    }
}

/// The most blocks that are quicker in pairs than padded to a batch.
const FEW: usize = 4;

struct Run<'a, D> {
    keys: &'a Keys,
    blocks: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for Run<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let Some(sboxes) = self.keys.sboxes.first() else { return };
        let subkeys = &self.keys.schedule.subkeys;
        for blocks in self.blocks.chunks_mut(4 * S::LANES) {
            if blocks.len() <= FEW {
                for blocks in blocks.chunks_mut(2) {
                    self.keys.run_pair::<S, D>(simd, blocks);
                }
            } else if const { S::SEGMENTS > 1 } && blocks.len() <= 2 * S::LANES {
                batch::run::<S, D, 2>(simd, subkeys, sboxes, blocks);
            } else {
                batch::run::<S, D, 4>(simd, subkeys, sboxes, blocks);
            }
        }
    }

    fn portable(self) {
        bitsliced::run::<_, D>(Portable, &self.keys.schedule, self.blocks);
    }
}

impl Keys {
    #[inline(always)]
    fn run_pair<S: Simd, D: Direction>(&self, simd: S, blocks: &mut [Block]) {
        let Some(sboxes) = self.sboxes.first() else { return };
        simd.enter(
            #[inline(always)]
            move || pair::run::<S, D>(simd, &self.schedule.subkeys, sboxes, blocks),
        );
    }
}
