//! Making, joining and storing a `MaskedKey`.

mod compose;
mod record;

use aes_finalists::masking::MaskedKey;

use crate::support::rng::Masks;

pub fn mask<const SHARES: usize>(bytes: &[u8]) -> MaskedKey<SHARES> {
    MaskedKey::mask(bytes, &mut Masks::seeded(bytes.len() as u64)).unwrap()
}

fn record_of<const SHARES: usize>(key: &MaskedKey<SHARES>, masks: &mut Masks) -> Vec<u8> {
    let mut record = vec![0; 512];
    let len = key.store(&mut record, masks).unwrap();
    record.truncate(len);
    record
}

/// A key's bytes, from its record as the docs lay that out. The padding must be of zeros.
pub fn reveal<const SHARES: usize>(key: &MaskedKey<SHARES>) -> Vec<u8> {
    let (record, count) = (record_of(key, &mut Masks::seeded(0)), key.len().div_ceil(4));
    let words = record[8..].as_chunks().0;
    let share = |share: usize, index: usize| {
        let stored = u32::from_le_bytes(words[share * (count + 1) + index]);
        stored.rotate_right(if SHARES == 2 && share == 1 { 9 } else { 0 })
    };
    let word = |index| (0..SHARES).fold(0, |sum, it| sum ^ share(it, index)).to_le_bytes();
    let mut bytes = Vec::from_iter((0..count).flat_map(word));
    assert!(bytes.drain(key.len()..).all(|byte| byte == 0));
    bytes
}
