use aes_finalists::Error;
use aes_finalists::masking::MaskedKey;

use super::{mask, record_of, reveal};
use crate::support::rng::{self, Masks};

/// The key in each of the stored records. It ends inside a word.
const KEY: &[u8] = b"a key of 19 bytes..";

/// The check word, by long division as the docs define it.
fn check_word(prefix: &[u8], index: u32, share: &[u8]) -> [u8; 4] {
    const POLYNOMIAL: u32 = 1 << 24 | 1 << 10 | 1;
    let mut remainder = 0;
    for &word in [prefix, &index.to_le_bytes(), share].concat().as_chunks().0 {
        remainder ^= u32::from_le_bytes(word);
        for _ in 0..32 {
            remainder = remainder << 1 ^ if remainder >> 31 == 1 { POLYNOMIAL } else { 0 };
        }
    }
    remainder.to_le_bytes()
}

/// Gives an edited record the checks that `store` would.
fn with_checks(mut record: Vec<u8>) -> Vec<u8> {
    record[3] = !(record[0] ^ record[1] ^ record[2]);
    let (prefix, body) = record.split_at_mut(8);
    for (index, share) in (0..).zip(body.chunks_mut(body.len() / usize::from(prefix[1]))) {
        let (words, check) = share.split_last_chunk_mut().unwrap();
        *check = check_word(prefix, index, words);
    }
    record
}

fn record<const SHARES: usize>(seed: u64) -> Vec<u8> {
    record_of(&mask::<SHARES>(KEY), &mut Masks::seeded(seed))
}

fn load<const SHARES: usize>(record: &[u8]) -> Result<Vec<u8>, Error> {
    MaskedKey::<SHARES>::load(record).map(|key| reveal(&key))
}

/// Devices hold records like these. Never write the files again: add others beside them.
#[test]
fn records_of_version_1_still_open() {
    assert_eq!(load::<2>(include_bytes!("version_1/2-shares.bin")).unwrap(), KEY);
    assert_eq!(load::<3>(include_bytes!("version_1/3-shares.bin")).unwrap(), KEY);
    assert_eq!(load::<4>(include_bytes!("version_1/4-shares.bin")).unwrap(), KEY);
}

#[test]
fn a_record_is_as_the_docs_say_and_opens_anywhere_in_a_page() {
    fn check<const SHARES: usize>(key: &[u8]) {
        let record = record_of(&mask::<SHARES>(key), &mut Masks::seeded(1));
        assert_eq!(record.len(), 8 + SHARES * (4 + key.len().next_multiple_of(4)));
        assert_eq!(record[..3], [1, SHARES as u8, key.len() as u8]);
        assert_eq!(record, with_checks(record.clone()));
        assert_eq!(load::<SHARES>(&record).unwrap(), key);
        assert_eq!(load::<SHARES>(&[&[0], &record[..], &[0xff; 99]].concat()[1..]).unwrap(), key);
    }
    for key in (0..=64).map(|len| rng::bytes(len, &mut rng::seeded(1))) {
        check::<2>(&key);
        check::<3>(&key);
    }
}

#[test]
fn every_word_but_the_header_is_new_each_time() {
    let (key, masks) = (mask::<2>(KEY), &mut Masks::seeded(1));
    let [first, second] = [(); 2].map(|()| record_of(&key, masks));
    assert!(first.chunks(4).zip(second.chunks(4)).skip(1).all(|(old, new)| old != new));
}

#[test]
fn any_changed_byte_is_found() {
    fn check<const SHARES: usize>() {
        let mut record = record::<SHARES>(1);
        for (at, change) in (0..record.len()).flat_map(|at| (1..=255).map(move |it| (at, it))) {
            record[at] ^= change;
            assert_eq!(MaskedKey::<SHARES>::load(&record).unwrap_err(), Error::DamagedRecord);
            record[at] ^= change;
        }
    }
    check::<2>();
    check::<3>();
}

/// Power may fail at any byte, over erased memory or over the record of the same key.
#[test]
fn a_write_that_was_cut_short_is_found() {
    let new = record::<2>(1);
    for old in [record::<2>(2), vec![0xff; new.len()], vec![0; new.len()]] {
        for at in 1..new.len() {
            for torn in [[&new[..at], &old[at..]].concat(), [&old[..at], &new[at..]].concat()] {
                assert_eq!(load::<2>(&torn).is_ok(), torn == new || torn == record::<2>(2), "{at}");
            }
        }
    }
}

#[test]
fn shares_that_change_places_are_found() {
    let mut record = record::<2>(1);
    record[8..].rotate_left(24);
    assert_eq!(load::<2>(&record), Err(Error::DamagedRecord));
}

#[test]
fn a_record_with_right_checks_gives_no_more_than_its_length() {
    let mut record = record_of(&mask::<2>(&[7; 64]), &mut Masks::seeded(1));
    record[2] = 61;
    assert_eq!(load::<2>(&with_checks(record.clone())).unwrap(), [7; 61]);
    record[2] = 65;
    assert_eq!(load::<2>(&with_checks(record)), Err(Error::DamagedRecord));
}

#[test]
fn each_refusal_names_its_cause() {
    let mut record = record::<2>(1);
    for len in 0..record.len() {
        assert!(matches!(load::<2>(&record[..len]), Err(Error::ShortBuffer { .. })));
    }
    assert_eq!(
        load::<2>(&record[..55]).unwrap_err().to_string(),
        "the key's record takes at least 56 bytes, but the buffer has 55"
    );
    for erased in [[0; 64], [0xff; 64]] {
        assert_eq!(load::<2>(&erased), Err(Error::BlankRecord));
    }
    assert_eq!(
        load::<3>(&record).unwrap_err().to_string(),
        "the key's record has version 1 and 2 shares, but version 1 and 3 shares were expected"
    );
    record[0] = 2;
    assert!(matches!(
        load::<2>(&with_checks(record)),
        Err(Error::ForeignRecord { version: 2, .. })
    ));
}

#[test]
fn storing_writes_the_record_or_nothing() {
    let (key, mut page) = (mask::<2>(KEY), [0xaa; 64]);
    for len in 0..56 {
        let refusal = key.store(&mut page[..len], &mut Masks::seeded(1));
        assert!(matches!(refusal, Err(Error::ShortBuffer { needed: 56, .. })));
        assert_eq!(page, [0xaa; 64]);
    }
    assert_eq!(key.store(&mut page, &mut Masks::seeded(1)), Ok(56));
    assert_eq!(page[56..], [0xaa; 8]);
}
