//! The permutations `q0` and `q1` with few ANDs, which are what masking pays for.
//!
//! Every table needs at least four. Where a circuit has five, the search found none with four.
//! An AND's later operand comes first, since the masked gate takes longer over its second.

use super::circuits::{Nibble, mix};
use crate::twofish::spec::Q;
use crate::words::Gates;

/// The most ANDs of [`permute`].
pub(crate) const ANDS: usize = 18;

/// Applies `q` to the planes of a byte, the least significant first.
#[inline(always)]
pub(crate) fn permute<G: Gates>(g: &mut G, q: Q, byte: [G::Wire; 8]) -> [G::Wire; 8] {
    let [b0, b1, b2, b3, a0, a1, a2, a3] = byte;
    let (a, b) = mix([a0, a1, a2, a3], [b0, b1, b2, b3]);
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = match q {
        Q::Q0 => {
            let (a, b) = mix(q0_t0(g, a), q0_t1(g, b));
            (q0_t2(g, a), q0_t3(g, b))
        }
        Q::Q1 => {
            let (a, b) = mix(q1_t0(g, a), q1_t1(g, b));
            (q1_t2(g, a), q1_t3(g, b))
        }
    };
    [a0, a1, a2, a3, b0, b1, b2, b3]
}

/// 4 ANDs and 13 XORs.
#[inline(always)]
fn q0_t0<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = x0 ^ x3;
    let t1 = t0 ^ x2;
    let t2 = g.and(t1, x1);
    let t3 = t2 ^ x3;
    let t4 = t3 ^ x1;
    let t5 = g.or(t4, t0);
    let t6 = t5 ^ t2;
    let t7 = t0 ^ x1;
    let t8 = g.and(t6, t7);
    let t9 = t5 ^ t7;
    let t10 = t3 ^ x2;
    let t11 = g.or(t9, t10);
    let y1 = t5 ^ t1;
    let t12 = t11 ^ x2;
    let y0 = t12 ^ t8;
    let y3 = y0 ^ t10;
    let y2 = t1 ^ t8;
    [y0, y1, y2, !y3]
}

/// 5 ANDs and 12 XORs.
#[inline(always)]
fn q0_t1<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = g.and_not(x0, x1);
    let t1 = x3 ^ x1;
    let t2 = t0 ^ x2;
    let t3 = t2 ^ x0;
    let t4 = g.and(!t3, t1);
    let t5 = t4 ^ t1;
    let t6 = t5 ^ t3;
    let t7 = g.and(t6, t2);
    let t8 = x2 ^ t4;
    let t9 = g.and(t8, t2);
    let y1 = t2 ^ t5;
    let t10 = x1 ^ t9;
    let t11 = g.and_not(t10, y1);
    let y0 = t4 ^ t9;
    let y2 = t3 ^ t11;
    let t12 = y2 ^ t10;
    let y3 = t12 ^ t7;
    [y0, !y1, !y2, !y3]
}

/// 4 ANDs and 11 XORs.
#[inline(always)]
fn q0_t2<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = x3 ^ x1;
    let t1 = g.or(t0, x2);
    let t2 = t1 ^ x3;
    let t3 = t2 ^ x0;
    let t4 = g.or(t3, x3);
    let t5 = t0 ^ t3;
    let t6 = g.and(!t5, t2);
    let t7 = t4 ^ x2;
    let y3 = x2 ^ t6;
    let t8 = y3 ^ x0;
    let t9 = g.and_not(t8, t7);
    let y0 = x1 ^ t4;
    let y1 = t9 ^ t1;
    let t10 = t7 ^ t3;
    let y2 = t10 ^ x1;
    [!y0, !y1, y2, !y3]
}

/// 5 ANDs and 11 XORs.
#[inline(always)]
fn q0_t3<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = x3 ^ x0;
    let t1 = x2 ^ x3;
    let t2 = g.and_not(t0, t1);
    let t3 = x1 ^ t2;
    let t4 = g.and(t3, x2);
    let t5 = t0 ^ t3;
    let y2 = t4 ^ t1;
    let t6 = g.and(y2, t5);
    let t7 = t6 ^ x2;
    let t8 = t7 ^ t3;
    let t9 = g.and(!t8, y2);
    let t10 = x2 ^ t5;
    let y3 = t8 ^ t5;
    let t11 = g.or(y3, t10);
    let y1 = t3 ^ t9;
    let y0 = t11 ^ t8;
    [!y0, y1, !y2, !y3]
}

