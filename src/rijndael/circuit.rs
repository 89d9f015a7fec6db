//! SubBytes and MixColumns as circuits on eight planes. Plane `i` holds bit `i` of many bytes.
//!
//! The S-box here lacks its affine constant. MixColumns and ShiftRows leave that constant as it
//! is, so it is added to every round key but the first, which serves both directions.

use crate::engine::{Bits, Gates, Wire, Word, generate};

/// SubBytes less its constant: Boyar, Peralta and Calik's circuit of 32 ANDs and 81 XORs, with
/// their names for the wires.
#[inline(always)]
pub(super) fn sub_bytes<G: Gates>(gates: &mut G, planes: [G::Wire; 8]) -> [G::Wire; 8] {
    let [u7, u6, u5, u4, u3, u2, u1, u0] = planes;
    let y14 = u3 ^ u5;
    let y13 = u0 ^ u6;
    let y9 = u0 ^ u3;
    let y8 = u0 ^ u5;
    let t0 = u1 ^ u2;
    let y1 = t0 ^ u7;
    let y4 = y1 ^ u3;
    let y12 = y13 ^ y14;
    let y2 = y1 ^ u0;
    let y5 = y1 ^ u6;
    let y3 = y5 ^ y8;
    let t1 = u4 ^ y12;
    let y15 = t1 ^ u5;
    let y20 = t1 ^ u1;
    let y6 = y15 ^ u7;
    let y10 = y15 ^ t0;
    let y11 = y20 ^ y9;
    let y7 = u7 ^ y11;
    let y17 = y10 ^ y11;
    let y19 = y10 ^ y8;
    let y16 = t0 ^ y11;
    let y21 = y13 ^ y16;
    let y18 = u0 ^ y16;
    let t2 = gates.and(y12, y15);
    let t3 = gates.and(y3, y6);
    let t4 = t3 ^ t2;
    let t5 = gates.and(y4, u7);
    let t6 = t5 ^ t2;
    let t7 = gates.and(y13, y16);
    let t8 = gates.and(y5, y1);
    let t9 = t8 ^ t7;
    let t10 = gates.and(y2, y7);
    let t11 = t10 ^ t7;
    let t12 = gates.and(y9, y11);
    let t13 = gates.and(y14, y17);
    let t14 = t13 ^ t12;
    let t15 = gates.and(y8, y10);
    let t16 = t15 ^ t12;
    let t17 = t4 ^ y20;
    let t18 = t6 ^ t16;
    let t19 = t9 ^ t14;
    let t20 = t11 ^ t16;
    let t21 = t17 ^ t14;
    let t22 = t18 ^ y19;
    let t23 = t19 ^ y21;
    let t24 = t20 ^ y18;
    let t25 = t21 ^ t22;
    let t26 = gates.and(t21, t23);
    let t27 = t24 ^ t26;
    let t28 = gates.and(t25, t27);
    let t29 = t28 ^ t22;
    let t30 = t23 ^ t24;
    let t31 = t22 ^ t26;
    let t32 = gates.and(t31, t30);
    let t33 = t32 ^ t24;
    let t34 = t23 ^ t33;
    let t35 = t27 ^ t33;
    let t36 = gates.and(t24, t35);
    let t37 = t36 ^ t34;
    let t38 = t27 ^ t36;
    let t39 = gates.and(t29, t38);
    let t40 = t25 ^ t39;
    let t41 = t40 ^ t37;
    let t42 = t29 ^ t33;
    let t43 = t29 ^ t40;
    let t44 = t33 ^ t37;
    let t45 = t42 ^ t41;
    let z0 = gates.and(t44, y15);
    let z1 = gates.and(t37, y6);
    let z2 = gates.and(t33, u7);
    let z3 = gates.and(t43, y16);
    let z4 = gates.and(t40, y1);
    let z5 = gates.and(t29, y7);
    let z6 = gates.and(t42, y11);
    let z7 = gates.and(t45, y17);
    let z8 = gates.and(t41, y10);
    let z9 = gates.and(t44, y12);
    let z10 = gates.and(t37, y3);
    let z11 = gates.and(t33, y4);
    let z12 = gates.and(t43, y13);
    let z13 = gates.and(t40, y5);
    let z14 = gates.and(t29, y2);
    let z15 = gates.and(t42, y9);
    let z16 = gates.and(t45, y14);
    let z17 = gates.and(t41, y8);
    let tc1 = z15 ^ z16;
    let tc2 = z10 ^ tc1;
    let tc3 = z9 ^ tc2;
    let tc4 = z0 ^ z2;
    let tc5 = z1 ^ z0;
    let tc6 = z3 ^ z4;
    let tc7 = z12 ^ tc4;
    let tc8 = z7 ^ tc6;
    let tc9 = z8 ^ tc7;
    let tc10 = tc8 ^ tc9;
    let tc11 = tc6 ^ tc5;
    let tc12 = z3 ^ z5;
    let tc13 = z13 ^ tc1;
    let tc14 = tc4 ^ tc12;
    let s3 = tc3 ^ tc11;
    let tc16 = z6 ^ tc8;
    let tc17 = z14 ^ tc10;
    let tc18 = tc13 ^ tc14;
    let s7 = z12 ^ tc18;
    let tc20 = z15 ^ tc16;
    let tc21 = tc2 ^ z11;
    let s0 = tc3 ^ tc16;
    let s6 = tc10 ^ tc18;
    let s4 = tc14 ^ s3;
    let s1 = s3 ^ tc16;
    let tc26 = tc17 ^ tc20;
    let s2 = tc26 ^ z17;
    let s5 = tc21 ^ tc17;
    [s7, s6, s5, s4, s3, s2, s1, s0]
}

