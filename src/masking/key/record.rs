//! A key's stored form. The docs of `store` give the layout, which later releases must open.

use rand_core::CryptoRng;

use super::{MAX_LEN, MaskedKey, word};
use crate::Error;
use crate::low::compiler::opaque;
use crate::low::memory::scrubbed;
use crate::masking::Verdict;

const VERSION: u8 = 1;

/// Records are little-endian words.
type Word = [u8; 4];

/// The header and the serial number.
const PREFIX_WORDS: usize = 2;

impl<const SHARES: usize> MaskedKey<SHARES> {
    /// Writes the key to the start of `record` under new shares, and returns how many bytes it took.
    ///
    /// That is `8 + SHARES * (4 + len.next_multiple_of(4))`. With two shares, keys of 16, 32 and 64
    /// bytes take 48, 80 and 144; with three, 68, 116 and 212.
    ///
    /// Any driver may copy a record, in words, bytes or bits, without bringing two shares of a bit
    /// together. **It is not encrypted**: whoever reads it has the key. For memory that can be read,
    /// use [`wrap_key`](crate::modes::masked::wrap_key).
    ///
    /// ```
    /// use aes_finalists::masking::{MaskRng, MaskedKey};
    ///
    /// let rng = &mut MaskRng::from_os()?;
    /// let mut page = [0xff; 256];
    /// let len = MaskedKey::<2>::random(16, rng)?.store(&mut page, rng)?;
    /// assert_eq!(len, 48);
    /// assert_eq!(MaskedKey::<2>::load(&page)?.len(), 16);
    ///
    /// page[20] ^= 1;
    /// assert!(MaskedKey::<2>::load(&page).is_err());
    /// # Ok::<(), aes_finalists::Error>(())
    /// ```
    ///
    /// # Format
    ///
    /// Words are little-endian, on every processor.
    ///
    /// | Bytes | Content |
    /// |---|---|
    /// | 4 | The version, 1; the number of shares; the key's length; the complement of their XOR |
    /// | 4 | A random serial number, which ties the shares of one record together |
    /// | For each share | Its words, for a key that is padded with zeros, and then their check word |
    ///
    /// If there are two shares, each word of the second is rotated left by 9 bits. A check word is
    /// the CRC of the two words above, the share's index from 0 as a word, and the share's words as
    /// stored: with the polynomial x³² + x²⁴ + x¹⁰ + 1, from zero, and each word's top bit first.
    ///
    /// # Errors
    ///
    /// [`Error::ShortBuffer`] if the record does not fit. Nothing is written then.
    pub fn store(&self, record: &mut [u8], rng: &mut impl CryptoRng) -> Result<usize, Error> {
        let (given, needed) = (record.len(), Self::record_len(self.len));
        let words = record.get_mut(..needed).map(|bytes| bytes.as_chunks_mut().0);
        let Some((prefix, body)) = words.and_then(<[Word]>::split_first_chunk_mut) else {
            return Err(too_short(given, needed));
        };
        *prefix = [Self::header(self.len), rng.next_u32().to_le_bytes()];
        let count = self.len.div_ceil(4);
        scrubbed(|| {
            for (index, &stored) in self.words.iter().take(count).enumerate() {
                let shares = word::refresh(stored, rng);
                for (place, share) in body.iter_mut().skip(index).step_by(count + 1).zip(shares) {
                    *place = share.to_le_bytes();
                }
            }
            for (index, share) in body.chunks_mut(count + 1).enumerate() {
                if let [words @ .., check] = share {
                    *check = crc(prefix, index, words).to_le_bytes();
                }
            }
        });
        Ok(needed)
    }

