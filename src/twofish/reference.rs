//! Twofish in the steps and the names of its specification, for the tests.

use core::array::from_fn;
use std::vec::Vec;

use super::spec::{LAST_LAYER, LAYERS, ROUNDS};
use crate::reference::padded_words;

const MDS: [[u8; 4]; 4] = [
    [0x01, 0xef, 0x5b, 0x5b],
    [0x5b, 0xef, 0xef, 0x01],
    [0xef, 0x5b, 0x01, 0xef],
    [0xef, 0x01, 0xef, 0x5b],
];

const RS: [[u8; 8]; 4] = [
    [0x01, 0xa4, 0x55, 0x87, 0x5a, 0x58, 0xdb, 0x9e],
    [0xa4, 0x56, 0x82, 0xf3, 0x1e, 0xc6, 0x68, 0xe5],
    [0x02, 0xa1, 0xfc, 0xc1, 0x47, 0xae, 0x3d, 0x19],
    [0xa4, 0x55, 0x87, 0x5a, 0x58, 0xdb, 0x9e, 0x03],
];

fn encrypt(key: &[u8], p: [u32; 4]) -> [u32; 4] {
    let (k, s) = key_schedule(key);
    let g = |x| h(x, &s);
    let mut r: [u32; 4] = from_fn(|i| p[i] ^ k[i]);
    for round in 0..ROUNDS {
        let [t0, t1] = pht(g(r[0]), g(r[1].rotate_left(8)));
        let (f0, f1) = (t0.wrapping_add(k[2 * round + 8]), t1.wrapping_add(k[2 * round + 9]));
        r = [(r[2] ^ f0).rotate_right(1), r[3].rotate_left(1) ^ f1, r[0], r[1]];
    }
    from_fn(|i| r[(i + 2) % 4] ^ k[i + 4])
}

/// The pseudo-Hadamard transform.
fn pht(a: u32, b: u32) -> [u32; 2] {
    [a.wrapping_add(b), a.wrapping_add(b).wrapping_add(b)]
}

fn h(x: u32, l: &[u32]) -> u32 {
    let q = |layer: usize, y: [u8; 4]| from_fn(|j| LAYERS[layer][j].permute(y[j]));
    let mut y = x;
    for i in (0..l.len()).rev() {
        y = u32::from_le_bytes(q(LAST_LAYER - 1 - i, y.to_le_bytes())) ^ l[i];
    }
    multiply(&MDS, q(LAST_LAYER, y.to_le_bytes()), 0x169)
}

/// The expanded key `K`, and the S-boxes' key `S`.
fn key_schedule(key: &[u8]) -> (Vec<u32>, Vec<u32>) {
    let m = padded_words(key, 2 * key.len().div_ceil(8).max(2));
    let (m_e, m_o): (Vec<_>, Vec<_>) = m.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
    const RHO: u32 = 0x0101_0101;
    let k = (0..20).flat_map(|i| {
        let [even, odd] = pht(h(2 * i * RHO, &m_e), h((2 * i + 1) * RHO, &m_o).rotate_left(8));
        [even, odd.rotate_left(9)]
    });
    let bytes = |pair: &[u32]| from_fn(|j| pair[j / 4].to_le_bytes()[j % 4]);
    (k.collect(), m.chunks(2).rev().map(|pair| multiply(&RS, bytes(pair), 0x14d)).collect())
}

/// A matrix times a vector, in the field of 256 elements that `polynomial` defines.
fn multiply<const N: usize>(matrix: &[[u8; N]; 4], vector: [u8; N], polynomial: u32) -> u32 {
    let times = |a: u8, b: u8| {
        let double = |x: u32| (x << 1) ^ ((x >> 7) * polynomial);
        (0..8).rev().fold(0, |sum, bit| double(sum) ^ u32::from(a * (b >> bit & 1))) as u8
    };
    u32::from_le_bytes(matrix.map(|row| (0..N).fold(0, |sum, j| sum ^ times(row[j], vector[j]))))
}

#[test]
fn the_types_agree_with_the_specification() {
    use super::{Bitsliced, Compact, Table, Twofish, spec::KEY_LENGTHS};

    let reference = crate::reference::Reference(encrypt);
    assert_eq!(reference.answer(), 0x9fb63337_151be9c7_1306d159_ea7afaa4);
    reference.check(KEY_LENGTHS, Twofish::with_key);
    reference.check(KEY_LENGTHS, Table::with_key);
    reference.check(KEY_LENGTHS, Bitsliced::with_key);
    reference.check(KEY_LENGTHS, Compact::with_key);
}
