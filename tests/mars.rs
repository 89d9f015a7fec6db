//! Every MARS type against the conformance suite, and the reduced cipher against its convention.

mod suite;

use aes_finalists::hazmat::ReducedMars;
use aes_finalists::mars::{Bitsliced, Masked, MaskedTable, Table};
use aes_finalists::{BlockCipher, Error, Mars};
use suite::checks::check_vector;
use suite::{Definition, Masks, conformance, masked_conformance, vectors};

const MARS: Definition<16> = Definition {
    name: "mars",
    is_key_length: |len| (16..=56).contains(&len) && len % 4 == 0,
    reference: |key| Box::new(Table::with_key(key).unwrap()),
};

conformance!(table, MARS, Table, widest_batch = 1);
conformance!(default, MARS, Mars, widest_batch = 64);
conformance!(bitsliced, MARS, Bitsliced, widest_batch = 512);
masked_conformance!(masked_2, MARS, Masked<2, Masks>, shares = 2);
masked_conformance!(masked_3, MARS, Masked<3, Masks>, shares = 3);
masked_conformance!(masked_4, MARS, Masked<4, Masks>, shares = 4);
masked_conformance!(masked_table, MARS, MaskedTable<Masks>, shares = 2);

#[test]
fn sixteen_core_rounds_give_known_answers() {
    let mut vectors = vectors::bundled();
    vectors.retain(|vector| vector.cipher == "mars");
    assert!(!vectors.is_empty());
    for vector in &vectors {
        check_vector(&ReducedMars::with_key(&vector.key, 16).unwrap(), vector);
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
