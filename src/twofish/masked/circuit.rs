//! The masked `h` that uses fixed addresses.

use rand_core::CryptoRng;

use super::MaskedH;
use crate::low::compiler::opaque;
use crate::low::memory::Secret;
use crate::masking::{Boolean, MaskedWord};
use crate::twofish::sbox::polynomials::{POLYNOMIALS, Polynomial, finish, mix_nibbles, slice};
use crate::twofish::spec::{LAST_LAYER, reed_solomon};
use crate::words::Scalar;

/// Two words on shares.
type Pair<const SHARES: usize> = [Boolean<SHARES>; 2];

/// Applies a public function that is linear over XOR to one whole share after another.
#[inline(always)]
fn share_by_share<const SHARES: usize, const IN: usize, const OUT: usize>(
    words: [Boolean<SHARES>; IN],
    f: impl Fn([u32; IN]) -> [u32; OUT],
) -> [Boolean<SHARES>; OUT] {
    let mut outputs = [Boolean::ZERO; OUT];
    for share in 0..SHARES {
        let results = f(generate!(|i| opaque(words[i].0[share])));
        for (output, result) in outputs.iter_mut().zip(results) {
            output.0[share] = opaque(result);
        }
    }
    outputs
}

/// `h` as `sbox::polynomials` computes it, with the monomials from masked gates.
pub(crate) struct Circuit<const SHARES: usize> {
    keys: Secret<[Pair<SHARES>; LAST_LAYER]>,
    first_layer: usize,
}

impl<const SHARES: usize> MaskedH for Circuit<SHARES> {
    type Word = Boolean<SHARES>;

    const BLANK: Self =
        Self { keys: Secret::new([[Boolean::ZERO; 2]; LAST_LAYER]), first_layer: 0 };

    #[inline(always)]
    fn reed_solomon<R: CryptoRng>(pair: Pair<SHARES>, _: &mut R) -> Boolean<SHARES> {
        let [word] = share_by_share(pair, |pair| [reed_solomon(pair)]);
        word
    }

    #[inline(always)]
    fn start<R: CryptoRng>(&mut self, first_layer: usize, _: &mut R) {
        self.first_layer = first_layer;
    }

    #[inline(never)]
    fn set_key<R: CryptoRng>(&mut self, layer: usize, pair: &Pair<SHARES>, _: &mut R) {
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
