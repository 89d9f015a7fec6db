//! Every unmasked Twofish type against the conformance suite and the `twofish` crate.

use aes_finalists::hazmat::ReducedTwofish;
use aes_finalists::twofish::{Bitsliced, Compact, Table};
use aes_finalists::{BlockCipher, Error, Twofish};
use proptest::prelude::*;

use crate::conformance::all_types::agrees_with;
use crate::conformance::{Definition, conformance};
use crate::support::cipher::OnBytes;
use crate::support::runner;

pub const TWOFISH: Definition = Definition {
    name: "twofish",
    block_len: 16,
    is_key_length: |len| (1..=32).contains(&len),
    reference: |key| Box::new(OnBytes(Table::with_key(key).unwrap())),
};

conformance! {
    table: TWOFISH, Table, Table;
    default: TWOFISH, Batched, Twofish;
    bitsliced: TWOFISH, Batched, Bitsliced;
    compact: TWOFISH, Compact, Compact;
}

#[test]
fn agrees_with_rustcrypto() {
    agrees_with::<twofish::Twofish>(TWOFISH, [16, 24, 32]);
}

#[test]
fn compact_fits_80_bytes() {
    assert!(size_of::<Compact>() <= 80);
}

#[test]
fn reduced_rounds_invert_and_end_in_the_full_cipher() {
    runner(32)
        .run(&(prop::collection::vec(any::<u8>(), 1..=32), any::<[u8; 16]>()), |(key, block)| {
            let mut outputs = Vec::new();
            for rounds in 1..=16 {
                let cipher = ReducedTwofish::with_key(&key, rounds).unwrap();
                let (mut one, mut batch) = (block, [block; 7]);
                cipher.encrypt(&mut one);
                cipher.encrypt_batch(&mut batch);
                prop_assert_eq!(batch, [one; 7]);
                prop_assert!(!outputs.contains(&one));
                outputs.push(one);
                cipher.decrypt(&mut one);
                cipher.decrypt_batch(&mut batch);
                prop_assert_eq!((one, batch), (block, [block; 7]));
            }
            let mut full = block;
            Twofish::with_key(&key).unwrap().encrypt(&mut full);
            prop_assert_eq!(outputs[15], full);
            Ok(())
        })
        .unwrap();
}

/// The half that a round leaves alone is the half that the round before it changed.
#[test]
fn reduced_rounds_are_prefixes_with_the_last_swap_undone() {
    let difference = |rounds| {
        let mut blocks = [[0; 16], [1; 16]];
        ReducedTwofish::with_key(b"key", rounds).unwrap().encrypt_batch(&mut blocks);
        // The output whitening cancels out.
        (u128::from_le_bytes(blocks[0]) ^ u128::from_le_bytes(blocks[1])).to_le_bytes()
    };
    assert_eq!(difference(1)[..8], [1; 8]);
    for rounds in 1..16 {
        assert_eq!(difference(rounds + 1)[..8], difference(rounds)[8..]);
    }
}

#[test]
fn bad_round_counts_and_keys_are_errors() {
    for rounds in [0, 17, usize::MAX] {
        let error = ReducedTwofish::with_key(b"key", rounds).unwrap_err();
        assert!(matches!(error, Error::Rounds { given, max: 16, .. } if given == rounds));
    }
    assert!(matches!(ReducedTwofish::with_key(&[0; 33], 8), Err(Error::KeyLength { .. })));
}
