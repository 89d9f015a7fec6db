//! The masked key schedule and rounds, and the masked `h` that uses fixed addresses.

use core::marker::PhantomData;

use rand_core::CryptoRng;

use super::KEY_LENGTHS;
use super::constants::LAST_LAYER;
use super::key_schedule::{PAIRS, counters, first_layer, subkey_pair};
use super::linear::reed_solomon;
use super::rounds::{Decrypt, Direction, Encrypt, Network, ROUNDS, WHITENING, mix};
use super::sliced::{POLYNOMIALS, Polynomial, finish, mix_nibbles, monomials, slice};
use crate::engine::{Scalar, Secret, generate, opaque};
use crate::key::KeyLengths;
use crate::masking::{Arithmetic, Boolean, KeyShares, Keyed, MaskRng, Masking, Scheme, masked_api};

/// Twofish on `SHARES` shares, key schedule included, in constant time.
///
/// The S-boxes are never tabulated: each round evaluates `q0` and `q1` with masked gates. The
/// additions have arithmetic masks. See [`masking`](crate::masking) for what that resists.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Twofish, twofish};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// twofish::Masked::<3>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Twofish::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(Keyed<Schedule<Circuit<SHARES>, SHARES>, R>);

masked_api!(Masked<SHARES>, block = 16, shares = SHARES);

/// Two words on shares.
pub(super) type Pair<const SHARES: usize> = [Boolean<SHARES>; 2];

/// A way to compute `h` of two masked words, with what it needs for one block or key schedule.
pub(super) trait MaskedH<const SHARES: usize>: Copy {
    const BLANK: Self;

    /// Takes the two key words that follow each layer from `first_layer` on.
    fn prepare<R: CryptoRng>(
        &mut self,
        first_layer: usize,
        keys: &[Pair<SHARES>; LAST_LAYER],
        rng: &mut R,
    );

    fn h<R: CryptoRng>(&self, words: Pair<SHARES>, rng: &mut R) -> Pair<SHARES>;
}

#[derive(Clone, Copy)]
pub(super) struct Schedule<H, const SHARES: usize> {
    whitening: [Pair<SHARES>; WHITENING],
    rounds: [[Arithmetic<SHARES>; 2]; ROUNDS],
    sbox: [Boolean<SHARES>; LAST_LAYER],
    first_layer: usize,
    h: PhantomData<H>,
}

impl<H: MaskedH<SHARES>, const SHARES: usize> Scheme<SHARES> for Schedule<H, SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self {
        whitening: [[Boolean::ZERO; 2]; WHITENING],
        rounds: [[Arithmetic::ZERO; 2]; ROUNDS],
        sbox: [Boolean::ZERO; LAST_LAYER],
        first_layer: 0,
        h: PhantomData,
    };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        self.first_layer = first_layer(key.len());
        let mut pairs = Secret::new([[Boolean::ZERO; 2]; LAST_LAYER]);
        for (i, layer) in (self.first_layer..LAST_LAYER).enumerate() {
            let pair = [key.word(2 * i, rng), key.word(2 * i + 1, rng)];
            pairs[LAST_LAYER - 1 - i] = pair;
            [self.sbox[layer]] = share_by_share(pair, |pair| [reed_solomon(pair)]);
        }
        let mut h = Secret::new(H::BLANK);
        h.prepare(self.first_layer, &pairs, rng);
        for pair in 0..PAIRS {
            let outputs = h.h(counters(pair).map(Boolean::constant), rng);
            let (even, odd) = subkey_pair(&mut Masking(&mut *rng), outputs);
            match pair.checked_sub(WHITENING) {
                None => self.whitening[pair] = [even.to_boolean(rng), odd],
                Some(round) => self.rounds[round] = [even, odd.to_arithmetic(rng)],
            }
        }
    }

    #[inline(always)]
    fn encrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        self.run::<Encrypt, R>(words, rng);
    }

    #[inline(always)]
    fn decrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        self.run::<Decrypt, R>(words, rng);
    }
}

impl<H: MaskedH<SHARES>, const SHARES: usize> Schedule<H, SHARES> {
    #[inline(never)]
    fn run<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        let mut h = Secret::new(H::BLANK);
        let mut keys = Secret::new([[Boolean::ZERO; 2]; LAST_LAYER]);
        for block in words.as_chunks_mut().0 {
            for (word, pair) in self.sbox.iter_mut().zip(&mut *keys).skip(self.first_layer) {
                *word = word.refresh(rng);
                *pair = [*word; 2];
            }
            h.prepare(self.first_layer, &keys, rng);
            *block = D::run(&mut Rounds { schedule: self, h: &*h, rng }, *block, ROUNDS);
        }
    }
}

