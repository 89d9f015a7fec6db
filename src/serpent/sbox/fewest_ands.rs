//! The S-box circuits with the fewest ANDs, which are what masking pays for.
//!
//! Every sum of output bits is non-linear, so a box needs at least four. S3 and S7 need five.
//! Most circuits of [`fewest_gates`] already have that few. The others are replaced here.

use super::fewest_gates::{self, Nibble};
use crate::direction::Direction;
use crate::words::Gates;

/// The ANDs of each S-box, and of its inverse.
pub(crate) const ANDS: [usize; 8] = [4, 4, 4, 5, 4, 4, 4, 5];

pub(crate) const MOST_ANDS: usize = 5;

/// Computes the same as [`fewest_gates::apply`]. No left operand of a gate is a bare product,
/// which two shares in frames would leak.
#[inline(always)]
pub(crate) fn apply<const BOX: usize, D: Direction, G: Gates>(
    gates: &mut G,
    x: Nibble<G>,
) -> Nibble<G> {
    match const { (BOX, D::DECRYPTS) } {
        (3, false) => s3(gates, x),
        (4, false) => s4(gates, x),
        (5, false) => s5(gates, x),
        (4, true) => inverse_s4(gates, x),
        (5, true) => inverse_s5(gates, x),
        _ => fewest_gates::apply::<BOX, D, G>(gates, x),
    }
}

#[inline(always)]
fn s3<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x3 ^ x1;
    let t1 = x0 ^ t0;
    let t2 = g.and_not(x3, t1);
    let t3 = g.and_not(t1, x1);
    let t4 = t2 ^ t3;
    let t5 = g.or(t4, t0 ^ x2);
    let t6 = t5 ^ x0;
    let y1 = t3 ^ x2 ^ g.and(!x0, t5);
    let y0 = g.and(t6, y1) ^ t4;
    let y2 = y1 ^ t6;
    let y3 = t5 ^ t2;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s4<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x1 ^ x0;
    let t1 = x3 ^ x1;
    let t2 = g.and(t0, t1) ^ x2;
    let y0 = t2 ^ x3;
    let t3 = g.or(y0, x1);
    let t4 = t3 ^ t0;
    let y3 = t1 ^ t4;
    let t5 = g.or(t2 ^ x0, t4) ^ x2;
    let y1 = g.or(y3, t5) ^ t2;
    let y2 = t5 ^ t3;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s5<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x1 ^ x0;
    let t1 = x3 ^ x1;
    let t2 = g.or(t0, t1) ^ x2;
    let y0 = x0 ^ t2;
    let t3 = g.or(y0, x3);
    let y1 = t3 ^ t0;
    let t4 = g.and_not(t3 ^ t1, y0 ^ t0) ^ x2;
    let y2 = t4 ^ t3;
    let y3 = t2 ^ g.and_not(t4, y1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s4<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x3 ^ x2;
    let t1 = g.and(x0, t0) ^ x2;
    let t2 = t1 ^ x0;
    let t3 = x0 ^ x1;
    let t4 = g.and(t2, t3);
    let t5 = t0 ^ t4;
    let t6 = g.and_not(x1 ^ x3, t1);
    let t7 = t5 ^ t6;
    let y0 = t0 ^ t3 ^ g.and_not(x3, t7);
    let y1 = t7 ^ t2;
    let y2 = t5 ^ t1;
    let y3 = y0 ^ t6 ^ t4;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s5<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x2 ^ x1;
    let t1 = g.and(x0, t0) ^ x2;
    let t2 = t1 ^ x0;
    let t3 = x3 ^ x0;
    let t4 = g.and_not(t3, t1) ^ t0;
    let t5 = g.and(t2, x3 ^ x1) ^ t4;
    let t6 = g.and(t5, x1) ^ t3;
    let y0 = t5 ^ t6;
    let y1 = t6 ^ t0;
    let y2 = t2 ^ t4;
    let y3 = t5 ^ t1;
    [y0, y1, y2, y3]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::direction::{Decrypt, Encrypt};
    use crate::serpent::sbox::fewest_gates::EVERY_INPUT;
    use crate::words::Plain;

    /// A wire that knows whether it is a product, or a product's complement.
    #[derive(Clone, Copy)]
    struct Traced {
        bits: u32,
        is_product: bool,
    }

    impl core::ops::BitXor for Traced {
        type Output = Self;

        fn bitxor(self, other: Self) -> Self {
            Self { bits: self.bits ^ other.bits, is_product: false }
        }
    }

    impl core::ops::Not for Traced {
        type Output = Self;

        fn not(self) -> Self {
            Self { bits: !self.bits, ..self }
        }
    }

    /// Counts the non-linear gates.
    struct Counter(usize);

    impl Gates for Counter {
        type Wire = Traced;

        fn and(&mut self, a: Traced, b: Traced) -> Traced {
            assert!(!a.is_product, "AND number {} has a bare product on its left", self.0);
            self.0 += 1;
            Traced { bits: a.bits & b.bits, is_product: true }
        }
    }

    fn run<const BOX: usize, D: Direction>(inputs: [u32; 4]) -> ([u32; 4], usize) {
        let mut counter = Counter(0);
        let outputs =
            apply::<BOX, D, _>(&mut counter, inputs.map(|bits| Traced { bits, is_product: false }));
        (outputs.map(|wire| wire.bits), counter.0)
    }

    fn check<const BOX: usize>() {
        let ands = ANDS[BOX];
        assert!(ands <= MOST_ANDS);
        let outputs = fewest_gates::apply::<BOX, Encrypt, _>(&mut Plain::new(), EVERY_INPUT);
        assert_eq!(run::<BOX, Encrypt>(EVERY_INPUT), (outputs, ands), "S{BOX}");
        assert_eq!(run::<BOX, Decrypt>(outputs), (EVERY_INPUT, ands), "S{BOX}");
    }

    #[test]
    fn circuits_match_the_fast_ones_with_the_fewest_ands() {
        check::<0>();
        check::<1>();
        check::<2>();
        check::<3>();
        check::<4>();
        check::<5>();
        check::<6>();
        check::<7>();
    }
}
