use core::fmt;

use zeroize::ZeroizeOnDrop;

use super::{SUBKEYS, Subkeys, rounds, schedule};
use crate::engine::{
    Alu, Block, Kernel, Native, Register, Scalar, Secret, Simd, backend_name, dispatch, generate,
};
use crate::{BlockCipher, Error, Sealed};

/// RC6 in constant time, on this processor's widest vectors.
///
/// It relies on a multiplier and a rotator whose time does not depend on their operands. On a
/// core without them, use [`Bitsliced`](super::Bitsliced).
///
/// ```
/// use aes_finalists::{BlockCipher, Rc6};
///
/// let cipher = Rc6::with_key(b"sixteen byte key")?;
/// let mut block = *b"sixteen bytes in";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Rc6(Secret<Subkeys>);

impl Rc6 {
    /// Expands a key of 0 to 255 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] if it is longer.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        schedule::expand(Native(Scalar), key, SUBKEYS).map(Self)
    }
}

impl BlockCipher for Rc6 {
    fn encrypt(&self, block: &mut Block) {
        one_block::<false>(&self.0, block);
    }

    fn decrypt(&self, block: &mut Block) {
        one_block::<true>(&self.0, block);
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        Batch::<false> { subkeys: &self.0, blocks }.run();
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        Batch::<true> { subkeys: &self.0, blocks }.run();
    }

    #[inline]
    fn prefers_widest_registers(&self, _: Sealed) -> bool {
        true
    }
}

impl fmt::Debug for Rc6 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rc6").field("backend", &backend_name()).finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Rc6 {}

#[inline(never)]
fn one_block<const DECRYPT: bool>(subkeys: &Subkeys, block: &mut Block) {
    rounds::crypt_block::<DECRYPT>(Native(Scalar), subkeys, block);
}

struct Batch<'a, const DECRYPT: bool> {
    subkeys: &'a Subkeys,
    blocks: &'a mut [Block],
}

impl<const DECRYPT: bool> Batch<'_, DECRYPT> {
    #[inline(always)]
    fn run(self) {
        // Merely entering a vector kernel can lower the clock.
        if self.blocks.len() <= 2 { self.portable() } else { dispatch(self) }
    }
}

impl<const DECRYPT: bool> Kernel for Batch<'_, DECRYPT> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        for blocks in self.blocks.chunks_mut(4 * S::LANES) {
            match blocks {
                [_] | [_, _] => Batch::<DECRYPT> { subkeys: self.subkeys, blocks }.portable(),
                _ if blocks.len() <= S::LANES => pass::<S, DECRYPT, 1>(simd, self.subkeys, blocks),
                _ if blocks.len() <= 2 * S::LANES => {
                    pass::<S, DECRYPT, 2>(simd, self.subkeys, blocks)
                }
                _ => pass::<S, DECRYPT, 4>(simd, self.subkeys, blocks),
            }
        }
    }

    fn portable(self) {
        for block in self.blocks {
            one_block::<DECRYPT>(self.subkeys, block);
        }
    }
}

/// Up to `WAYS * R::LANES` blocks.
#[inline(always)]
fn pass<R: Register<Lanes: Alu>, const DECRYPT: bool, const WAYS: usize>(
    register: R,
    subkeys: &Subkeys,
    blocks: &mut [Block],
) {
    let mut words: [_; WAYS] = generate(
        #[inline(always)]
        |way| register.load_words(blocks.get(way * R::LANES..).unwrap_or_default()),
    );
    rounds::crypt::<_, DECRYPT, WAYS>(Native(register), subkeys, &mut words);
    for (way, &words) in words.iter().enumerate() {
        register.store_words(words, blocks.get_mut(way * R::LANES..).unwrap_or_default());
    }
}
