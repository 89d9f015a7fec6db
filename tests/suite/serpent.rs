//! Every unmasked Serpent type against the conformance suite, the `serpent` crate and the specification.

use aes_finalists::hazmat::ReducedSerpent;
use aes_finalists::serpent::{Bitsliced, Compact, Table};
use aes_finalists::{BlockCipher, Error, Serpent};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::conformance::all_types::agrees_with;
use crate::conformance::{Definition, conformance};
use crate::support::cipher::OnBytes;
use crate::support::runner;

pub const SERPENT: Definition = Definition {
    name: "serpent",
    block_len: 16,
    is_key_length: |len| (1..=32).contains(&len),
    reference: |key| Box::new(OnBytes(Table::with_key(key).unwrap())),
};

conformance! {
    table: SERPENT, Table, Table;
    default: SERPENT, Batched, Serpent;
    bitsliced: SERPENT, Batched, Bitsliced;
    compact: SERPENT, Compact, Compact;
}

#[test]
fn agrees_with_rustcrypto() {
    agrees_with::<serpent::Serpent>(SERPENT, 16..=32);
}

/// Serpent as the specification gives it, with S-box tables, cut to `rounds` rounds.
fn by_the_specification(key: &[u8], rounds: usize, block: [u8; 16]) -> [u8; 16] {
    const TABLES: [u64; 8] = [
        0x38f1_a65b_ed42_709c,
        0xfc27_905a_1be8_6d34,
        0x8679_3caf_d1e4_0b52,
        0x0fb8_c963_d124_a75e,
        0x1f83_c0b6_254a_9e7d,
        0xf52b_4a9c_03e8_d671,
        0x72c5_846b_e91f_d3a0,
        0x1df0_e82b_74ca_9356,
    ];
    let substitute = |index: usize, x: &[u32]| {
        let mut y = [0; 4];
        for column in 0..32 {
            let input: u32 = (0..4).map(|i| (x[i] >> column & 1) << i).sum();
            let output = (TABLES[index % 8] >> (60 - 4 * input)) as u32;
            y = [0, 1, 2, 3].map(|i| y[i] | (output >> i & 1) << column);
        }
        y
    };
    let words = |bytes: &[u8]| -> Vec<u32> {
        bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    };

    let mut w = words(&[key, &[1], &[0; 32]].concat()[..32]);
    for i in 0..132 {
        w.push((w[i] ^ w[i + 3] ^ w[i + 5] ^ w[i + 7] ^ 0x9e37_79b9 ^ i as u32).rotate_left(11));
    }
    let mix_key = |n: usize, x: &[u32]| {
        let key = substitute(35 - n, &w[8 + 4 * n..]);
        [0, 1, 2, 3].map(|i| x[i] ^ key[i])
    };

    let mut x = mix_key(0, &words(&block));
    for n in 1..=rounds {
        x = substitute(n - 1, &x);
        if n < rounds {
            x[0] = x[0].rotate_left(13);
            x[2] = x[2].rotate_left(3);
            x[1] = (x[1] ^ x[0] ^ x[2]).rotate_left(1);
            x[3] = (x[3] ^ x[2] ^ x[0] << 3).rotate_left(7);
            x[0] = (x[0] ^ x[1] ^ x[3]).rotate_left(5);
            x[2] = (x[2] ^ x[3] ^ x[1] << 7).rotate_left(22);
        }
        x = mix_key(n, &x);
    }
    x.map(u32::to_le_bytes).as_flattened().try_into().unwrap()
}

#[test]
fn every_round_count_follows_the_stated_convention() {
    runner(16)
        .run(&(vec(any::<u8>(), 1..=32), any::<[u8; 16]>()), |(key, plaintext)| {
            for rounds in 1..=32 {
                let cipher = ReducedSerpent::with_key(&key, rounds).unwrap();
                let mut block = plaintext;
                cipher.encrypt(&mut block);
                prop_assert_eq!(block, by_the_specification(&key, rounds, plaintext));
                cipher.decrypt(&mut block);
                prop_assert_eq!(block, plaintext);
            }
            let mut block = by_the_specification(&key, 32, plaintext);
            Serpent::with_key(&key).unwrap().decrypt(&mut block);
            prop_assert_eq!(block, plaintext);
            Ok(())
        })
        .unwrap();
}

#[test]
fn reduced_refuses_bad_round_counts_and_keys() {
    for rounds in [0, 33, usize::MAX] {
        let error = ReducedSerpent::with_key(b"key", rounds).unwrap_err();
        assert!(matches!(error, Error::Rounds { given, max: 32, .. } if given == rounds));
    }
    for key in [&[][..], &[0; 33]] {
        assert!(matches!(ReducedSerpent::with_key(key, 9), Err(Error::KeyLength { .. })));
    }
}

#[test]
fn compact_fits_in_80_bytes() {
    assert!(size_of::<Compact>() <= 80);
}
