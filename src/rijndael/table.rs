//! The classic form: SubBytes and MixColumns merged into four tables of words.

use core::any::Any;
use core::fmt;

use super::columns::{mix_column, sbox};
use super::key_schedule::{Schedule, expand};
use super::{FORWARD, INVERSE, KEY_LENGTHS, round_count, row_shift};
use crate::engine::{Block, Secret, generate, opaque};
use crate::{BlockCipher, Error};

/// Rijndael with the look-up tables of its submission. **Its addresses depend on the key and the
/// data, so it leaks both through caches.** It is the baseline for the cost of protection.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let cipher = wide::Table::<24>::with_key(&[7; 20])?;
/// let mut block = [1; 24];
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(block, [1; 24]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Table<const BLOCK: usize>(Secret<Schedule<BLOCK>>);

impl<const BLOCK: usize> Table<BLOCK> {
    /// Expands a key.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the key has 16, 20, 24, 28 or 32 bytes.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        Ok(Self::with_rounds(key, round_count::<BLOCK>(key.len())))
    }

    /// Takes a legal key, and from one round to the full count.
    #[inline(always)]
    pub(super) fn with_rounds(key: &[u8], rounds: usize) -> Self {
        Self(Secret::build(Schedule::blank(rounds), |schedule| {
            let [forward, inverse] = &mut schedule.keys;
            let bytes = forward[..=rounds].as_flattened_mut();
            bytes[..key.len()].copy_from_slice(key);
            expand_columns(bytes.as_chunks_mut().0, key.len() / 4);
            for (to, from) in inverse.iter_mut().zip(forward[..=rounds].iter().rev()) {
                *to = *from;
            }
            unmix_columns(inverse[1..rounds].as_flattened_mut().as_chunks_mut().0);
        }))
    }

    #[inline(always)]
    fn crypt<const DECRYPT: bool>(&self, block: &mut [u8; BLOCK]) {
        let narrow = <dyn Any>::downcast_ref::<Schedule<16>>(&*self.0);
        match (narrow, block.first_chunk_mut()) {
            (Some(schedule), Some(block)) if DECRYPT => decrypt_narrow(schedule, block),
            (Some(schedule), Some(block)) => encrypt_narrow(schedule, block),
            _ => rounds::<BLOCK, DECRYPT>(&self.0, block),
        }
    }
}

impl<const BLOCK: usize> BlockCipher<BLOCK> for Table<BLOCK> {
    #[inline]
    fn encrypt(&self, block: &mut [u8; BLOCK]) {
        self.crypt::<FORWARD>(block);
    }

    #[inline]
    fn decrypt(&self, block: &mut [u8; BLOCK]) {
        self.crypt::<INVERSE>(block);
    }
}

impl<const BLOCK: usize> fmt::Debug for Table<BLOCK> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}

impl<const BLOCK: usize> zeroize::ZeroizeOnDrop for Table<BLOCK> {}

/// The rows that have tables of their own. The others rotate the first row's entries, which costs
/// 32-bit cores less than the registers and the ROM for four tables.
const ROWS: usize = if usize::BITS == 64 { 4 } else { 1 };

/// What a byte in each row adds to its column.
#[repr(align(64))]
struct Entries([[u32; 256]; ROWS]);

impl Entries {
    #[inline(always)]
    #[allow(clippy::modulo_one, reason = "there is one row on 32-bit targets")]
    fn get(&self, row: usize, byte: u8) -> u32 {
        let rotation = if row < ROWS { 0 } else { 8 * row as u32 };
        self.0[row % ROWS][usize::from(byte)].rotate_left(rotation)
    }
}

/// The tables of one direction.
struct Tables {
    round: Entries,
    /// Without MixColumns.
    last: Entries,
}

static ENCRYPTION: Tables = Tables::new::<FORWARD>();
static DECRYPTION: Tables = Tables::new::<INVERSE>();

impl Tables {
    const fn new<const DECRYPT: bool>() -> Self {
        let sbox = sbox::<DECRYPT>();
        let (mut round, mut last) = ([[0; 256]; ROWS], [[0; 256]; ROWS]);
        let mut i = 0;
        while i < ROWS * 256 {
            let (row, byte) = (i / 256, i % 256);
            last[row][byte] = (sbox[byte] as u32) << (8 * row);
            round[row][byte] = mix_column::<DECRYPT>(last[row][byte]);
            i += 1;
        }
        Self { round: Entries(round), last: Entries(last) }
    }
}