struct Rounds<'a, H, R, const SHARES: usize> {
    schedule: &'a mut Schedule<H, SHARES>,
    h: &'a H,
    rng: &'a mut R,
}

impl<H: MaskedH<SHARES>, R: CryptoRng, const SHARES: usize> Network for Rounds<'_, H, R, SHARES> {
    type Word = Boolean<SHARES>;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> Pair<SHARES> {
        let keys = &mut self.schedule.whitening[pair];
        *keys = [keys[0].refresh(self.rng), keys[1].refresh(self.rng)];
        *keys
    }

    #[inline(always)]
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> Pair<SHARES> {
        let t = self.h.h([a, b.rotate_left(8)], self.rng);
        refresh_and_mix(&t, &mut self.schedule.rounds[round % ROUNDS], self.rng)
    }
}

#[inline(never)]
fn refresh_and_mix<R: CryptoRng, const SHARES: usize>(
    t: &Pair<SHARES>,
    keys: &mut [Arithmetic<SHARES>; 2],
    rng: &mut R,
) -> Pair<SHARES> {
    *keys = [keys[0].refresh(rng), keys[1].refresh(rng)];
    mix(&mut Masking(rng), *t, *keys)
}

/// Applies a public function that is linear over XOR to one whole share after another.
#[inline(always)]
pub(super) fn share_by_share<const SHARES: usize, const IN: usize, const OUT: usize>(
    words: [Boolean<SHARES>; IN],
    f: impl Fn([u32; IN]) -> [u32; OUT],
) -> [Boolean<SHARES>; OUT] {
    let mut outputs = [Boolean::ZERO; OUT];
    for share in 0..SHARES {
        let results = f(generate(|i| opaque(words[i].0[share])));
        for (output, result) in outputs.iter_mut().zip(results) {
            output.0[share] = opaque(result);
        }
    }
    outputs
}

/// `h` as [`sliced`](super::sliced) computes it, with the monomials from masked gates.
#[derive(Clone, Copy)]
struct Circuit<const SHARES: usize> {
    keys: [Pair<SHARES>; LAST_LAYER],
    first_layer: usize,
}

impl<const SHARES: usize> MaskedH<SHARES> for Circuit<SHARES> {
    const BLANK: Self = Self { keys: [[Boolean::ZERO; 2]; LAST_LAYER], first_layer: 0 };

    #[inline(never)]
    fn prepare<R: CryptoRng>(
        &mut self,
        first_layer: usize,
        keys: &[Pair<SHARES>; LAST_LAYER],
        _: &mut R,
    ) {
        self.first_layer = first_layer;
        for (sliced, &pair) in self.keys.iter_mut().zip(keys).skip(first_layer) {
            *sliced = share_by_share(pair, |pair| slice(Scalar, pair));
        }
    }

    #[inline(never)]
    fn h<R: CryptoRng>(&self, words: Pair<SHARES>, rng: &mut R) -> Pair<SHARES> {
        let [mut low, mut high] = share_by_share(words, |words| slice(Scalar, words));
        for (layer, halves) in POLYNOMIALS.iter().enumerate().skip(self.first_layer) {
            let (mut a, mut b) = (high, low);
            for [for_a, for_b] in halves {
                [a, b] = share_by_share([a, b], |[a, b]| mix_nibbles(a, b));
                (a, b) = (evaluate(for_a, a, rng), evaluate(for_b, b, rng));
            }
            (low, high) = (a, b);
            if let Some(&[key_low, key_high]) = self.keys.get(layer) {
                (low, high) = (low ^ key_low, high ^ key_high);
            }
        }
        share_by_share([low, high], |words| finish(Scalar, words))
    }
}

#[inline(always)]
fn evaluate<R: CryptoRng, const SHARES: usize>(
    polynomial: &Polynomial,
    nibbles: Boolean<SHARES>,
    rng: &mut R,
) -> Boolean<SHARES> {
    let monomials = monomials(&mut Masking(rng), nibbles);
    let [sum] = share_by_share(monomials, |monomials| [polynomial.sum(Scalar, monomials)]);
    sum ^ polynomial.constant
}
