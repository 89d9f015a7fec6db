//! Every unmasked Serpent type against the conformance suite and the `serpent` crate.

use aes_finalists::hazmat::ReducedSerpent;
use aes_finalists::serpent::{Bitsliced, Compact, Table};
use aes_finalists::{Error, Serpent};

use crate::conformance::all_types::agrees_with;
use crate::conformance::{Definition, conformance};
use crate::support::cipher::OnBytes;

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
