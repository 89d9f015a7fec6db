//! Every unmasked RC6 type against the conformance suite and the `rc6` crate.

use aes_finalists::hazmat::{Rc6Wr, ReducedRc6};
use aes_finalists::rc6::{Bitsliced, Table};
use aes_finalists::{Error, Rc6};

use crate::conformance::all_types::agrees_with;
use crate::conformance::{Definition, conformance};
use crate::support::cipher::OnBytes;
use crate::support::vectors::{BUNDLED, PUBLISHED, Vector};

pub const RC6: Definition = Definition {
    name: "rc6",
    block_len: 16,
    is_key_length: |len| len <= 255,
    reference: |key| Box::new(OnBytes(Table::with_key(key).unwrap())),
};

conformance! {
    table: RC6, Table, Table;
    default: RC6, Batched, Rc6;
    bitsliced: RC6, Batched, Bitsliced;
}

#[test]
fn agrees_with_rustcrypto() {
    agrees_with::<rc6::RC6_32_20_16>(RC6, [16]);
}

/// Checks a vector of `rc6` or `rc6-W/R`. False if `Rc6Wr` has no such word size.
fn check_resized(vector: &Vector) -> bool {
    let size = vector.cipher.strip_prefix("rc6-").unwrap_or("32/20");
    let (bits, rounds) = size.split_once('/').unwrap();
    let (key, rounds) = (&vector.key, rounds.parse().unwrap());
    match bits {
        "8" => vector.check(&OnBytes(Rc6Wr::<4>::with_key(key, rounds).unwrap())),
        "16" => vector.check(&OnBytes(Rc6Wr::<8>::with_key(key, rounds).unwrap())),
        "32" => vector.check(&OnBytes(Rc6Wr::<16>::with_key(key, rounds).unwrap())),
        "64" => vector.check(&OnBytes(Rc6Wr::<32>::with_key(key, rounds).unwrap())),
        "128" => vector.check(&OnBytes(Rc6Wr::<64>::with_key(key, rounds).unwrap())),
        _ => return false,
    }
    if bits == "32" && rounds <= 20 {
        vector.check(&OnBytes(ReducedRc6::with_key(key, rounds).unwrap()));
    }
    true
}

#[test]
fn other_round_counts_give_known_answers() {
    let vectors = Vec::from_iter(BUNDLED.iter().filter(|vector| vector.cipher.starts_with("rc6")));
    assert!(vectors.iter().any(|vector| vector.cipher == "rc6-32/1"));
    assert!(vectors.into_iter().all(check_resized));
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
    for vector in PUBLISHED.iter() {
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
