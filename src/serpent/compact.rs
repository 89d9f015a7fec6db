//! The form that computes its round keys as it goes.

use zeroize::ZeroizeOnDrop;

use super::key_schedule::{self, Prekeys};
use super::rounds::{self, Layers};
use super::{DECRYPT, ENCRYPT, KEY_LENGTHS, ROUNDS, sboxes};
use crate::engine::{Block, Plain, Secret, read_words, write_words};
use crate::{BlockCipher, Error, key};

/// Serpent in constant time with 64 bytes for each key, and the least code.
///
/// It keeps the two ends of the key schedule's recurrence, and runs it forwards to encrypt and
/// backwards to decrypt. Rounds and round keys share one copy of each S-box.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::serpent::Compact;
///
/// let cipher = Compact::with_key(&[7; 32])?;
/// assert_eq!(size_of_val(&cipher), 64);
/// let mut block = *b"sixteen bytes...";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes...");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compact {
    ends: Secret<Ends>,
}

#[derive(Clone, Copy, Default)]
struct Ends {
    first: Prekeys,
    last: Prekeys,
}

impl Compact {
    /// Takes a key of 1 to 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let ends = Secret::build(Ends::default(), |ends| {
            ends.first.load(key.len(), |i| key::word(key, i));
            ends.first.pad(key.len());
            ends.last = ends.first;
            for n in 0..=ROUNDS {
                ends.last.advance(key_schedule::constants(n));
            }
        });
        Ok(Self { ends })
    }

    #[inline(always)]
    fn run<const INVERSE: bool>(&self, block: &mut Block) {
        let mut prekeys = Secret::new(if INVERSE { self.ends.last } else { self.ends.first });
        let mut words = read_words(block);
        rounds::rolled::<INVERSE, _>(&mut *prekeys, &mut words);
        write_words(words, block);
    }
}

impl Layers for Prekeys {
    type Word = u32;

    #[inline(always)]
    fn round_key<const INVERSE: bool>(&mut self, n: usize) -> [u32; 4] {
        let constants = key_schedule::constants(n);
        let prekeys = if INVERSE { self.retreat(constants) } else { self.advance(constants) };
        key_schedule::correct(n, substitute::<false>(key_schedule::key_box(n), prekeys))
    }

    #[inline(always)]
    fn substitute<const INVERSE: bool>(&mut self, n: usize, x: [u32; 4]) -> [u32; 4] {
        substitute::<INVERSE>(n, x)
    }
}

#[inline(never)]
fn substitute<const INVERSE: bool>(index: usize, words: [u32; 4]) -> [u32; 4] {
    sboxes::select::<INVERSE, _>(&mut Plain::new(), index, words)
}

impl BlockCipher for Compact {
    fn encrypt(&self, block: &mut Block) {
        self.run::<ENCRYPT>(block);
    }

    fn decrypt(&self, block: &mut Block) {
        self.run::<DECRYPT>(block);
    }
}

impl ZeroizeOnDrop for Compact {}
