//! `modes::Xts` against the `xts-mode` crate.

mod key;

use aes_finalists::modes::Xts;
use aes_finalists::{Error, Rijndael, rijndael};
use proptest::prelude::*;
use xts_mode::{Xts128, get_tweak_default};

use super::{Spy, message};
use crate::support::seeded;

const KEYS: [[u8; 16]; 2] = [*b"the key for data", *b"a key for tweaks"];
const MAX_SECTOR_LEN: usize = 16 << 20;

fn ours() -> Xts<Rijndael> {
    let [data, tweak] = KEYS.map(|key| Rijndael::with_key(&key).unwrap());
    Xts::new(data, tweak)
}

fn reference(first: u128, sector_len: usize, bytes: &[u8]) -> Vec<u8> {
    let [data, tweak] = KEYS.map(|key| <aes::Aes128 as aes::cipher::KeyInit>::new(&key.into()));
    let xts = Xts128::new(data, tweak);
    let mut bytes = bytes.to_vec();
    for (i, sector) in bytes.chunks_mut(sector_len).enumerate() {
        xts.encrypt_sector(sector, get_tweak_default(first.wrapping_add(i as u128)));
    }
    bytes
}

fn check_sectors(first: u128, sector_len: usize, count: usize) {
    let (xts, plain) = (ours(), message(sector_len * count));
    let mut bytes = plain.clone();
    xts.encrypt_sectors(first, sector_len, &mut bytes).unwrap();
    assert!(bytes == reference(first, sector_len, &plain), "encrypting {count} x {sector_len}");
    xts.decrypt_sectors(first, sector_len, &mut bytes).unwrap();
    assert!(bytes == plain, "decrypting {count} x {sector_len}");
}

#[test]
fn every_short_sector_length_matches() {
    let xts = ours();
    for len in (16..600).chain(8170..8230) {
        let plain = message(len);
        let mut bytes = plain.clone();
        xts.encrypt(len as u128, &mut bytes).unwrap();
        assert_eq!(bytes, reference(len as u128, len, &plain), "encrypting {len} bytes");
        xts.decrypt(len as u128, &mut bytes).unwrap();
        assert_eq!(bytes, plain, "decrypting {len} bytes");
    }
}

/// The default type runs fused where there are AES instructions, and `Table` always in batches.
#[test]
fn batches_match_across_their_ends_and_with_stealing() {
    let [data, tweak] = KEYS.map(|key| rijndael::Table::with_key(&key).unwrap());
    let xts = Xts::new(data, tweak);
    for len in [16, 17, 33, 512, 1921, 1937, 8192, 8193, 8208, 8209, 16_400, 16_401] {
        let mut bytes = message(3 * len);
        xts.encrypt_sectors(5, len, &mut bytes).unwrap();
        assert!(bytes == reference(5, len, &message(3 * len)), "encrypting {len} bytes");
        xts.decrypt_sectors(5, len, &mut bytes).unwrap();
        assert!(bytes == message(3 * len), "decrypting {len} bytes");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn many_sectors_match(
        first in any::<u128>(),
        sector_len in prop_oneof![16..600usize, (1..1100usize).prop_map(|blocks| 16 * blocks)],
        count in 0..40usize,
    ) {
        check_sectors(first, sector_len, count);
    }
}

#[test]
fn long_runs_match_and_sector_numbers_wrap() {
    for sector_len in [16, 17, 512] {
        check_sectors(u128::MAX - 600, sector_len, 1100);
    }
}

#[test]
fn the_longest_sector_matches() {
    check_sectors(1, MAX_SECTOR_LEN, 1);
}

#[test]
fn illegal_sector_lengths_change_nothing() {
    let xts = ours();
    for len in [0, 1, 15, MAX_SECTOR_LEN + 1] {
        let mut bytes = vec![0x5a; len];
        let results = [
            xts.encrypt(0, &mut bytes),
            xts.decrypt(0, &mut bytes),
            xts.encrypt_sectors(0, len, &mut bytes),
            xts.decrypt_sectors(0, len, &mut bytes),
        ];
        for result in results {
            assert_eq!(
                result.unwrap_err().to_string(),
                format!("XTS takes sectors of 16 to 16777216 bytes, but was given {len} bytes"),
            );
        }
        assert!(bytes.iter().all(|&byte| byte == 0x5a));
    }
}

#[test]
fn a_partial_sector_changes_nothing() {
    let mut bytes = message(1100);
    for result in
        [ours().encrypt_sectors(0, 512, &mut bytes), ours().decrypt_sectors(0, 512, &mut bytes)]
    {
        assert!(matches!(result, Err(Error::PartialSector { given: 1100, sector_len: 512, .. })));
    }
    assert_eq!(bytes, message(1100));
}

#[test]
fn short_sectors_share_batches_in_both_directions() {
    let (data, tweak) = (Spy::default(), Spy::default());
    let xts = Xts::new(&data, &tweak);
    let mut bytes = [0; 32 * 512];
    xts.encrypt_sectors(0, 512, &mut bytes).unwrap();
    assert_eq!((data.calls(), tweak.calls()), (vec![512, 512], vec![32]));
    xts.decrypt_sectors(0, 512, &mut bytes).unwrap();
    assert_eq!((data.calls(), tweak.calls()), (vec![512, 512], vec![32]));
}
