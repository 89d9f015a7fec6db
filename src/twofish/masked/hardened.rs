//! The masked `h` in frames, as `sbox::polynomials` computes it.
//!
//! The layers move bits only by whole bytes, which never adds up to the frame. The slicing and the
//! matrices also move them by odd distances, so new masks stand on both sides of those steps.

use rand_core::CryptoRng;

use super::MaskedH;
use crate::low::memory::Secret;
use crate::masking::MaskedWord;
use crate::masking::frames::Framed;
use crate::twofish::sbox::polynomials::{POLYNOMIALS, Polynomial, SLICING, mix_nibbles};
use crate::twofish::spec::LAST_LAYER;
use crate::words::{Gates, Word};

/// The ANDs of one polynomial.
const ANDS: usize = 3;

pub(crate) struct FramedCircuit {
    /// Sliced.
    keys: Secret<[[Framed; 2]; LAST_LAYER]>,
    first_layer: usize,
}

impl MaskedH for FramedCircuit {
    type Word = Framed;

    const BLANK: Self = Self { keys: Secret::new([[Framed::ZERO; 2]; LAST_LAYER]), first_layer: 0 };

    /// [`reed_solomon`](crate::twofish::spec::reed_solomon), with new masks between the moves by
    /// bytes and the moves by bits. Together those would add up to the frame.
    #[inline(never)]
    fn reed_solomon<R: CryptoRng>([low, high]: [Framed; 2], rng: &mut R) -> Framed {
        let mut remainder = Framed::ZERO;
        for word in [high, low] {
            remainder = remainder ^ word;
            for _ in 0..4 {
                let top = remainder.shr(24).refresh(rng);
                let (highest, lowest) = (top & 0x80, top & 1);
                // The polynomial is 0x14d, and half of it is 0xa6.
                let double = (top & 0x7f).rotl(1)
                    ^ highest.rotr(7)
                    ^ highest.rotr(5)
                    ^ highest.rotr(4)
                    ^ highest.rotr(1);
                let half = (top & 0xfe).rotr(1)
                    ^ lowest.rotl(1)
                    ^ lowest.rotl(2)
                    ^ lowest.rotl(5)
                    ^ lowest.rotl(7);
                let (both, double) = ((double ^ half).refresh(rng), double.refresh(rng));
                let product = both.shl(24) ^ double.shl(16) ^ both.shl(8) ^ top.refresh(rng);
                remainder = remainder.shl(8) ^ product;
            }
        }
        remainder
    }

    #[inline(always)]
    fn start<R: CryptoRng>(&mut self, first_layer: usize, _: &mut R) {
        self.first_layer = first_layer;
    }

    #[inline(never)]
    fn set_key<R: CryptoRng>(&mut self, layer: usize, pair: &[Framed; 2], rng: &mut R) {
        self.keys[layer % LAST_LAYER] = slice(*pair, rng);
    }

    #[inline(never)]
    fn apply<R: CryptoRng>(&self, words: &mut [Framed; 2], rng: &mut R) {
        let [mut low, mut high] = slice(*words, rng);
        for (layer, halves) in POLYNOMIALS.iter().enumerate().skip(self.first_layer) {
            let (mut a, mut b) = (high, low);
            for [for_a, for_b] in halves {
                let gates = &mut Framed::gates::<{ 2 * ANDS }, R>(rng);
                [a, b] = mix_nibbles(a, b);
                (a, b) = (evaluate(gates, for_a, a), evaluate(gates, for_b, b));
            }
            (low, high) = (a, b);
            if let Some(&[key_low, key_high]) = self.keys.get(layer) {
                (low, high) = (low ^ key_low, high ^ key_high);
            }
        }
        let [first, second] = unslice([low, high], rng);
        *words = [mds(first), mds(second)];
    }
}

/// `adjacent` is a bare product, so it is the right operand.
#[inline(always)]
fn evaluate(gates: &mut impl Gates<Wire = Framed>, polynomial: &Polynomial, x: Framed) -> Framed {
    let opposite = x.rotr(16);
    let mut sum = terms(x, &polynomial.single) ^ polynomial.constant;
    sum = sum ^ terms(gates.and(x, opposite), &polynomial.opposite);
    let adjacent = gates.and(x, x.rotr(8));
    sum = sum ^ terms(adjacent, &polynomial.adjacent);
    sum ^ terms(gates.and(opposite, adjacent), &polynomial.triple)
}

#[inline(always)]
fn terms<const TERMS: usize>(monomials: Framed, masks: &[u32; TERMS]) -> Framed {
    let mut sum = monomials & masks[0];
    unrolled!(|k| if (1..TERMS).contains(&k) {
        sum = sum ^ (monomials & masks[k]).rotl(8 * k as u32);
    });
    sum
}

/// Step 2 is the one with an odd distance.
#[inline(always)]
fn slice<R: CryptoRng>(mut words: [Framed; 2], rng: &mut R) -> [Framed; 2] {
    Framed::decouple(&mut words, rng);
    words = exchange::<2>(exchange::<1>(exchange::<0>(words)));
    Framed::decouple(&mut words, rng);
    exchange::<4>(exchange::<3>(words))
}

#[inline(always)]
fn unslice<R: CryptoRng>(mut words: [Framed; 2], rng: &mut R) -> [Framed; 2] {
    words = exchange::<3>(exchange::<4>(words));
    Framed::decouple(&mut words, rng);
    words = exchange::<0>(exchange::<1>(exchange::<2>(words)));
    Framed::decouple(&mut words, rng);
    words
}

/// One step of [`SLICING`]. Its mask drops the bits that wrap, so rotations serve as shifts.
#[inline(always)]
fn exchange<const STEP: usize>([low, high]: [Framed; 2]) -> [Framed; 2] {
    let (distance, mask) = SLICING[STEP];
    let difference = (low.rotr(distance) ^ high) & mask;
    [low ^ difference.rotl(distance), high ^ difference]
}

/// [`mds`](crate::twofish::spec::mds), grouped so that no sum of bytes is seen in two places.
#[inline(always)]
pub(super) fn mds(y: Framed) -> Framed {
    let opposite = y ^ y.rotr(16);
    let all = opposite ^ opposite.rotr(8);
    let last = all ^ (y ^ (opposite & 0xff00_ff00));
    let middle = y.rotr(8) ^ (y & 0x0000_ff00) ^ (y & 0xff).rotl(16) ^ (y & 0x00ff_0000).rotl(8);
    all ^ halve(middle ^ halve(last))
}

/// Divides each byte by `x`. A low bit that falls off comes back as `0xb4`.
#[inline(always)]
fn halve(y: Framed) -> Framed {
    let low = y & 0x0101_0101;
    let twice = low ^ low.rotl(2);
    twice.rotl(2) ^ (y ^ low).rotr(1) ^ twice.rotl(5)
}
