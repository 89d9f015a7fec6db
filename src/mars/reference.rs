//! MARS in the steps and the names of its revised specification, for the tests.

use core::array::from_fn;

use super::spec::{CORE_ROUNDS, SBOX, Subkeys};
use crate::reference::padded_words;

fn s(index: u32) -> u32 {
    SBOX.0[index as usize % 512]
}

fn s0(byte: u8) -> u32 {
    s(byte.into())
}

fn s1(byte: u8) -> u32 {
    s(256 + u32::from(byte))
}

fn encrypt(key: &[u8], block: [u32; 4]) -> [u32; 4] {
    let k = key_expansion(key);
    let mut d: [u32; 4] = from_fn(|i| block[i].wrapping_add(k[i]));

    // Forward mixing.
    for i in 0..8 {
        let bytes = d[0].to_le_bytes();
        d[1] = (d[1] ^ s0(bytes[0])).wrapping_add(s1(bytes[1]));
        d[2] = d[2].wrapping_add(s0(bytes[2]));
        d[3] ^= s1(bytes[3]);
        d[0] = d[0].rotate_right(24).wrapping_add([d[3], d[1], 0, 0][i % 4]);
        d.rotate_left(1);
    }
    // The keyed transformation: eight rounds in forward mode, and eight in backwards mode.
    for i in 0..CORE_ROUNDS {
        let (out1, out2, out3) = e_function(d[0], k[2 * i + 4], k[2 * i + 5]);
        let (added, xored) = if i < 8 { (1, 3) } else { (3, 1) };
        d[0] = d[0].rotate_left(13);
        d[2] = d[2].wrapping_add(out2);
        d[added] = d[added].wrapping_add(out1);
        d[xored] ^= out3;
        d.rotate_left(1);
    }
    // Backwards mixing.
    for i in 0..8 {
        d[0] = d[0].wrapping_sub([0, 0, d[3], d[1]][i % 4]);
        let bytes = d[0].to_le_bytes();
        d[1] ^= s1(bytes[0]);
        d[2] = d[2].wrapping_sub(s0(bytes[3]));
        d[3] = d[3].wrapping_sub(s1(bytes[2])) ^ s0(bytes[1]);
        d[0] = d[0].rotate_left(24);
        d.rotate_left(1);
    }
    from_fn(|i| d[i].wrapping_sub(k[36 + i]))
}

fn e_function(input: u32, key1: u32, key2: u32) -> (u32, u32, u32) {
    let m = input.wrapping_add(key1);
    let r = input.rotate_left(13).wrapping_mul(key2).rotate_left(5);
    let (l, m) = (s(m) ^ r, m.rotate_left(r));
    let r = r.rotate_left(5);
    ((l ^ r).rotate_left(r), m, r)
}

fn key_expansion(key: &[u8]) -> Subkeys {
    let (mut t, mut k) = (padded_words(key, 15), [0; 40]);
    t[key.len() / 4] = key.len() as u32 / 4;
    for j in 0..4 {
        for i in 0..15 {
            t[i] ^= (t[(i + 8) % 15] ^ t[(i + 13) % 15]).rotate_left(3) ^ (4 * i + j) as u32;
        }
        for i in (0..15).cycle().take(4 * 15) {
            t[i] = t[i].wrapping_add(s(t[(i + 14) % 15])).rotate_left(9);
        }
        (0..10).for_each(|i| k[10 * j + i] = t[4 * i % 15]);
    }
    // A multiplication key ends in two ones, and has no long run of equal bits.
    for i in (5..=35).step_by(2) {
        let (j, w) = (k[i] & 3, k[i] | 3);
        let runs = (0..=22).filter(|low| matches!(w >> low & 0x3ff, 0 | 0x3ff));
        let m = runs.fold(0, |m, low| m | 0x1fe << low) & 0x7fff_fffc;
        k[i] = w ^ (s(265 + j).rotate_left(k[i - 1]) & m);
    }
    k
}

#[test]
fn the_types_agree_with_the_specification() {
    use super::{Bitsliced, Mars, Table, spec::KEY_LENGTHS};

    let reference = crate::reference::Reference(encrypt);
    assert_eq!(reference.answer(), 0xb13c91e6_78387ae4_4944aa7e_33aca0bd);
    reference.check(KEY_LENGTHS, Mars::with_key);
    reference.check(KEY_LENGTHS, Table::with_key);
    reference.check(KEY_LENGTHS, Bitsliced::with_key);
}