fn expand_columns(columns: &mut [[u8; 4]], key_columns: usize) {
    expand(columns, key_columns, |column| {
        (0..4).fold(0, |sum, row| sum ^ ENCRYPTION.last.get(row, column[row])).to_le_bytes()
    });
}

fn unmix_columns(columns: &mut [[u8; 4]]) {
    for column in columns {
        *column = mix_column::<INVERSE>(u32::from_le_bytes(*column)).to_le_bytes();
    }
}

fn encrypt_narrow(schedule: &Schedule<16>, block: &mut Block) {
    rounds::<16, FORWARD>(schedule, block);
}

fn decrypt_narrow(schedule: &Schedule<16>, block: &mut Block) {
    rounds::<16, INVERSE>(schedule, block);
}

#[inline(always)]
fn rounds<const BLOCK: usize, const DECRYPT: bool>(
    schedule: &Schedule<BLOCK>,
    block: &mut [u8; BLOCK],
) {
    let tables = if DECRYPT { &DECRYPTION } else { &ENCRYPTION };
    let [first, middle @ .., last] = schedule.keys::<DECRYPT>() else { return };
    let (input, first) = (read_columns(block), read_columns(first));
    let mut state = generate(|c| input[c] ^ first[c]);
    for key in middle {
        state = round::<BLOCK, DECRYPT>(state, key, &tables.round);
    }
    state = round::<BLOCK, DECRYPT>(state, last, &tables.last);
    for (bytes, column) in block.as_chunks_mut().0.iter_mut().zip(state) {
        *bytes = column.to_le_bytes();
    }
}

/// Adds the entry of each byte to the key, in the column where ShiftRows puts it.
#[inline(always)]
fn round<const BLOCK: usize, const DECRYPT: bool>(
    state: [u32; 8],
    key: &[u8; BLOCK],
    entries: &Entries,
) -> [u32; 8] {
    // The barriers put the key first in each sum, where it is off the critical path.
    let key = read_columns(key);
    let mut next = generate(|c| if c < BLOCK / 4 { opaque(key[c]) } else { 0 });
    // Written out, since the compiler keeps a loop over wide blocks rolled.
    scatter::<BLOCK, DECRYPT, 0>(&state, &mut next, entries);
    scatter::<BLOCK, DECRYPT, 1>(&state, &mut next, entries);
    scatter::<BLOCK, DECRYPT, 2>(&state, &mut next, entries);
    scatter::<BLOCK, DECRYPT, 3>(&state, &mut next, entries);
    scatter::<BLOCK, DECRYPT, 4>(&state, &mut next, entries);
    scatter::<BLOCK, DECRYPT, 5>(&state, &mut next, entries);
    scatter::<BLOCK, DECRYPT, 6>(&state, &mut next, entries);
    scatter::<BLOCK, DECRYPT, 7>(&state, &mut next, entries);
    next
}

/// The part of a round that reads column `C`, if the block has one.
#[inline(always)]
fn scatter<const BLOCK: usize, const DECRYPT: bool, const C: usize>(
    state: &[u32; 8],
    next: &mut [u32; 8],
    entries: &Entries,
) {
    let columns = BLOCK / 4;
    if C < columns {
        let mut add = |row, byte: u32| {
            let to = (C + columns - row_shift::<DECRYPT>(columns, row)) % columns;
            let sum = next[to] ^ entries.get(row, byte as u8);
            // With few registers, each entry must be used as soon as it is loaded.
            next[to] = if ROWS == 1 { opaque(sum) } else { sum };
        };
        add(0, state[C]);
        add(1, state[C] >> 8);
        // x86 reads two bytes of a register directly, so one shift serves both.
        let upper = if ROWS == 1 { state[C] >> 16 } else { opaque(state[C] >> 16) };
        add(2, upper);
        add(3, upper >> 8);
    }
}

/// The columns of a block, and then zeros.
#[inline(always)]
fn read_columns<const BLOCK: usize>(block: &[u8; BLOCK]) -> [u32; 8] {
    generate(|c| block.as_chunks().0.get(c).map_or(0, |bytes| u32::from_le_bytes(*bytes)))
}
