//! `modes::Cbc` against the `cbc` crate.

use aes_finalists::modes::Cbc;
use aes_finalists::rijndael::{self, wide};
use aes_finalists::{BlockCipher, Error, Rijndael};
use cbc::cipher::{Array, BlockModeEncrypt, InnerIvInit};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Spy, message};
use crate::support::seeded;

const KEY: [u8; 16] = *b"sixteen byte key";
const IV: [u8; 16] = *b"a sixteen byte v";

/// Takes a message through both directions in pieces of so many blocks. The default type runs fused
/// where there are AES instructions, and `Table` always in batches.
fn agrees(key: &[u8], pieces: &[usize]) {
    let (default, table) =
        (Rijndael::with_key(key).unwrap(), rijndael::Table::with_key(key).unwrap());
    let plain = message(16 * pieces.iter().sum::<usize>());
    let mut expected = plain.clone();
    cbc::Encryptor::inner_iv_init(&table, &IV.into())
        .encrypt_blocks(Array::slice_as_chunks_mut(&mut expected).0);

    for cipher in [&default as &dyn BlockCipher, &table] {
        let mut bytes = plain.clone();
        let steps = [Cbc::encrypt, Cbc::decrypt];
        for (step, outcome) in steps.into_iter().zip([&expected, &plain]) {
            let (mut cbc, mut rest) = (Cbc::new(cipher, &IV), &mut bytes[..]);
            for blocks in pieces {
                step(&mut cbc, rest.split_off_mut(..16 * blocks).unwrap()).unwrap();
            }
            assert!(bytes == *outcome, "pieces of {pieces:?} blocks");
        }
    }
}

#[test]
fn every_short_length_matches_and_hands_on_its_last_block() {
    for blocks in (0..70).chain([511, 512, 513, 1025]) {
        agrees(&KEY, &[blocks, 1]);
    }
}

#[test]
fn every_key_length_matches() {
    for key in [20, 24, 28, 32].map(message) {
        agrees(&key, &[1, 3, 7, 45]);
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_split_matches(pieces in vec(prop_oneof![0..20usize, 0..600usize], 0..6)) {
        agrees(&KEY, &pieces);
    }
}

#[test]
fn blocks_that_do_not_divide_the_buffer_match() {
    let (cipher, iv) = (wide::Rijndael::<20>::with_key(&KEY).unwrap(), [3; 20]);
    let (mut bytes, mut expected) = (message(20_000), message(20_000));
    cbc::Encryptor::inner_iv_init(&cipher, &iv.into())
        .encrypt_blocks(Array::slice_as_chunks_mut(&mut expected).0);
    Cbc::new(&cipher, &iv).encrypt(&mut bytes).unwrap();
    assert!(bytes == expected);
    Cbc::new(&cipher, &iv).decrypt(&mut bytes).unwrap();
    assert!(bytes == message(20_000));
}

#[test]
fn a_partial_block_changes_nothing() {
    let cipher = Rijndael::with_key(&KEY).unwrap();
    let (mut cbc, mut bytes) = (Cbc::new(&cipher, &IV), message(48));
    assert!(matches!(cbc.encrypt(&mut bytes[..1]), Err(Error::PartialBlock { given: 1, .. })));
    assert_eq!(
        cbc.decrypt(&mut bytes[..47]).unwrap_err().to_string(),
        "CBC takes a whole number of 16-byte blocks, but was given 47 bytes",
    );
    cbc.encrypt(&mut bytes).unwrap();
    Cbc::new(&cipher, &IV).decrypt(&mut bytes).unwrap();
    assert_eq!(bytes, message(48));
}

#[test]
fn a_packet_decrypts_in_one_batch() {
    let spy = Spy::default();
    let mut cbc = Cbc::new(&spy, &IV);
    cbc.decrypt(&mut [0; 1504]).unwrap();
    assert_eq!(spy.calls(), [94]);
    assert_eq!(format!("{cbc:?}"), "Cbc { .. }");
}
