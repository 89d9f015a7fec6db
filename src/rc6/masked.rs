use rand_core::CryptoRng;

use super::rounds::{self, LG_32};
use super::schedule::{self, INITIAL, MAX_KEY_WORDS};
use super::{KEY_LENGTHS, ROUNDS, SUBKEYS};
use crate::engine::{in_registers, wipe};
use crate::key::KeyLengths;
use crate::masking::{Arithmetic, Boolean, KeyShares, Keyed, MaskRng, Masking, Scheme, masked_api};

/// RC6 on `SHARES` shares, key schedule included, in constant time.
///
/// Products and subkeys have arithmetic masks, and XORs and rotations Boolean ones. See
/// [`masking`](crate::masking) for what that resists.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Rc6, rc6};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// rc6::Masked::<2>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Rc6::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// One share would be no masking, and does not compile:
///
/// ```compile_fail,E0080
/// # use aes_finalists::{masking::MaskRng, rc6};
/// rc6::Masked::<1>::with_key(b"key", MaskRng::from_os().unwrap());
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(Keyed<Subkeys<SHARES>, R>);

masked_api!(Masked<SHARES>, block = 16, shares = SHARES);

#[derive(Clone, Copy)]
struct Subkeys<const SHARES: usize>([Arithmetic<SHARES>; SUBKEYS]);

impl<const SHARES: usize> Subkeys<SHARES> {
    #[inline(always)]
    fn refreshed<R: CryptoRng>(&mut self, index: usize, rng: &mut R) -> Arithmetic<SHARES> {
        self.0[index] = self.0[index].refresh(rng);
        self.0[index]
    }
}

impl<const SHARES: usize> Scheme<SHARES> for Subkeys<SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([Arithmetic::ZERO; SUBKEYS]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        for (subkey, &initial) in self.0.iter_mut().zip(&INITIAL) {
            *subkey = Arithmetic::constant(initial);
        }
        let mut words = [Arithmetic::ZERO; MAX_KEY_WORDS];
        let words = &mut words[..schedule::key_words(key.len(), 4)];
        for (index, word) in words.iter_mut().enumerate() {
            *word = key.word(index, rng).to_arithmetic(rng);
        }
        in_registers(
            rng,
            #[inline(always)]
            |rng| schedule::mix(&mut Masking(rng), &mut self.0, words, |sum| sum),
        );
        wipe(words, Arithmetic::ZERO);
    }

    #[inline(never)]
    fn encrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            in_registers(
                rng,
                #[inline(always)]
                |rng| {
                    rounds::encrypt(
                        &mut Masking(rng),
                        #[inline(always)]
                        |e, index| self.refreshed(index, e.0),
                        (ROUNDS, LG_32),
                        core::array::from_mut(block),
                    )
                },
            );
        }
    }

    #[inline(never)]
    fn decrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            in_registers(
                rng,
                #[inline(always)]
                |rng| {
                    rounds::decrypt(
                        &mut Masking(rng),
                        #[inline(always)]
                        |e, index| self.refreshed(index, e.0),
                        (ROUNDS, LG_32),
                        core::array::from_mut(block),
                    )
                },
            );
        }
    }
}
