//! The permutations `q0` and `q1` as circuits on bit planes.

use crate::twofish::spec::Q;
use crate::words::{Bits, Wire};

/// The planes of a nibble, the least significant first.
pub(super) type Nibble<W> = [W; 4];

/// Applies `q` to the planes of a byte, the least significant first.
#[inline(always)]
pub(crate) fn permute<W: Bits>(q: Q, [b0, b1, b2, b3, a0, a1, a2, a3]: [W; 8]) -> [W; 8] {
    let (a, b) = mix([a0, a1, a2, a3], [b0, b1, b2, b3]);
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = match q {
        Q::Q0 => {
            let (a, b) = mix(q0_t0(a), q0_t1(b));
            (q0_t2(a), q0_t3(b))
        }
        Q::Q1 => {
            let (a, b) = mix(q1_t0(a), q1_t1(b));
            (q1_t2(a), q1_t3(b))
        }
    };
    [a0, a1, a2, a3, b0, b1, b2, b3]
}

#[inline(always)]
pub(super) fn mix<W: Wire>(a: Nibble<W>, b: Nibble<W>) -> (Nibble<W>, Nibble<W>) {
    let sum = [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]];
    (sum, [a[0] ^ b[1], a[1] ^ b[2], a[2] ^ b[3], a[3] ^ sum[0]])
}

/// 15 gates.
#[inline(always)]
fn q0_t0<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let t0 = x0 & x3;
    let y2 = (x1 & !t0) ^ x2;
    let t1 = x0 ^ x3;
    let y1 = t0 ^ (x2 | (x1 & !t1));
    let t2 = y2 ^ t1;
    let y0 = (x0 | x1) & !(x2 & t2);
    let y3 = !y0 ^ x0 ^ (t2 & !x1);
    [y0, y1, y2, y3]
}

/// 16 gates.
#[inline(always)]
fn q0_t1<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let t0 = !x2;
    let t1 = x0 ^ x1;
    let t2 = t1 & !t0;
    let t3 = x0 ^ t2;
    let y3 = t0 ^ (x3 & t3);
    let t4 = (x3 ^ t1) & !y3;
    let t5 = x1 ^ t4;
    let y2 = (t0 ^ t5) & !t2;
    let y1 = t4 ^ (t0 & !t3);
    let y0 = x2 ^ ((x3 ^ t5) & !t3);
    [y0, y1, y2, y3]
}

/// 16 gates.
#[inline(always)]
fn q0_t2<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let t0 = x1 & x3;
    let t1 = x1 ^ (x3 & !x0);
    let y2 = t1 ^ (x2 | t0);
    let t2 = !x2;
    let t3 = t2 & !y2;
    let y0 = (x3 | t3) ^ x0 ^ t1;
    let t4 = y0 & !t3;
    let y3 = t2 ^ t0 ^ t4;
    let y1 = (y2 | y3) ^ x3 ^ t4;
    [y0, y1, y2, y3]
}

/// 15 gates.
#[inline(always)]
fn q0_t3<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let y2 = !(x2 & !x1) ^ (x3 & !(x2 & !x0));
    let t0 = y2 & !(x0 ^ x2);
    let t1 = x3 & !(x1 & !x2);
    let y3 = t0 ^ t1;
    let y1 = (x0 & !t0) ^ (x1 & !t1);
    let y0 = x2 ^ (y3 | y1);
    [y0, y1, y2, y3]
}

/// 15 gates.
#[inline(always)]
fn q1_t0<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let t0 = x3 & !(x1 & !x0);
    let t1 = x2 ^ t0;
    let y0 = x1 ^ t1;
    let t2 = x0 ^ (x3 & t1);
    let t3 = x0 & !x2;
    let t4 = y0 & !t3;
    let y3 = t2 ^ t4;
    let y1 = !t3 & !(x3 & !(t2 & !x1));
    let y2 = x1 ^ (t4 & !t0);
    [y0, y1, y2, y3]
}

/// 14 gates.
#[inline(always)]
fn q1_t1<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let t0 = x1 ^ x3;
    let t1 = x2 ^ t0;
    let t2 = x0 & t0;
    let t3 = x3 ^ t2;
    let y3 = (t3 & !t1) ^ x0;
    let t4 = y3 & !x2;
    let y0 = t4 ^ !t1;
    let t5 = t3 ^ t4;
    let y2 = t5 ^ (x2 & !y0);
    let y1 = x1 ^ (t5 & !t2);
    [y0, y1, y2, y3]
}

/// 17 gates.
#[inline(always)]
fn q1_t2<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let t0 = x0 ^ x3;
    let t1 = x1 ^ x2;
    let t2 = x3 ^ t1;
    let t3 = t0 & t2;
    let t4 = x0 & !t3;
    let t5 = x2 & !t0;
    let t6 = x1 & !t2;
    let t7 = x1 & !t5;
    let y3 = t4 | t6;
    let y1 = t3 ^ x3 ^ t7;
    let t8 = t7 & !t4;
    let y0 = t5 | t8;
    let y2 = (t1 | t6) ^ (!t3 & !t8);
    [y0, y1, y2, y3]
}

/// 16 gates.
#[inline(always)]
fn q1_t3<W: Bits>([x0, x1, x2, x3]: Nibble<W>) -> Nibble<W> {
    let t0 = x1 ^ (x0 | x3);
    let t1 = x3 & !x1;
    let y0 = (x2 & !t0) ^ !t1;
    let t2 = t0 ^ (y0 & !x0);
    let y3 = (x2 | x3) ^ t2;
    let t3 = t1 | y3;
    let y1 = t2 ^ (x0 & t3);
    let y2 = (x3 | (t0 & !t3)) ^ x2;
    [y0, y1, y2, y3]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn circuits_equal_the_permutations() {
        for q in [Q::Q0, Q::Q1] {
            for byte in 0..=u8::MAX {
                let planes = permute(q, core::array::from_fn(|bit| byte >> bit & 1 == 1));
                let output = planes.iter().rfold(0, |output, &bit| output << 1 | u8::from(bit));
                assert_eq!(output, q.permute(byte));
            }
        }
    }
}
