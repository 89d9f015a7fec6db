//! SubBytes as a circuit on eight planes. Plane `i` holds bit `i` of many bytes.
//!
//! The S-box here lacks its affine constant. MixColumns and ShiftRows leave that constant as it
//! is, so it is added to every round key but the first, which serves both directions.

use crate::words::{Gates, Wire};

/// The ANDs of [`sub_bytes`].
pub(crate) const ANDS: usize = 32;

/// SubBytes less its constant, with 32 ANDs and 84 XORs.
///
/// This is Boyar, Peralta and Calik's circuit of 113 gates. Its XORs are regrouped, and all gates
/// reordered, for the fewest spills when two shares of each wire compete for 12 registers. Masked
/// code keeps this order, down to the reads and writes of `planes`.
#[inline(always)]
pub(crate) fn sub_bytes<G: Gates>(gates: &mut G, planes: &mut [G::Wire; 8]) {
    let in5 = planes[5];
    let in0 = planes[0];
    let x0 = in5 ^ in0;
    let in6 = planes[6];
    let x1 = x0 ^ in6;
    let in4 = planes[4];
    let x2 = in4 ^ x1;
    let p0 = gates.and(in0, x2);
    let x3 = in5 ^ in4;
    let in7 = planes[7];
    let x4 = in7 ^ in4;
    let x5 = x3 ^ p0;
    let x6 = x1 ^ in7;
    let in2 = planes[2];
    let x7 = in2 ^ in7;
    let x8 = x7 ^ x4;
    let x9 = x7 ^ x3;
    let p1 = gates.and(x9, x8);
    let in3 = planes[3];
    let x10 = x4 ^ in3;
    let in1 = planes[1];
    let x11 = x10 ^ in1;
    let x12 = x11 ^ x9;
    let x13 = in0 ^ x11;
    let x14 = x12 ^ x1;
    let x15 = in0 ^ x14;
    let p2 = gates.and(x6, x14);
    let x16 = in1 ^ p2;
    let x17 = x1 ^ in1;
    let x18 = x17 ^ x6;
    let p3 = gates.and(x1, x17);
    let x19 = p1 ^ p3;
    let x20 = x16 ^ x19;
    let p4 = gates.and(x12, x18);
    let x21 = p4 ^ x19;
    let x22 = x8 ^ x18;
    let x23 = x18 ^ x12;
    let x24 = x23 ^ x21;
    let x25 = x22 ^ x2;
    let p5 = gates.and(x13, x25);
    let x26 = p5 ^ x4;
    let x27 = x26 ^ p1;
    let p6 = gates.and(x11, x22);
    let p7 = gates.and(x15, x4);
    let x28 = p7 ^ x24;
    let x29 = p6 ^ p7;
    let x30 = x29 ^ x15;
    let x31 = x30 ^ x27;
    let x32 = x15 ^ x9;
    let p8 = gates.and(x32, x7);
    let x33 = x5 ^ x30;
    let x34 = p8 ^ x20;
    let x35 = x33 ^ p8;
    let p9 = gates.and(x31, x28);
    let x36 = x35 ^ p9;
    let x37 = x31 ^ x35;
    let p10 = gates.and(x34, x36);
    let x38 = p10 ^ p9;
    let x39 = x34 ^ x28;
    let x40 = x39 ^ p9;
    let x41 = x40 ^ x38;
    let p11 = gates.and(x39, x38);
    let x42 = p11 ^ x28;
    let x43 = x40 ^ p11;
    let p12 = gates.and(x37, x40);
    let x44 = p12 ^ x35;
    let p13 = gates.and(x44, x43);
    let x45 = x37 ^ p13;
    let x46 = x41 ^ x45;
    let x47 = x46 ^ x42;
    let p14 = gates.and(x32, x47);
    let p15 = gates.and(in0, x41);
    let x48 = p14 ^ p15;
    let p16 = gates.and(x14, x44);
    let x49 = p16 ^ p15;
    let x50 = x32 ^ x13;
    let p17 = gates.and(x45, x50);
    let x51 = x49 ^ p17;
    let p18 = gates.and(x45, x17);
    let x52 = p18 ^ x51;
    let p19 = gates.and(x6, x44);
    let x53 = x45 ^ x44;
    let p20 = gates.and(x53, x12);
    let x54 = p17 ^ p20;
    let p21 = gates.and(x18, x53);
    let x55 = p19 ^ p21;
    let x56 = x52 ^ p21;
    let p22 = gates.and(x42, x11);
    let x57 = x54 ^ p22;
    let x58 = x42 ^ x53;
    let x59 = x47 ^ x58;
    let p23 = gates.and(x15, x59);
    let x60 = p22 ^ p23;
    let p24 = gates.and(x4, x59);
    let p25 = gates.and(x58, x8);
    let x61 = p24 ^ p25;
    let p26 = gates.and(x9, x58);
    let x62 = x61 ^ x56;
    planes[0] = x62 ^ x57;
    let x63 = x60 ^ p26;
    let x64 = p26 ^ x62;
    let x65 = x61 ^ x63;
    planes[1] = x64 ^ x48;
    let x66 = x60 ^ x48;
    let x67 = x66 ^ x55;
    let p27 = gates.and(x47, x7);
    let x68 = p27 ^ x67;
    planes[5] = x68 ^ p24;
    let p28 = gates.and(x41, x2);
    let x69 = x42 ^ x41;
    let x70 = x67 ^ p28;
    let p29 = gates.and(x22, x42);
    let x71 = x70 ^ p29;
    let x72 = x65 ^ p29;
    let p30 = gates.and(x69, x25);
    let x73 = x72 ^ p30;
    let p31 = gates.and(x13, x69);
    let x74 = p31 ^ x63;
    let x75 = x73 ^ x74;
    planes[3] = x75 ^ x51;
    let out7 = x73 ^ x57;
    planes[7] = out7;
    planes[6] = x73 ^ p31;
    planes[2] = out7 ^ x71;
    planes[4] = x75 ^ x57;
}

