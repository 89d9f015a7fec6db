//! RC6 for study and for old data. `crate::hazmat` exports these items.

use super::kernels::any_word_size::{Quarter, Quarters};
use super::kernels::one_block;
use super::spec::{self, ROUNDS, Subkeys, subkey_count};
use super::{Rc6, key_schedule, rounds};
use crate::Error;
use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::low::memory::{Secret, without_copies};
use crate::shell::{Variant, unmasked};
use crate::words::{Block, Native, Scalar};

/// As in the specification, the key may be empty.
const KEY_LENGTHS: KeyLengths = KeyLengths { min: 0, ..spec::KEY_LENGTHS };

/// RC6 from its 44 round keys, for a format that gives those and not the key.
///
/// The words are `S[0]` to `S[43]` of the specification. **Nothing checks that a key schedule
/// made them**, and words that are chosen by hand can make the cipher weak. The result is the
/// constant-time [`Rc6`]. It holds a copy, so the words that you pass in are yours to wipe.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat};
///
/// # let stored: [u8; 176] = core::array::from_fn(|i| i as u8);
/// // `stored` is 176 bytes, which this format writes as little-endian words.
/// let words = core::array::from_fn(|i| u32::from_le_bytes(stored.as_chunks().0[i]));
/// hazmat::rc6_from_round_keys(&words).decrypt(&mut [0; 16]);
/// ```
pub fn rc6_from_round_keys(words: &[u32; 44]) -> Rc6 {
    without_copies(|| Rc6(Secret::build([0; 44], |subkeys| subkeys.copy_from_slice(words))))
}

/// RC6-32 with 1 to 20 rounds. **Not for protecting data.**
///
/// This follows RC6's own definition: the whitening stays, and the key schedule makes only the
/// subkeys needed, so fewer rounds are not a prefix of more. [`Rc6Wr`] is
/// slower, and takes more rounds and other word sizes.
///
/// ```
/// use aes_finalists::{BlockCipher, Rc6, hazmat::ReducedRc6};
///
/// let mut block = [1; 16];
/// ReducedRc6::with_key(b"key", 20)?.encrypt(&mut block);
/// Rc6::with_key(b"key")?.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct ReducedRc6 {
    subkeys: Secret<Subkeys>,
    rounds: usize,
}

unmasked!(ReducedRc6, name = "reduced RC6", group = Few);

impl ReducedRc6 {
    /// Expands a key of 0 to 255 bytes for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] or [`Error::Rounds`] if either is out of range.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        KEY_LENGTHS.check_rounds(rounds, ROUNDS)?;
        KEY_LENGTHS.check(key)?;
        let count = subkey_count(rounds);
        without_copies(inlined!(|| Ok(Self {
            subkeys: key_schedule::expand(Native(Scalar), key, count),
            rounds
        })))
    }

    fn subkeys(&self) -> &[u32] {
        &self.subkeys[..subkey_count(self.rounds.min(ROUNDS))]
    }
}

impl Variant for ReducedRc6 {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::crypt_block::<D>(Native(Scalar), self.subkeys(), block);
    }
}

const MAX_ROUNDS: usize = 255;

const MAX_SUBKEYS: usize = subkey_count(MAX_ROUNDS);

/// The first 128 bits after the point of e and of the golden ratio.
const E: u128 = 0xb7e1_5162_8aed_2a6a_bf71_5880_9cf4_f3c7;

const PHI: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834;

/// RC6-w/r with 1 to 255 rounds. **Not for protecting data.**
///
/// A block is four words, so `BLOCK` is 4, 8, 16, 32 or 64 for words of 8, 16, 32, 64 or 128 bits.
/// It makes no claim of constant time.
///
/// ```
/// use aes_finalists::{BlockCipher, hazmat::Rc6Wr};
///
/// // RC6-8/12, from Ted Krovetz's test vectors.
/// let mut block = [0, 1, 2, 3];
/// Rc6Wr::<4>::with_key(&[0, 1, 2, 3], 12)?.encrypt(&mut block);
/// assert_eq!(block, [0xae, 0xfc, 0x46, 0x12]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// Other sizes do not compile:
///
/// ```compile_fail,E0080
/// aes_finalists::hazmat::Rc6Wr::<12>::with_key(b"key", 20);
/// ```
#[derive(Clone)]
pub struct Rc6Wr<const BLOCK: usize> {
    subkeys: Secret<[Quarter<BLOCK>; MAX_SUBKEYS]>,
    rounds: usize,
}

unmasked!(Rc6Wr, consts = [BLOCK], block = BLOCK, calls = #[inline],
    name = "RC6-w/r", group = Few);

impl<const BLOCK: usize> Rc6Wr<BLOCK> {
    /// Expands a key of 0 to 255 bytes for `rounds` rounds.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] or [`Error::Rounds`] if either is out of range.
    pub fn with_key(key: &[u8], rounds: usize) -> Result<Self, Error> {
        const { assert!(matches!(BLOCK, 4 | 8 | 16 | 32 | 64), "blocks have 4, 8, 16, 32 or 64 bytes") };
        KEY_LENGTHS.check(key)?;
        KeyLengths { cipher: "RC6-w/r", ..KEY_LENGTHS }.check_rounds(rounds, MAX_ROUNDS)?;
        without_copies(inlined!(|| Ok(Self { subkeys: Self::expand(key, rounds), rounds })))
    }

    #[inline(always)]
    fn expand(key: &[u8], rounds: usize) -> Secret<[Quarter<BLOCK>; MAX_SUBKEYS]> {
        let [p, q] = [E, PHI].map(|digits| digits >> (128 - Quarter::<BLOCK>::BITS) | 1);
        let initial = generate!(|i| Quarter::new(q.wrapping_mul(i as u128).wrapping_add(p)));
        Secret::build_scrubbed(initial, |subkeys| {
            let mut words = Secret::new([Quarter(0); KEY_LENGTHS.max]);
            for (word, bytes) in words.iter_mut().zip(key.chunks(BLOCK / 4)) {
                *word = Quarter::read(bytes);
            }
            let words = &mut words[..key_schedule::key_words(key.len(), BLOCK / 4)];
            key_schedule::mix(&mut Quarters, &mut subkeys[..subkey_count(rounds)], words, |sum| {
                sum
            });
        })
    }

    fn with_words(block: &mut [u8; BLOCK], f: impl FnOnce(&mut [[Quarter<BLOCK>; 4]; 1])) {
        let width = BLOCK / 4;
        let mut words = [generate!(|i| Quarter::read(&block[i * width..][..width]))];
        f(&mut words);
        for (bytes, word) in block.chunks_mut(width).zip(words[0]) {
            bytes.copy_from_slice(&word.0.to_le_bytes()[..width]);
        }
    }

    fn size(&self) -> (usize, u32) {
        (self.rounds, Quarter::<BLOCK>::BITS.ilog2())
    }
}

impl<const BLOCK: usize> Variant<BLOCK> for Rc6Wr<BLOCK> {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut [u8; BLOCK]) {
        Self::with_words(block, |words| {
            rounds::crypt_with::<_, D, 1>(
                &mut Quarters,
                |_, i| [self.subkeys[2 * i], self.subkeys[2 * i + 1]],
                self.size(),
                words,
            );
        });
    }
}
