//! Checking a key's length and reading its words.

use crate::Error;

/// The key lengths, in bytes, that a cipher defines: `min`, `min + step`, and so on to `max`.
#[derive(Clone, Copy)]
pub(crate) struct KeyLengths {
    pub cipher: &'static str,
    pub min: usize,
    pub max: usize,
    pub step: usize,
}

impl KeyLengths {
    #[inline]
    pub fn check(self, key: &[u8]) -> Result<(), Error> {
        self.check_len(key.len())
    }

    #[inline]
    pub fn check_len(self, given: usize) -> Result<(), Error> {
        let Self { cipher, min, max, step } = self;
        if (min..=max).contains(&given) && (given - min).is_multiple_of(step) {
            Ok(())
        } else {
            Err(Error::KeyLength { cipher, given, min, max, step })
        }
    }

    /// Checks the round count of a reduced cipher.
    #[cfg(feature = "hazmat")]
    pub fn check_rounds(self, rounds: usize, max: usize) -> Result<(), Error> {
        match (1..=max).contains(&rounds) {
            true => Ok(()),
            false => Err(Error::Rounds { cipher: self.cipher, given: rounds, max }),
        }
    }

    #[inline]
    pub fn check_shares(self, shares: &[&[u8]]) -> Result<(), Error> {
        let first = shares.first().copied().unwrap_or_default();
        match shares.iter().position(|share| share.len() != first.len()) {
            Some(index) => Err(Error::UnequalKeyShares {
                index,
                given: shares[index].len(),
                expected: first.len(),
            }),
            None => self.check(first),
        }
    }
}

/// Little-endian word `index` of a key that is padded with zeros.
#[inline(always)]
pub(crate) fn word(key: &[u8], index: usize) -> u32 {
    let rest = key.get(4 * index..).unwrap_or_default();
    match rest.first_chunk() {
        Some(bytes) => u32::from_le_bytes(*bytes),
        None => {
            let byte = |i| u32::from(rest.get(i).copied().unwrap_or(0));
            byte(0) | byte(1) << 8 | byte(2) << 16
        }
    }
}