/// Undoes the linear part of the S-box's affine map: `y[i] = x[i + 2] ^ x[i + 5] ^ x[i + 7]`.
///
/// Before and after [`sub_bytes`], it gives the inverse S-box.
#[inline(always)]
pub(crate) fn undo_affine<W: Wire>(x: [W; 8]) -> [W; 8] {
    generate!(|i| {
        // Grouped so that outputs `i` and `i + 3` share a gate, for even `i`.
        let (a, b, c) = (x[(i + 2) % 8], x[(i + 5) % 8], x[(i + 7) % 8]);
        if i % 2 == 0 { (a ^ b) ^ c } else { (c ^ a) ^ b }
    })
}

#[cfg(test)]
mod tests {
    use super::super::sbox;
    use super::*;
    use crate::words::Plain;
    use crate::{direction::Encrypt, rijndael::spec::AFFINE_CONSTANT};

    #[test]
    fn circuits_match_the_sbox_and_its_inverse() {
        let substitute = |mut planes| {
            sub_bytes(&mut Plain::<u8>::new(), &mut planes);
            planes
        };
        let slice = |byte: u8| core::array::from_fn(|i| byte >> i & 1);
        for (byte, image) in (0..=255).zip(sbox::<Encrypt>()) {
            let image = slice(image ^ AFFINE_CONSTANT as u8);
            assert_eq!(substitute(slice(byte)), image);
            assert_eq!(undo_affine(substitute(undo_affine(image))), slice(byte));
        }
    }

    #[test]
    fn the_ands_are_as_stated() {
        let counter = &mut crate::words::AndCounter(0);
        sub_bytes(counter, &mut [0; 8]);
        assert_eq!(counter.0, ANDS);
    }
}