/// 4 ANDs and 12 XORs.
#[inline(always)]
fn q1_t0<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = x3 ^ x2;
    let t1 = x0 ^ x2;
    let t2 = g.and_not(t0, t1);
    let t3 = x0 ^ t2;
    let t4 = t0 ^ x1;
    let t5 = g.and(!t3, t4);
    let t6 = t2 ^ x2;
    let t7 = t5 ^ x1;
    let t8 = g.and(t7, t6);
    let y1 = t1 ^ t8;
    let t9 = t5 ^ y1;
    let t10 = t9 ^ t2;
    let t11 = g.and(!t10, y1);
    let y0 = t11 ^ t4;
    let y3 = t10 ^ x3;
    let y2 = t11 ^ t7;
    [y0, !y1, y2, y3]
}

/// 4 ANDs and 10 XORs.
#[inline(always)]
fn q1_t1<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = x3 ^ x1;
    let t1 = t0 ^ x2;
    let t2 = t1 ^ x0;
    let t3 = g.and(!t2, t0);
    let t4 = x0 ^ x1;
    let t5 = x1 ^ t3;
    let t6 = t5 ^ t2;
    let t7 = g.and(t6, t4);
    let t8 = g.or(t5, t1);
    let y3 = t2 ^ t8;
    let t9 = g.or(y3, x2);
    let y1 = t0 ^ t7;
    let y0 = t9 ^ t0;
    let y2 = t5 ^ y0;
    [!y0, y1, y2, y3]
}

/// 4 ANDs and 12 XORs.
#[inline(always)]
fn q1_t2<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = x2 ^ x0;
    let t1 = g.and_not(t0, x1);
    let t2 = t1 ^ x0;
    let t3 = x3 ^ x1;
    let t4 = t3 ^ t2;
    let t5 = t4 ^ t0;
    let t6 = g.and(t5, t2);
    let t7 = x3 ^ t6;
    let t8 = g.and(!t7, t3);
    let t9 = t8 ^ t1;
    let t10 = g.and(!t9, t4);
    let t11 = t5 ^ t7;
    let y3 = t11 ^ t8;
    let y2 = x2 ^ t10;
    let y1 = y2 ^ t4;
    let y0 = t11 ^ t0;
    [y0, y1, !y2, y3]
}

/// 5 ANDs and 11 XORs.
#[inline(always)]
fn q1_t3<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G::Wire>) -> Nibble<G::Wire> {
    let t0 = x1 ^ x3;
    let t1 = x3 ^ x2;
    let t2 = t1 ^ x0;
    let t3 = g.and_not(t2, t0);
    let t4 = t3 ^ x3;
    let t5 = g.and(!t4, t1);
    let y3 = t5 ^ t0;
    let t6 = y3 ^ x0;
    let t7 = g.and(t6, x0);
    let t8 = t2 ^ t4;
    let t9 = t5 ^ x1;
    let t10 = g.and_not(t9, t8);
    let y0 = t4 ^ t7;
    let t11 = g.or(y0, t8);
    let y2 = t10 ^ t1;
    let y1 = t11 ^ t6;
    [!y0, !y1, y2, !y3]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::Plain;

    #[test]
    fn circuits_equal_the_permutations() {
        let planes = |byte: u8| core::array::from_fn(|bit| byte >> bit & 1 == 1);
        for q in [Q::Q0, Q::Q1] {
            for byte in 0..=u8::MAX {
                assert_eq!(permute(&mut Plain::new(), q, planes(byte)), planes(q.permute(byte)));
            }
        }
    }

    #[test]
    fn the_ands_are_as_stated() {
        let count = |q| {
            let counter = &mut crate::words::AndCounter(0);
            permute(counter, q, [0; 8]);
            counter.0
        };
        assert_eq!(count(Q::Q0).max(count(Q::Q1)), ANDS);
    }
}