    /// Reads a key that [`store`](Self::store) wrote. Bytes after the record are ignored, so a whole
    /// page of flash will do.
    ///
    /// Each share is checked on its own, so nothing is unmasked. Any one changed byte is found, and
    /// so are any three changed bits in the shares. A write that was cut short, and other random
    /// damage, passes once in 2³² times. Whoever can write the memory can store a key of their own.
    ///
    /// # Errors
    ///
    /// [`Error::BlankRecord`] for erased memory, [`Error::ShortBuffer`] if the record's end is
    /// missing, [`Error::DamagedRecord`] if it was changed, and [`Error::ForeignRecord`] if it has
    /// another number of shares or is from a later release.
    #[inline(always)]
    pub fn load(record: &[u8]) -> Result<Self, Error> {
        let mut key = Self::zeros(Self::read_header(record)?);
        key.read_shares(record).or(Error::DamagedRecord)?;
        Ok(key.hand_over())
    }

    #[inline(never)]
    fn read_shares(&mut self, record: &[u8]) -> Verdict {
        let mut verdict = Verdict::REFUSED;
        let Some((prefix, body)) = record.as_chunks().0.split_first_chunk() else { return verdict };
        let share_words = self.len.div_ceil(4) + 1;
        let shares = || (0..SHARES).zip(body.chunks(share_words));
        scrubbed(|| {
            for (index, share) in shares() {
                for (place, &word) in self.used_words().iter_mut().zip(share) {
                    place[index] = opaque(u32::from_le_bytes(word));
                }
            }
            self.truncate(self.len);
            verdict = Verdict::of_difference(|| {
                // Words that end in their own CRC leave no remainder. Nor do no words at all.
                let (mut remainders, mut missing) = (0, SHARES as u32);
                for (index, share) in shares() {
                    remainders |= crc(prefix, index, share);
                    missing = opaque(missing.wrapping_sub(1));
                }
                remainders | missing
            });
        });
        verdict
    }

    const fn record_len(len: usize) -> usize {
        4 * (PREFIX_WORDS + SHARES * (len.div_ceil(4) + 1))
    }

    fn header(len: usize) -> Word {
        const { assert!(SHARES <= u8::MAX as usize, "a record has at most 255 shares") };
        let [shares, len] = [SHARES as u8, len as u8];
        [VERSION, shares, len, !(VERSION ^ shares ^ len)]
    }

    /// The key's length, if the record has room for it. The header has a check of its own, because
    /// under a wrong length one CRC would run through two shares.
    #[inline(never)]
    fn read_header(record: &[u8]) -> Result<usize, Error> {
        match *record.first_chunk().ok_or(too_short(record.len(), Self::record_len(0)))? {
            [0, 0, 0, 0] | [0xff, 0xff, 0xff, 0xff] => Err(Error::BlankRecord),
            [version, shares, len, check] if check != !(version ^ shares ^ len) => {
                Err(Error::DamagedRecord)
            }
            [version, shares, ..] if version != VERSION || usize::from(shares) != SHARES => {
                Err(Error::ForeignRecord { version, shares, expected_shares: SHARES })
            }
            [_, _, len, _] if usize::from(len) > MAX_LEN => Err(Error::DamagedRecord),
            [_, _, len, _] => match Self::record_len(len.into()) {
                needed if needed > record.len() => Err(too_short(record.len(), needed)),
                _ => Ok(len.into()),
            },
        }
    }
}

fn too_short(given: usize, needed: usize) -> Error {
    Error::ShortBuffer { content: "the key's record", given, needed }
}

/// The check word of share `index`.
///
/// The polynomial is the square of CRC-16-CCITT's, so the even bits and the odd bits each get a CRC
/// of their own, and no bit moves by an odd distance. `FRAME` is odd: where one share's CRC holds
/// even bits of the masks, the other's holds odd ones. A common CRC-32 would line the shares up.
#[inline(never)]
fn crc(prefix: &[Word; PREFIX_WORDS], index: usize, words: &[Word]) -> u32 {
    let mut remainder = 0;
    for word in prefix.iter().chain(&[(index as u32).to_le_bytes()]).chain(words) {
        remainder = opaque(remainder ^ u32::from_le_bytes(*word));
        for _ in 0..4 {
            let top = opaque(remainder >> 24);
            remainder = opaque(remainder << 8 ^ top << 24 ^ top << 10 ^ top);
        }
    }
    remainder
}
