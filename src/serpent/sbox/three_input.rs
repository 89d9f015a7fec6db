//! The S-boxes for vectors on which any gate of three inputs is one instruction.

use crate::direction::Direction;
use crate::simd::Vector;

/// Applies circuit `BOX`, or its inverse.
#[inline(always)]
pub(crate) fn apply<const BOX: usize, D: Direction, V: Vector>(x: [V; 4]) -> [V; 4] {
    match const { BOX + 8 * D::DECRYPTS as usize } {
        0 => s0(x),
        1 => s1(x),
        2 => s2(x),
        3 => s3(x),
        4 => s4(x),
        5 => s5(x),
        6 => s6(x),
        7 => s7(x),
        8 => inverse_s0(x),
        9 => inverse_s1(x),
        10 => inverse_s2(x),
        11 => inverse_s3(x),
        12 => inverse_s4(x),
        13 => inverse_s5(x),
        14 => inverse_s6(x),
        _ => inverse_s7(x),
    }
}

#[inline(always)]
fn s0<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0xc9>(x3, x1, x0);
    let y3 = V::gate::<0xa5>(t0, x3, x2);
    let t1 = V::gate::<0x6c>(x3, x1, x0);
    let t2 = V::gate::<0x36>(t1, x3, x2);
    let y0 = V::gate::<0x56>(y3, t2, t1);
    let y1 = V::gate::<0x3a>(y3, t2, t1);
    let y2 = V::gate::<0x63>(y0, t0, t2);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s1<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0xb4>(x2, x1, x0);
    let t1 = V::gate::<0xca>(x3, x1, x0);
    let t2 = V::gate::<0xd6>(x3, x1, x0);
    let y3 = V::gate::<0x9c>(t1, t2, x2);
    let y0 = V::gate::<0xe2>(t0, y3, t1);
    let y1 = V::gate::<0x96>(y3, t1, t0);
    let y2 = V::gate::<0x66>(t2, t0, x3);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s2<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x87>(x3, x2, x0);
    let y0 = V::gate::<0x69>(t0, x2, x1);
    let t1 = V::gate::<0xa9>(x2, x1, x0);
    let y3 = V::gate::<0x39>(y0, t1, x1);
    let t2 = V::gate::<0x3a>(t0, x2, x1);
    let y1 = V::gate::<0xa6>(y3, t2, t0);
    let y2 = V::gate::<0x72>(t2, t0, t1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s3<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0xb5>(x3, x2, x0);
    let t1 = V::gate::<0x6b>(x3, x2, x1);
    let t2 = V::gate::<0xc6>(x3, x2, x1);
    let y0 = V::gate::<0x96>(t0, t1, t2);
    let t3 = V::gate::<0x16>(t2, x1, x0);
    let y1 = V::gate::<0xa9>(t3, y0, t1);
    let y2 = V::gate::<0x3c>(t3, x3, x0);
    let y3 = V::gate::<0x6a>(y2, y0, t2);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s4<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x96>(x3, x1, x0);
    let t1 = V::gate::<0x63>(t0, x3, x1);
    let t2 = V::gate::<0x36>(x3, x2, x0);
    let y0 = V::gate::<0x69>(t1, t2, x1);
    let y2 = V::gate::<0x53>(y0, t1, t0);
    let y1 = V::gate::<0x9a>(y2, t0, t2);
    let y3 = V::gate::<0x9c>(y0, t0, x1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s5<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x96>(x3, x1, x0);
    let t1 = V::gate::<0x4b>(x0, t0, x3);
    let t2 = V::gate::<0x87>(x2, x1, x0);
    let y0 = V::gate::<0x96>(t1, t2, x3);
    let y1 = V::gate::<0x9c>(y0, t0, x3);
    let y2 = V::gate::<0xd1>(t0, y0, t1);
    let y3 = V::gate::<0xa9>(y2, t0, t2);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s6<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x96>(x2, x1, x0);
    let t1 = V::gate::<0x5c>(t0, x3, x0);
    let t2 = V::gate::<0x65>(t0, x3, x2);
    let y0 = V::gate::<0x63>(t1, t2, x1);
    let y1 = V::gate::<0xd2>(t0, x3, x0);
    let y2 = V::gate::<0xa6>(t2, t1, t0);
    let y3 = V::gate::<0x9a>(y2, y0, t1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s7<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x49>(x2, x1, x0);
    let t1 = V::gate::<0x52>(x3, x1, x0);
    let t2 = V::gate::<0x27>(t1, x3, x2);
    let y0 = V::gate::<0x86>(t0, x1, t2);
    let y3 = V::gate::<0x79>(t1, x3, t0);
    let y1 = V::gate::<0x36>(y3, t1, x2);
    let t3 = V::gate::<0x31>(t1, x3, x2);
    let y2 = V::gate::<0x16>(y0, t3, t0);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s0<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x69>(x3, x1, x0);
    let t1 = V::gate::<0x87>(x2, x1, x0);
    let t2 = V::gate::<0xc5>(x3, x0, x1);
    let y0 = V::gate::<0x1e>(t0, t1, t2);
    let y1 = V::gate::<0x71>(t1, t2, t0);
    let y2 = V::gate::<0xa5>(t1, x0, x3);
    let y3 = V::gate::<0x96>(y0, t2, t1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s1<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x96>(x3, x2, x1);
    let t1 = V::gate::<0x59>(x3, x1, x0);
    let y3 = V::gate::<0xa5>(t1, x3, x2);
    let t2 = V::gate::<0x3a>(t1, x3, x1);
    let y0 = V::gate::<0xb8>(t0, y3, t2);
    let y1 = V::gate::<0x47>(t2, y3, t0);
    let y2 = V::gate::<0x56>(t0, t2, t1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s2<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0xe4>(x3, x2, x1);
    let t1 = V::gate::<0x5c>(x3, x2, x1);
    let y0 = V::gate::<0x5a>(t0, t1, x0);
    let t2 = V::gate::<0x95>(x3, x2, x1);
    let y1 = V::gate::<0x39>(t1, t2, x0);
    let y2 = V::gate::<0x4b>(t2, t1, x0);
    let y3 = V::gate::<0x6a>(y2, y0, t1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s3<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x69>(x3, x2, x1);
    let t1 = V::gate::<0x59>(x2, x1, x0);
    let y0 = V::gate::<0x36>(x3, t0, t1);
    let t2 = V::gate::<0xc2>(t1, t0, x3);
    let y1 = V::gate::<0x83>(t2, t0, x1);
    let t3 = V::gate::<0x83>(t0, t1, x3);
    let y2 = V::gate::<0x5a>(t3, x3, x1);
    let y3 = V::gate::<0x0b>(t2, t1, x2);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s4<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x2d>(x2, x1, x0);
    let t1 = V::gate::<0x68>(x3, x2, x0);
    let y1 = V::gate::<0xb4>(t1, x1, x0);
    let t2 = V::gate::<0x6a>(y1, x3, x0);
    let y0 = V::gate::<0x2d>(t0, t2, y1);
    let y3 = V::gate::<0x69>(t0, t2, x3);
    let y2 = V::gate::<0x9a>(y3, y0, t2);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s5<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x39>(x3, x2, x0);
    let t1 = V::gate::<0x79>(x2, x1, x0);
    let y3 = V::gate::<0x4b>(t1, x3, x0);
    let t2 = V::gate::<0x95>(x1, y3, x0);
    let y0 = V::gate::<0x96>(t0, t2, x1);
    let y1 = V::gate::<0x95>(t2, y3, t0);
    let y2 = V::gate::<0x65>(y1, y0, t2);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s6<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x17>(x3, x2, x0);
    let t1 = V::gate::<0xb4>(x3, x2, x0);
    let y0 = V::gate::<0x63>(t0, t1, x1);
    let t2 = V::gate::<0x2d>(x3, x2, x0);
    let y1 = V::gate::<0xc3>(t2, x1, x0);
    let y3 = V::gate::<0xc6>(t0, t1, x1);
    let y2 = V::gate::<0x95>(y3, y0, t2);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s7<V: Vector>([x0, x1, x2, x3]: [V; 4]) -> [V; 4] {
    let t0 = V::gate::<0x5b>(x3, x2, x1);
    let t1 = V::gate::<0xd9>(x3, x1, x0);
    let y0 = V::gate::<0x96>(t0, t1, x2);
    let t2 = V::gate::<0x9e>(x3, x2, x0);
    let y1 = V::gate::<0x93>(t2, t0, x0);
    let y2 = V::gate::<0xc3>(t2, t1, x0);
    let t3 = V::gate::<0x5c>(x3, x2, x1);
    let y3 = V::gate::<0xc2>(t3, t2, y0);
    [y0, y1, y2, y3]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::direction::{Decrypt, Encrypt};
    use crate::serpent::sbox::fewest_gates::{self, EVERY_INPUT};
    use crate::simd::{Kernel, Simd, dispatch};
    use crate::words::{Plain, read_words};

    fn check<const BOX: usize, S: Simd>(simd: S) {
        let inputs = EVERY_INPUT.map(|word| simd.splat(word));
        let outputs = apply::<BOX, Encrypt, _>(inputs);
        let mut blocks = [[0; 16]; 2];
        simd.store_words(outputs, &mut blocks[..1]);
        simd.store_words(apply::<BOX, Decrypt, _>(outputs), &mut blocks[1..]);
        let expected = fewest_gates::apply::<BOX, Encrypt, _>(&mut Plain::new(), EVERY_INPUT);
        assert_eq!(blocks.map(|block| read_words(&block)), [expected, EVERY_INPUT], "S{BOX}");
    }

    #[test]
    fn circuits_match_those_of_two_inputs() {
        struct Check;

        impl Kernel for Check {
            type Output = ();

            fn vector<S: Simd>(self, simd: S) {
                check::<0, S>(simd);
                check::<1, S>(simd);
                check::<2, S>(simd);
                check::<3, S>(simd);
                check::<4, S>(simd);
                check::<5, S>(simd);
                check::<6, S>(simd);
                check::<7, S>(simd);
            }

            fn portable(self) {}
        }

        dispatch(Check);
    }
}
