//! Keys as the firmware takes and gives them.

use std::array;

use aes_finalists::masking::MaskedKey;
use aes_finalists::rand_core::{Infallible, TryCryptoRng, TryRng, utils};
use anyhow::Result;

use super::{DRAWN_LEN, RECORD_LEN};
use crate::leakage::experiment::inputs::{Inputs, Sharing};

/// The masks of a trace, which are zeros in a control.
struct Masks<'a>(&'a mut Inputs);

impl TryRng for Masks<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.share_word(0, Sharing::Boolean, 2)[1])
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl TryCryptoRng for Masks<'_> {}

/// A record with two or three shares.
pub fn write(key: &[u8], shares: usize, inputs: &mut Inputs) -> Vec<u8> {
    let (mut record, masks) = (vec![0; RECORD_LEN], &mut Masks(inputs));
    let stored = match shares {
        2 => MaskedKey::<2>::mask(key, masks).and_then(|key| key.store(&mut record, masks)),
        _ => MaskedKey::<3>::mask(key, masks).and_then(|key| key.store(&mut record, masks)),
    };
    stored.expect("any key fits");
    record
}

/// Checks a record, and unmasks its key.
pub fn read(record: &[u8], shares: usize) -> Result<Vec<u8>> {
    let len = match shares {
        2 => MaskedKey::<2>::load(record)?.len(),
        _ => MaskedKey::<3>::load(record)?.len(),
    };
    let (words, count) = (&record.as_chunks().0[2..], len.div_ceil(4));
    let word = |index| join(words.iter().skip(index).step_by(count + 1), shares);
    Ok((0..count).flat_map(word).take(len).collect())
}

/// The words from which `MaskedKey::random` makes `key`: the stored shares of each word in turn.
pub fn as_drawn(key: &[u8; DRAWN_LEN], shares: usize, inputs: &mut Inputs) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &word in key.as_chunks().0 {
        let plain = inputs.share_word(u32::from_le_bytes(word), Sharing::Boolean, shares);
        let stored = (0..).zip(plain).map(|(share, it)| it.rotate_left(frame(share, shares)));
        bytes.extend(stored.flat_map(u32::to_le_bytes));
    }
    bytes
}

pub fn from_drawn(bytes: &[u8], shares: usize) -> [u8; DRAWN_LEN] {
    array::from_fn(|at| join(bytes.as_chunks().0.iter().skip(at / 4 * shares), shares)[at % 4])
}

fn join<'a>(stored: impl Iterator<Item = &'a [u8; 4]>, shares: usize) -> [u8; 4] {
    let plain = |(share, &word)| u32::from_le_bytes(word).rotate_right(frame(share, shares));
    Sharing::Boolean.join((0..shares).zip(stored).map(plain)).to_le_bytes()
}

/// How far a share is rotated left as it is stored.
fn frame(share: usize, shares: usize) -> u32 {
    if (share, shares) == (1, 2) { 9 } else { 0 }
}
