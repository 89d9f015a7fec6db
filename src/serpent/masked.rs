//! The masked form.

use rand_core::CryptoRng;

use super::key_schedule::{self, Prekeys, RoundKeys};
use super::rounds::{self, Layers};
use super::{DECRYPT, ENCRYPT, KEY_LENGTHS, ROUNDS, frugal};
use crate::engine::{Secret, generate, in_registers};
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

#[derive(Clone, Copy)]
struct Subkeys<const SHARES: usize>(RoundKeys<Boolean<SHARES>>);

impl<const SHARES: usize> Subkeys<SHARES> {
    #[inline(always)]
    fn run<const INVERSE: bool, R: CryptoRng>(
        &mut self,
        words: &mut [Boolean<SHARES>],
        rng: &mut R,
    ) {
        for block in words.as_chunks_mut().0 {
            in_registers(
                rng,
                #[inline(always)]
                |rng| rounds::rolled::<INVERSE, _>(&mut Pass { keys: &mut self.0, rng }, block),
            );
        }
    }

    /// Computes one share of all the prekeys, from that share of a key of `len` bytes.
    /// The `FIRST` share also takes the padding and the constants.
    #[inline(never)]
    fn run_recurrence<const FIRST: bool>(
        &mut self,
        share: usize,
        key: &[Boolean<SHARES>; 8],
        len: usize,
    ) {
        let mut prekeys = Secret::new(Prekeys::default());
        prekeys.load(len, |i| key[i % 8].0[share]);
        if FIRST {
            prekeys.pad(len);
        }
        for (n, words) in self.0.iter_mut().enumerate() {
            let constants = if FIRST { key_schedule::constants(n) } else { [0; 4] };
            for (word, prekey) in words.iter_mut().zip(prekeys.advance(constants)) {
                word.0[share] = prekey;
            }
        }
    }
}

impl<const SHARES: usize> Scheme<SHARES> for Subkeys<SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self([[Boolean::ZERO; 4]; ROUNDS + 1]);

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let mut words = Secret::new([Boolean::ZERO; 8]);
        for i in 0..key.len().div_ceil(4) {
            words[i % 8] = key.word(i, rng);
        }
        self.run_recurrence::<true>(0, &words, key.len());
        for share in 1..SHARES {
            self.run_recurrence::<false>(share, &words, key.len());
        }
        in_registers(
            rng,
            #[inline(always)]
            |rng| {
                key_schedule::finish(
                    &mut self.0,
                    #[inline(always)]
                    |index, words| frugal::select::<false, _>(&mut Masking(rng), index, words),
                )
            },
        );
    }

    #[inline(never)]
    fn encrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        self.run::<ENCRYPT, R>(words, rng);
    }

    #[inline(never)]
    fn decrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        self.run::<DECRYPT, R>(words, rng);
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
        frugal::select::<INVERSE, _>(&mut Masking(self.rng), n, x)
    }
}
