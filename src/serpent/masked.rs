//! The masked form.

use rand_core::CryptoRng;

use super::key_schedule::{self, KeyWord, Prekeys, RoundKeys};
use super::rounds::{self, Layers};
use super::{DECRYPT, ENCRYPT, KEY_LENGTHS, ROUNDS, sboxes};
use crate::engine::{Secret, generate};
use crate::key::KeyLengths;
use crate::masking::{Boolean, KeyShares, Keyed, MaskRng, Masking, Scheme, masked_api};

/// Serpent on `SHARES` shares, key schedule included, in constant time.
///
/// Boolean masks are enough: all is linear but the four or five ANDs of each S-box, which make
/// 136 for a block. See [`masking`](crate::masking) for what that resists.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Serpent, serpent};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// serpent::Masked::<2>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Serpent::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(Keyed<Subkeys<SHARES>, R>);

masked_api!(Masked<SHARES>, block = 16, shares = SHARES);

impl<const SHARES: usize> KeyWord for Boolean<SHARES> {
    const ZERO: Self = Self::ZERO;

    #[inline(always)]
    fn xor_public(self, constant: u32) -> Self {
        self ^ constant
    }
}

#[derive(Clone, Copy)]
struct Subkeys<const SHARES: usize>(RoundKeys<Boolean<SHARES>>);

impl<const SHARES: usize> Scheme<SHARES> for Subkeys<SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([[Boolean::ZERO; 4]; ROUNDS + 1]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let mut prekeys = Secret::new(Prekeys::BLANK);
        prekeys.load(key.len(), |i| key.word(i, rng));
        key_schedule::fill(&mut self.0, &mut prekeys, |index, words| {
            substitute::<false, R, SHARES>(rng, index, words)
        });
    }

    #[inline(never)]
    fn encrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            rounds::rolled::<ENCRYPT, _>(&mut Pass { keys: &mut self.0, rng }, block);
        }
    }

    #[inline(never)]
    fn decrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        for block in words.as_chunks_mut().0 {
            rounds::rolled::<DECRYPT, _>(&mut Pass { keys: &mut self.0, rng }, block);
        }
    }
}

/// A block's pass through the rounds, which refreshes each round key as it uses it.
struct Pass<'a, R, const SHARES: usize> {
    keys: &'a mut RoundKeys<Boolean<SHARES>>,
    rng: &'a mut R,
}

impl<R: CryptoRng, const SHARES: usize> Layers for Pass<'_, R, SHARES> {
    type Word = Boolean<SHARES>;

    #[inline(always)]
    fn round_key<const INVERSE: bool>(&mut self, n: usize) -> [Self::Word; 4] {
        let key = &mut self.keys[n];
        generate(
            #[inline(always)]
            |i| {
                key[i] = key[i].refresh(self.rng);
                key[i]
            },
        )
    }

    #[inline(always)]
    fn substitute<const INVERSE: bool>(&mut self, n: usize, x: [Self::Word; 4]) -> [Self::Word; 4] {
        substitute::<INVERSE, R, SHARES>(self.rng, n, x)
    }
}

#[inline(never)]
fn substitute<const INVERSE: bool, R: CryptoRng, const SHARES: usize>(
    rng: &mut R,
    index: usize,
    words: [Boolean<SHARES>; 4],
) -> [Boolean<SHARES>; 4] {
    sboxes::select::<INVERSE, _>(&mut Masking(rng), index, words)
}
