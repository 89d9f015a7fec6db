//! The masked key schedule and rounds, and the masked `h` that uses fixed addresses.

use core::marker::PhantomData;

use rand_core::CryptoRng;

use super::KEY_LENGTHS;
use super::constants::LAST_LAYER;
use super::key_schedule::{PAIRS, counters, first_layer, subkey_pair};
use super::linear::reed_solomon;
use super::rounds::{Decrypt, Direction, Encrypt, Network, ROUNDS, WHITENING, mix};
use super::sliced::{POLYNOMIALS, Polynomial, finish, mix_nibbles, slice};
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
pub(super) trait MaskedH<const SHARES: usize> {
    const BLANK: Self;

    /// Begins a block or a key schedule.
    fn start<R: CryptoRng>(&mut self, first_layer: usize, rng: &mut R);

    /// Sets the two words' key words that follow `layer`.
    fn set_key(&mut self, layer: usize, pair: &Pair<SHARES>);

    fn apply<R: CryptoRng>(&self, words: &mut Pair<SHARES>, rng: &mut R);
}

pub(super) struct Schedule<H, const SHARES: usize> {
    whitening: [Pair<SHARES>; WHITENING],
    rounds: [[Arithmetic<SHARES>; 2]; ROUNDS],
    sbox: [Boolean<SHARES>; LAST_LAYER],
    first_layer: usize,
    h: PhantomData<H>,
}

impl<H, const SHARES: usize> Clone for Schedule<H, SHARES> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H, const SHARES: usize> Copy for Schedule<H, SHARES> {}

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
        let mut h = H::BLANK;
        h.start(self.first_layer, rng);
        for (i, sbox) in self.sbox.iter_mut().skip(self.first_layer).enumerate() {
            let pair = [key.word(2 * i, rng), key.word(2 * i + 1, rng)];
            h.set_key(LAST_LAYER - 1 - i, &pair);
            [*sbox] = share_by_share(pair, |pair| [reed_solomon(pair)]);
        }
        for pair in 0..PAIRS {
            let mut outputs = counters(pair).map(Boolean::constant);
            h.apply(&mut outputs, rng);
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
        let mut h = H::BLANK;
        for block in words.as_chunks_mut().0 {
            h.start(self.first_layer, rng);
            for layer in self.first_layer..LAST_LAYER {
                self.sbox[layer] = self.sbox[layer].refresh(rng);
                h.set_key(layer, &[self.sbox[layer]; 2]);
            }
            *block = D::run(&mut Rounds { schedule: self, h: &h, rng }, *block, ROUNDS);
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
        let mut t = [a, b.rotate_left(8)];
        self.h.apply(&mut t, self.rng);
        let keys = &mut self.schedule.rounds[round % ROUNDS];
        *keys = [keys[0].refresh(self.rng), keys[1].refresh(self.rng)];
        mix(&mut Masking(&mut *self.rng), t, *keys)
    }
}

/// Applies a public function that is linear over XOR to one whole share after another.
#[inline(always)]
fn share_by_share<const SHARES: usize, const IN: usize, const OUT: usize>(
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
struct Circuit<const SHARES: usize> {
    keys: Secret<[Pair<SHARES>; LAST_LAYER]>,
    first_layer: usize,
}

impl<const SHARES: usize> MaskedH<SHARES> for Circuit<SHARES> {
    const BLANK: Self =
        Self { keys: Secret::new([[Boolean::ZERO; 2]; LAST_LAYER]), first_layer: 0 };

    #[inline(always)]
    fn start<R: CryptoRng>(&mut self, first_layer: usize, _: &mut R) {
        self.first_layer = first_layer;
    }

    #[inline(never)]
    fn set_key(&mut self, layer: usize, pair: &Pair<SHARES>) {
        self.keys[layer % LAST_LAYER] = share_by_share(*pair, |pair| slice(Scalar, pair));
    }

    #[inline(never)]
    fn apply<R: CryptoRng>(&self, words: &mut Pair<SHARES>, rng: &mut R) {
        let [mut low, mut high] = share_by_share(*words, |words| slice(Scalar, words));
        for (layer, halves) in POLYNOMIALS.iter().enumerate().skip(self.first_layer) {
            let (mut a, mut b) = (high, low);
            for [for_a, for_b] in halves {
                [a, b] = mix_nibbles(a, b);
                (a, b) = (evaluate(for_a, a, rng), evaluate(for_b, b, rng));
            }
            (low, high) = (a, b);
            if let Some(&[key_low, key_high]) = self.keys.get(layer) {
                (low, high) = (low ^ key_low, high ^ key_high);
            }
        }
        *words = share_by_share([low, high], |words| finish(Scalar, words));
    }
}

/// Adds up each monomial's terms before it makes the next, which needs the fewest registers.
#[inline(always)]
fn evaluate<R: CryptoRng, const SHARES: usize>(
    polynomial: &Polynomial,
    x: Boolean<SHARES>,
    rng: &mut R,
) -> Boolean<SHARES> {
    let mut sum = Boolean::constant(polynomial.constant);
    let opposite = x.rotate_right(16);
    add_terms(&mut sum, x, &polynomial.single);
    add_terms(&mut sum, x.and(opposite, rng), &polynomial.opposite);
    let adjacent = x.and(x.rotate_right(8), rng);
    add_terms(&mut sum, adjacent, &polynomial.adjacent);
    add_terms(&mut sum, adjacent.and(opposite, rng), &polynomial.triple);
    sum
}

#[inline(always)]
fn add_terms<const SHARES: usize, const TERMS: usize>(
    sum: &mut Boolean<SHARES>,
    monomials: Boolean<SHARES>,
    masks: &[u32; TERMS],
) {
    for (k, &mask) in masks.iter().enumerate() {
        *sum ^= (monomials & mask).rotate_left(8 * k as u32);
    }
}
