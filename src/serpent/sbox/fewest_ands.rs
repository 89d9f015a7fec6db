//! The S-box circuits with the fewest ANDs, which are what masking pays for.
//!
//! Every sum of output bits is non-linear, so a box needs at least four. S3 and S7 need five.
//! Most circuits of [`fewest_gates`] already have that few. The others are replaced here.

use super::fewest_gates;
use super::fewest_gates::Nibble;
use crate::direction::Direction;
use crate::engine::Gates;

/// Computes the same as [`fewest_gates::select`].
#[inline(always)]
pub(crate) fn select<D: Direction, G: Gates>(
    gates: &mut G,
    index: usize,
    x: Nibble<G>,
) -> Nibble<G> {
    match (index % 8, D::DECRYPTS) {
        (3, false) => s3(gates, x),
        (4, false) => s4(gates, x),
        (5, false) => s5(gates, x),
        (4, true) => inverse_s4(gates, x),
        (5, true) => inverse_s5(gates, x),
        _ => fewest_gates::select::<D, G>(gates, index, x),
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
    let y1 = t3 ^ x2 ^ g.and_not(t5, x0);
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
    use crate::engine::Plain;
    use crate::serpent::sbox::fewest_gates::EVERY_INPUT;

    /// Counts the non-linear gates.
    struct Counter(usize);

    impl Gates for Counter {
        type Wire = u32;

        fn and(&mut self, a: u32, b: u32) -> u32 {
            self.0 += 1;
            a & b
        }
    }

    #[test]
    fn circuits_match_the_fast_ones_with_the_fewest_ands() {
        for (index, ands) in [4, 4, 4, 5, 4, 4, 4, 5].into_iter().enumerate() {
            let outputs = fewest_gates::select::<Encrypt, _>(&mut Plain::new(), index, EVERY_INPUT);
            let (mut forward, mut inverse) = (Counter(0), Counter(0));
            assert_eq!(select::<Encrypt, _>(&mut forward, index, EVERY_INPUT), outputs, "S{index}");
            assert_eq!(select::<Decrypt, _>(&mut inverse, index, outputs), EVERY_INPUT, "S{index}");
            assert_eq!((forward.0, inverse.0), (ands, ands), "S{index}");
        }
    }
}