/// Undoes the linear part of the S-box's affine map: `y[i] = x[i + 2] ^ x[i + 5] ^ x[i + 7]`.
///
/// Before and after [`sub_bytes`], it gives the inverse S-box.
#[inline(always)]
pub(super) fn undo_affine<W: Wire>(x: [W; 8]) -> [W; 8] {
    generate(
        #[inline(always)]
        |i| {
            // Grouped so that outputs `i` and `i + 3` share a gate, for even `i`.
            let (a, b, c) = (x[(i + 2) % 8], x[(i + 5) % 8], x[(i + 7) % 8]);
            if i % 2 == 0 { (a ^ b) ^ c } else { (c ^ a) ^ b }
        },
    )
}

/// Multiplies each byte by x.
#[inline(always)]
fn double<W: Wire>([a, b, c, d, e, f, g, top]: [W; 8]) -> [W; 8] {
    [top, a ^ top, b, c ^ top, d ^ top, e, f, g]
}

/// MixColumns, or its inverse. `below(plane, n)` gives each byte the one `n` rows below it.
#[inline(always)]
pub(super) fn mix_columns<W: Wire, const DECRYPT: bool>(
    mut x: [W; 8],
    below: impl Fn(W, usize) -> W,
) -> [W; 8] {
    if DECRYPT {
        let opposites = generate(
            #[inline(always)]
            |i| x[i] ^ below(x[i], 2),
        );
        x = xor(x, double(double(opposites)));
    }
    let next = generate(
        #[inline(always)]
        |i| below(x[i], 1),
    );
    let pairs = xor(x, next);
    let others = generate(
        #[inline(always)]
        |i| next[i] ^ below(pairs[i], 2),
    );
    xor(double(pairs), others)
}

#[inline(always)]
pub(super) fn xor<W: Wire>(a: [W; 8], b: [W; 8]) -> [W; 8] {
    generate(
        #[inline(always)]
        |i| a[i] ^ b[i],
    )
}

/// Transposes the 8 x 8 bit matrix at each byte position, which turns bytes into planes and back.
#[inline(always)]
pub(super) fn transpose<W: Word + Bits>(mut words: [W; 8], splat: impl Fn(u32) -> W) -> [W; 8] {
    swap_bits::<W, 1>(&mut words, splat(0x5555_5555));
    swap_bits::<W, 2>(&mut words, splat(0x3333_3333));
    swap_bits::<W, 4>(&mut words, splat(0x0f0f_0f0f));
    words
}

#[inline(always)]
fn swap_bits<W: Word + Bits, const DISTANCE: usize>(words: &mut [W; 8], mask: W) {
    for pair in 0..4 {
        let low = pair / DISTANCE * 2 * DISTANCE + pair % DISTANCE;
        let difference = (words[low].shr(DISTANCE as u32) ^ words[low + DISTANCE]) & mask;
        words[low + DISTANCE] = words[low + DISTANCE] ^ difference;
        words[low] = words[low] ^ difference.shl(DISTANCE as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::super::columns::{AFFINE_CONSTANT, sbox};
    use super::*;
    use crate::engine::Plain;

    #[test]
    fn circuits_match_the_sbox_and_its_inverse() {
        let substitute = |planes| sub_bytes(&mut Plain::<u8>::new(), planes);
        let slice = |byte: u8| core::array::from_fn(|i| byte >> i & 1);
        for (byte, image) in (0..=255).zip(sbox::<false>()) {
            let image = slice(image ^ AFFINE_CONSTANT as u8);
            assert_eq!(substitute(slice(byte)), image);
            assert_eq!(undo_affine(substitute(undo_affine(image))), slice(byte));
        }
    }
}
