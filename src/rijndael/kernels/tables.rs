//! The classic form: SubBytes and MixColumns merged into four tables of words.

use core::any::Any;

use crate::direction::{Decrypt, Direction, Encrypt};
use crate::low::compiler::opaque;
use crate::low::memory::Secret;
use crate::rijndael::key_schedule::{self, Schedule};
use crate::rijndael::sbox::sbox;
use crate::rijndael::spec::{bounded, mix_column, row_shift};
use crate::words::Block;

/// Takes a legal key, and from one round to the full count.
#[inline(always)]
pub(crate) fn expand<const BLOCK: usize>(key: &[u8], rounds: usize) -> Secret<Schedule<BLOCK>> {
    Secret::build(Schedule::blank(rounds), |schedule| {
        let [forward, inverse] = &mut schedule.keys;
        let bytes = forward[..=rounds].as_flattened_mut();
        bytes[..key.len()].copy_from_slice(key);
        expand_columns(bytes.as_chunks_mut().0, key.len() / 4);
        for (to, from) in inverse.iter_mut().zip(forward[..=rounds].iter().rev()) {
            *to = *from;
        }
        unmix_columns(inverse[1..rounds].as_flattened_mut().as_chunks_mut().0);
    })
}

#[inline(always)]
pub(crate) fn crypt<const BLOCK: usize, D: Direction>(
    schedule: &Schedule<BLOCK>,
    block: &mut [u8; BLOCK],
) {
    match (<dyn Any>::downcast_ref::<Schedule<16>>(schedule), block.first_chunk_mut()) {
        (Some(schedule), Some(block)) if D::DECRYPTS => decrypt_narrow(schedule, block),
        (Some(schedule), Some(block)) => encrypt_narrow(schedule, block),
        _ => rounds::<BLOCK, D>(schedule, block),
    }
}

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

static ENCRYPTION: Tables = Tables::new::<Encrypt>();

static DECRYPTION: Tables = Tables::new::<Decrypt>();

impl Tables {
    const fn new<D: Direction>() -> Self {
        let sbox = sbox::<D>();
        let (mut round, mut last) = ([[0; 256]; ROWS], [[0; 256]; ROWS]);
        let mut i = 0;
        while i < ROWS * 256 {
            let (row, byte) = (i / 256, i % 256);
            last[row][byte] = (sbox[byte] as u32) << (8 * row);
            round[row][byte] = match row {
                0 => mix_column::<D>(last[0][byte]),
                _ => round[row - 1][byte].rotate_left(8),
            };
            i += 1;
        }
        Self { round: Entries(round), last: Entries(last) }
    }
}

fn expand_columns(columns: &mut [[u8; 4]], key_columns: usize) {
    key_schedule::expand(columns, key_columns, |column| {
        (0..4).fold(0, |sum, row| sum ^ ENCRYPTION.last.get(row, column[row])).to_le_bytes()
    });
}

fn unmix_columns(columns: &mut [[u8; 4]]) {
    for column in columns {
        *column = mix_column::<Decrypt>(u32::from_le_bytes(*column)).to_le_bytes();
    }
}

fn encrypt_narrow(schedule: &Schedule<16>, block: &mut Block) {
    rounds::<16, Encrypt>(schedule, block);
}

fn decrypt_narrow(schedule: &Schedule<16>, block: &mut Block) {
    rounds::<16, Decrypt>(schedule, block);
}

#[inline(always)]
pub(crate) fn rounds<const BLOCK: usize, D: Direction>(
    schedule: &Schedule<BLOCK>,
    block: &mut [u8; BLOCK],
) {
    let tables = if D::DECRYPTS { &DECRYPTION } else { &ENCRYPTION };
    let ([first, rest @ ..], count) =
        (&schedule.keys[usize::from(D::DECRYPTS)], bounded(schedule.rounds).max(1));
    let (middle, last) = (&rest[..count - 1], &rest[count - 1]);
    let mut state = generate!(|c| read_column(block, c) ^ read_column(first, c));
    for key in middle {
        state = round::<BLOCK, D>(state, key, &tables.round);
    }
    state = round::<BLOCK, D>(state, last, &tables.last);
    for (bytes, column) in block.as_chunks_mut().0.iter_mut().zip(state) {
        *bytes = column.to_le_bytes();
    }
}

/// Adds the entry of each byte to the key, in the column where ShiftRows puts it.
#[inline(always)]
fn round<const BLOCK: usize, D: Direction>(
    state: [u32; 8],
    key: &[u8; BLOCK],
    entries: &Entries,
) -> [u32; 8] {
    // The barriers put the key first in each sum, where it is off the critical path.
    let mut next = generate!(|c| if c < BLOCK / 4 { opaque(read_column(key, c)) } else { 0 });
    // Written out, since the compiler keeps a loop over wide blocks rolled.
    scatter::<BLOCK, D, 0>(&state, &mut next, entries);
    scatter::<BLOCK, D, 1>(&state, &mut next, entries);
    scatter::<BLOCK, D, 2>(&state, &mut next, entries);
    scatter::<BLOCK, D, 3>(&state, &mut next, entries);
    scatter::<BLOCK, D, 4>(&state, &mut next, entries);
    scatter::<BLOCK, D, 5>(&state, &mut next, entries);
    scatter::<BLOCK, D, 6>(&state, &mut next, entries);
    scatter::<BLOCK, D, 7>(&state, &mut next, entries);
    next
}

/// The part of a round that reads column `C`, if the block has one.
#[inline(always)]
fn scatter<const BLOCK: usize, D: Direction, const C: usize>(
    state: &[u32; 8],
    next: &mut [u32; 8],
    entries: &Entries,
) {
    let columns = BLOCK / 4;
    if C < columns {
        let mut add = |row, byte: u32| {
            let to = (C + columns - row_shift::<D>(columns, row)) % columns;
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

/// Column `c`, or zero past the end. A key read into an array would stay on the stack at opt-level z.
#[inline(always)]
fn read_column<const BLOCK: usize>(block: &[u8; BLOCK], c: usize) -> u32 {
    block.as_chunks().0.get(c).map_or(0, |bytes| u32::from_le_bytes(*bytes))
}
