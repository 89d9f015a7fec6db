//! Every unmasked MARS type against the conformance suite, and the reduced cipher against its convention.

use aes_finalists::hazmat::{ReducedMars, mars_1998};
use aes_finalists::mars::{Bitsliced, Table};
use aes_finalists::{BlockCipher, Error, Mars};

use crate::conformance::{Definition, conformance};
use crate::support::cipher::OnBytes;
use crate::support::vectors::BUNDLED;

pub const MARS: Definition = Definition {
    name: "mars",
    block_len: 16,
    is_key_length: |len| (16..=56).contains(&len) && len % 4 == 0,
    reference: |key| Box::new(OnBytes(Table::with_key(key).unwrap())),
};

conformance! {
    table: MARS, Table, Table;
    default: MARS, Batched, Mars;
    bitsliced: MARS, Batched, Bitsliced;
}

#[test]
fn sixteen_core_rounds_give_known_answers() {
    let vectors = Vec::from_iter(BUNDLED.iter().filter(|vector| vector.cipher == "mars"));
    assert!(!vectors.is_empty());
    for vector in vectors {
        vector.check(&OnBytes(ReducedMars::with_key(&vector.key, 16).unwrap()));
    }
}

#[test]
fn each_round_count_is_another_invertible_cipher() {
    let plaintext = *b"sixteen bytes in";
    let mut seen = vec![plaintext];
    for rounds in 1..=16 {
        let cipher = ReducedMars::with_key(b"sixteen byte key", rounds).unwrap();
        let mut block = plaintext;
        cipher.encrypt(&mut block);
        assert!(!seen.contains(&block), "{rounds} rounds");
        seen.push(block);
        cipher.decrypt(&mut block);
        assert_eq!(block, plaintext, "{rounds} rounds");
    }
}

#[test]
fn bad_round_counts_and_keys_are_errors() {
    for rounds in [0, 17, usize::MAX] {
        let error = ReducedMars::with_key(&[0; 16], rounds).unwrap_err();
        assert!(matches!(error, Error::Rounds { given, max: 16, .. } if given == rounds));
    }
    assert!(matches!(ReducedMars::with_key(&[0; 60], 16), Err(Error::KeyLength { .. })));
}

#[test]
fn the_key_schedule_of_1998_gives_dcpcrypts_answers() {
    let vectors = Vec::from_iter(BUNDLED.iter().filter(|vector| vector.cipher == "mars-1998"));
    assert!(!vectors.is_empty());
    for vector in vectors {
        vector.check(&OnBytes(mars_1998(&vector.key).unwrap()));
    }
}

#[test]
fn the_key_schedule_of_1998_takes_4_to_39_words() {
    for len in 0..200 {
        match mars_1998(&vec![7; len]) {
            Ok(_) => assert!((16..=156).contains(&len) && len % 4 == 0, "{len} bytes"),
            Err(error) => {
                assert!(!(16..=156).contains(&len) || len % 4 != 0, "{len} bytes");
                assert!(matches!(error, Error::KeyLength { given, max: 156, .. } if given == len));
            }
        }
    }
}
