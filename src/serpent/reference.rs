//! Serpent in the steps and the names of its specification's bitslice mode, for the tests.

use core::array::from_fn;

use super::spec::{PHI, ROUNDS, SBOXES};
use crate::reference::padded_words;

/// The full cipher has 32 rounds.
fn encrypt(key: &[u8], rounds: usize, mut x: [u32; 4]) -> [u32; 4] {
    let k = key_schedule(key);
    let mix_key = |x: [u32; 4], i: usize| from_fn(|j| x[j] ^ k[i][j]);
    for i in 0..rounds - 1 {
        x = linear_transformation(s(i, mix_key(x, i)));
    }
    mix_key(s(rounds - 1, mix_key(x, rounds - 1)), rounds)
}

/// S-box `i % 8` at each of the 32 positions. Word `j` holds bit `j` of each nibble.
fn s(i: usize, x: [u32; 4]) -> [u32; 4] {
    let input =
        |position: usize| (0..4).map(|j| (x[j] as usize >> position & 1) << j).sum::<usize>();
    let output = |position| u32::from(SBOXES[i % 8][input(position)]);
    from_fn(|j| (0..32).map(|position| (output(position) >> j & 1) << position).sum())
}

fn linear_transformation([mut x0, mut x1, mut x2, mut x3]: [u32; 4]) -> [u32; 4] {
    x0 = x0.rotate_left(13);
    x2 = x2.rotate_left(3);
    x1 = (x1 ^ x0 ^ x2).rotate_left(1);
    x3 = (x3 ^ x2 ^ x0 << 3).rotate_left(7);
    x0 = (x0 ^ x1 ^ x3).rotate_left(5);
    x2 = (x2 ^ x3 ^ x1 << 7).rotate_left(22);
    [x0, x1, x2, x3]
}

fn key_schedule(key: &[u8]) -> [[u32; 4]; ROUNDS + 1] {
    // A short key gets a one bit above its top. The prekey starts at `w[8]` here.
    let mut w = padded_words(&[key, &[1]].concat(), 8);
    for i in 0..132 {
        w.push((w[i] ^ w[i + 3] ^ w[i + 5] ^ w[i + 7] ^ PHI ^ i as u32).rotate_left(11));
    }
    from_fn(|i| s(ROUNDS + 3 - i, from_fn(|j| w[8 + 4 * i + j])))
}

#[test]
fn the_types_agree_with_the_specification() {
    use super::{Bitsliced, Compact, Serpent, Table, spec::KEY_LENGTHS};

    let reference = crate::reference::Reference(|key: &[u8], block| encrypt(key, ROUNDS, block));
    assert_eq!(reference.answer(), 0x4c7d8a32_8072a22c_823e4a1f_3acda16d);
    reference.check(KEY_LENGTHS, Serpent::with_key);
    reference.check(KEY_LENGTHS, Table::with_key);
    reference.check(KEY_LENGTHS, Bitsliced::with_key);
    reference.check(KEY_LENGTHS, Compact::with_key);
}

#[test]
#[cfg(feature = "hazmat")]
fn every_round_count_follows_the_stated_convention() {
    for rounds in 1..=ROUNDS {
        let reference =
            crate::reference::Reference(|key: &[u8], block| encrypt(key, rounds, block));
        reference.check(super::spec::KEY_LENGTHS, |key| {
            super::hazmat::ReducedSerpent::with_key(key, rounds)
        });
    }
}
