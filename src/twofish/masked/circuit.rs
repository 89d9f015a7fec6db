//! The masked `h` that uses fixed addresses.

use rand_core::CryptoRng;

use super::{MaskedH, Pair, share_by_share};
use crate::engine::{Scalar, Secret};
use crate::masking::Boolean;
use crate::twofish::sbox::polynomials::{POLYNOMIALS, Polynomial, finish, mix_nibbles, slice};
use crate::twofish::spec::LAST_LAYER;

/// `h` as `sbox::polynomials` computes it, with the monomials from masked gates.
pub(crate) struct Circuit<const SHARES: usize> {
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
