//! Every RC6 type against the conformance suite and the `rc6` crate.

mod suite;

use aes_finalists::hazmat::{Rc6Wr, ReducedRc6};
use aes_finalists::rc6::{Bitsliced, Masked, Table};
use aes_finalists::{BlockCipher, Error, Rc6};
use proptest::prelude::*;
use suite::checks::{check_vector, runner};
use suite::vectors::{self, Vector};
use suite::{Definition, Masks, conformance, masked_conformance};

const RC6: Definition<16> = Definition {
    name: "rc6",
    is_key_length: |len| len <= 255,
    reference: |key| Box::new(Table::with_key(key).unwrap()),
};

conformance!(table, RC6, Table, widest_batch = 1);
conformance!(default, RC6, Rc6, widest_batch = 64);
conformance!(bitsliced, RC6, Bitsliced, widest_batch = 512);
masked_conformance!(masked_2, RC6, Masked<2, Masks>, shares = 2);
masked_conformance!(masked_3, RC6, Masked<3, Masks>, shares = 3);
masked_conformance!(masked_4, RC6, Masked<4, Masks>, shares = 4);

#[test]
fn agrees_with_rustcrypto() {
    use cipher::BlockCipherEncrypt;

    runner(256)
        .run(&any::<([u8; 16], [u8; 16])>(), |(key, mut block)| {
            let mut expected = block.into();
            rc6::RC6_32_20_16::new(&key.into()).encrypt_block(&mut expected);
            Rc6::with_key(&key).unwrap().encrypt(&mut block);
            prop_assert_eq!(&block[..], &expected[..]);
            Ok(())
        })
        .unwrap();
}

/// Checks a vector of `rc6` or `rc6-W/R`. False if `Rc6Wr` has no such word size.
fn check_resized(vector: &Vector) -> bool {
    let size = vector.cipher.strip_prefix("rc6-").unwrap_or("32/20");
    let (bits, rounds) = size.split_once('/').unwrap();
    let (key, rounds) = (&vector.key, rounds.parse().unwrap());
    match bits {
        "8" => check_vector(&Rc6Wr::<4>::with_key(key, rounds).unwrap(), vector),
        "16" => check_vector(&Rc6Wr::<8>::with_key(key, rounds).unwrap(), vector),
        "32" => check_vector(&Rc6Wr::<16>::with_key(key, rounds).unwrap(), vector),
        "64" => check_vector(&Rc6Wr::<32>::with_key(key, rounds).unwrap(), vector),
        "128" => check_vector(&Rc6Wr::<64>::with_key(key, rounds).unwrap(), vector),
        _ => return false,
    }
    if bits == "32" && rounds <= 20 {
        check_vector(&ReducedRc6::with_key(key, rounds).unwrap(), vector);
    }
    true
}

#[test]
fn other_round_counts_give_known_answers() {
    let mut vectors = vectors::bundled();
    vectors.retain(|vector| vector.cipher.starts_with("rc6"));
    assert!(vectors.iter().any(|vector| vector.cipher == "rc6-32/1"));
    assert!(vectors.iter().all(check_resized));
}

#[test]
fn round_counts_out_of_range_are_errors() {
    for rounds in [0, 21, usize::MAX] {
        let error = ReducedRc6::with_key(b"key", rounds).unwrap_err();
        assert!(matches!(error, Error::Rounds { given, max: 20, .. } if given == rounds));
    }
    for rounds in [0, 256, usize::MAX] {
        let error = Rc6Wr::<4>::with_key(b"key", rounds).unwrap_err();
        assert!(matches!(error, Error::Rounds { given, max: 255, .. } if given == rounds));
    }
    assert!(matches!(Rc6Wr::<64>::with_key(&[0; 256], 20), Err(Error::KeyLength { .. })));
}

/// Also accounts for the whole folder: a line that is not RC6's belongs to another cipher's suite.
#[test]
#[ignore = "needs FINALISTS_VECTORS"]
fn published_vectors_of_other_sizes() {
    let mut checked = 0;
    for vector in vectors::published() {
        match (vector.cipher.as_str(), vector.plaintext.len()) {
            ("serpent" | "twofish" | "mars", 16) | ("rijndael", 16 | 20 | 24 | 28 | 32) => {}
            (name, _) if name.starts_with("rc6") && check_resized(vector) => checked += 1,
            (name, _) => {
                assert!(name.starts_with("rc6-"), "nothing tests {}", vector.origin);
                println!("skipped {}: no such word size as {name}", vector.origin);
            }
        }
    }
    assert!(checked > 0);
    println!("rc6-w/r: {checked} vectors");
}
