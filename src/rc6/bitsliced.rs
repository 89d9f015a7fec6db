use zeroize::ZeroizeOnDrop;

use super::{SUBKEYS, Subkeys, rounds, schedule};
use crate::engine::{
    Block, GateWords, Kernel, PlaneWords, Portable, Register, Secret, Simd, dispatch,
};
use crate::{BlockCipher, Error};

/// Fewer blocks than this are quicker one by one than padded into bit planes.
const PLANES_FROM: usize = 20;

/// RC6 from Boolean gates and fixed shifts alone, key schedule included.
///
/// It is constant time even on cores whose multiplier or shifter is not. Batches run on bit
/// planes, 32 to 512 blocks at once; single blocks run the same circuits on whole words.
///
/// ```
/// use aes_finalists::{BlockCipher, rc6};
///
/// let cipher = rc6::Bitsliced::with_key(b"sixteen byte key")?;
/// let mut block = *b"sixteen bytes in";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bitsliced(Secret<Subkeys>);

impl Bitsliced {
    /// Expands a key of 0 to 255 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if it is longer.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        schedule::expand(GateWords, key, SUBKEYS).map(Self)
    }
}

impl BlockCipher for Bitsliced {
    fn encrypt(&self, block: &mut Block) {
        one_block::<false>(&self.0, block);
    }

    fn decrypt(&self, block: &mut Block) {
        one_block::<true>(&self.0, block);
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        dispatch(Batch::<false> { subkeys: &self.0, blocks });
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        dispatch(Batch::<true> { subkeys: &self.0, blocks });
    }
}

impl ZeroizeOnDrop for Bitsliced {}

#[inline(never)]
fn one_block<const DECRYPT: bool>(subkeys: &Subkeys, block: &mut Block) {
    rounds::crypt_block::<DECRYPT>(GateWords, subkeys, block);
}

struct Batch<'a, const DECRYPT: bool> {
    subkeys: &'a Subkeys,
    blocks: &'a mut [Block],
}

impl<const DECRYPT: bool> Kernel for Batch<'_, DECRYPT> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        for blocks in self.blocks.chunks_mut(PlaneWords::<S>::BLOCKS) {
            if blocks.len() <= PlaneWords::<S::Narrow>::BLOCKS {
                pass::<_, DECRYPT>(simd.narrow(), self.subkeys, blocks);
            } else {
                pass::<_, DECRYPT>(simd, self.subkeys, blocks);
            }
        }
    }

    fn portable(self) {
        for blocks in self.blocks.chunks_mut(PlaneWords::<Portable>::BLOCKS) {
            pass::<_, DECRYPT>(Portable, self.subkeys, blocks);
        }
    }
}

/// Up to one full set of planes.
#[inline(never)]
fn pass<R: Register, const DECRYPT: bool>(register: R, subkeys: &Subkeys, blocks: &mut [Block]) {
    if blocks.len() < PLANES_FROM {
        return blocks.iter_mut().for_each(|block| one_block::<DECRYPT>(subkeys, block));
    }
    register.enter(
        #[inline(always)]
        || {
            let engine = PlaneWords(register);
            let mut state = [engine.load(blocks)];
            rounds::crypt::<_, DECRYPT, 1>(engine, subkeys, &mut state);
            engine.store(&mut state[0], blocks);
        },
    );
}
