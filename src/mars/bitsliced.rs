//! MARS from Boolean gates and fixed shifts.

use super::circuit::GateScan;
use super::rounds::{Direction, Subkeys};
use super::unmasked::Unmasked;
use super::{KEY_LENGTHS, planes};
use crate::engine::{Block, GateWords, Kernel, Portable, Register, Secret, Simd, dispatch};
use crate::{BlockCipher, Error};

/// MARS from Boolean gates and fixed shifts alone, in the key schedule too.
///
/// The S-box, the adders, the multiplier and the rotators are circuits, so it runs in constant
/// time also on cores whose multiplier or shifter does not. Elsewhere [`Mars`](super::Mars) is
/// as safe and faster. A batch has as many blocks as the widest register has bits, and on AVX-512
/// takes up to 144 KiB of stack in a release build, which is more than some threads have.
///
/// ```
/// use aes_finalists::{BlockCipher, mars};
///
/// let cipher = mars::Bitsliced::with_key(&[0; 16])?;
/// let mut blocks = [[0; 16]; 256];
/// cipher.encrypt_batch(&mut blocks);
/// assert_eq!(blocks[255][..4], [0xdc, 0xc0, 0x7b, 0x8d]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bitsliced {
    keys: Secret<Subkeys>,
}

impl Bitsliced {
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

impl BlockCipher for Bitsliced {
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

impl zeroize::ZeroizeOnDrop for Bitsliced {}

struct Expand<'a> {
    key: &'a [u8],
    keys: &'a mut Subkeys,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        Unmasked(GateWords, GateScan(simd)).expand_key(self.key, self.keys);
    }

    fn portable(self) {
        Unmasked(GateWords, GateScan(Portable)).expand_key(self.key, self.keys);
    }
}

struct Crypt<'a> {
    keys: &'a Subkeys,
    direction: Direction,
    blocks: &'a mut [Block],
}

impl Crypt<'_> {
    #[inline(always)]
    fn run<R: Register>(self, register: R) {
        let Self { keys, direction, blocks } = self;
        for block in planes::crypt(register, keys, direction, blocks) {
            Unmasked(GateWords, GateScan(register)).crypt_block(keys, direction, block);
        }
    }
}

impl Kernel for Crypt<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        self.run(simd);
    }

    fn portable(self) {
        self.run(Portable);
    }
}
