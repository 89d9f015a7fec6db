//! Every unmasked RC6 type against the conformance suite and the `rc6` crate.

use aes_finalists::hazmat::{Rc6Wr, ReducedRc6, rc6_from_round_keys};
use aes_finalists::rc6::{Bitsliced, Table};
use aes_finalists::{Error, Rc6};
use cfb8::cipher::InnerIvInit;

use crate::conformance::all_types::agrees_with;
use crate::conformance::{Definition, conformance};
use crate::support::cipher::OnBytes;
use crate::support::vectors::{BUNDLED, PUBLISHED, Vector};

pub const RC6: Definition = Definition {
    name: "rc6",
    block_len: 16,
    is_key_length: |len| (1..=255).contains(&len),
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

#[test]
fn one_zero_byte_stands_for_the_empty_key() {
    assert!(matches!(Rc6::with_key(b""), Err(Error::KeyLength { given: 0, min: 1, .. })));
    let vector = BUNDLED.iter().find(|vector| vector.cipher == "rc6" && vector.key.is_empty());
    vector.unwrap().check(&OnBytes(Rc6::with_key(&[0]).unwrap()));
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

/// The round keys are LibTomCrypt 1.18.2's, and the message is Bouncy Castle 1.72's, in 8-bit CFB.
#[test]
fn round_keys_alone_open_a_message() {
    let stored = hex::decode(
        "8b145ecc03ff7ab450d153eb28fa1c2d9b8c8afb41b5f8b8e769eb4198542e9737508cb84a2922218026343c\
         4adf11f06d7931f8806ce35d2a98ce5af7068c5b293a78d7473947bb80afa7dfb5e8d2b03b24f53652210668\
         4aff1488a9f90336ba165910773604cb40bada6b79474e93bcd81b6be9af1cd2f09df8c37f99da142a1bd7ca\
         c07c4b2a5aaebcbe804c8fa43bd339a2f9e8b96b03fa62ec25bc058a4857437fc15e14b46c6b167c76802106",
    )
    .unwrap();
    let mut message = hex::decode(
        "8f8c17f5b25c48047dd895db9cfc66f67fa72a3412b71a749f206ba59b12f52fc556e159f2e29846a0b0860d\
         5e5a36d7e63850ff6cbd348232a09353038ed696d5b1fbd9ecc887879f",
    )
    .unwrap();
    let words = std::array::from_fn(|i| u32::from_le_bytes(stored.as_chunks().0[i]));
    cfb8::Decryptor::inner_iv_init(rc6_from_round_keys(&words), &[0; 16].into())
        .decrypt(&mut message);
    assert_eq!(
        message,
        b"Nine herons stood in the shallows while the ferry waited for fog to lift."
    );
}
