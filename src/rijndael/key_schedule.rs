//! The key expansion of FIPS 197, section 5.2, for any form of column and any S-box.

use core::cell::Cell;

use super::spec::{MAX_ROUND_KEYS, bounded, double};
use crate::direction::Direction;

/// Powers of x. A 32-byte block with a 16-byte key needs 29 of them.
pub(crate) const ROUND_CONSTANTS: [u8; 32] = {
    let mut powers = [1; 32];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = double(powers[i - 1] as u32) as u8;
        i += 1;
    }
    powers
};

/// A column of the expanded key, perhaps masked.
pub(crate) trait Column: Copy {
    fn xor(self, other: Self) -> Self;

    /// RotWord, and then the round constant.
    fn rotate_and_add(self, constant: u8) -> Self;
}

impl Column for u32 {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn rotate_and_add(self, constant: u8) -> Self {
        self.rotate_right(8) ^ u32::from(constant)
    }
}

impl Column for [u8; 4] {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        (u32::from_le_bytes(self) ^ u32::from_le_bytes(other)).to_le_bytes()
    }

    #[inline(always)]
    fn rotate_and_add(self, constant: u8) -> Self {
        u32::from_le_bytes(self).rotate_and_add(constant).to_le_bytes()
    }
}

/// A place in the expanded key, which is a series of groups, each as long as the key.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub key_columns: usize,
    /// Group 0 is the key itself, and has no feedback.
    pub group: usize,
    pub offset: usize,
}

impl Position {
    #[inline(always)]
    pub fn advance(&mut self) {
        self.offset += 1;
        if self.offset == self.key_columns {
            (self.group, self.offset) = (self.group + 1, 0);
        }
    }

    #[inline(always)]
    pub fn retreat(&mut self) {
        if self.offset == 0 {
            (self.group, self.offset) = (self.group - 1, self.key_columns);
        }
        self.offset -= 1;
    }

    /// The XOR of the column here and the one a group earlier, given the column just before.
    #[inline(always)]
    pub fn feedback<C: Column>(self, previous: C, sub_word: impl FnOnce(C) -> C) -> C {
        if self.offset != 0 && (self.offset != 4 || self.key_columns <= 6) {
            return previous;
        }
        let substituted = sub_word(previous);
        match self.offset {
            0 => substituted.rotate_and_add(ROUND_CONSTANTS[(self.group - 1) % 32]),
            _ => substituted,
        }
    }
}

/// Fills `columns`, which starts with the key.
#[inline(always)]
pub(crate) fn expand<C: Column>(
    columns: &mut [C],
    key_columns: usize,
    mut sub_word: impl FnMut(C) -> C,
) {
    let mut position = Position { key_columns, group: 1, offset: 0 };
    let columns = Cell::from_mut(columns).as_slice_of_cells();
    // Reduced to one round, the cipher may need fewer columns than its key has.
    let Some([last, rest @ ..]) = columns.get(key_columns - 1..) else { return };
    let mut column = last.get();
    for (next, earlier) in rest.iter().zip(columns) {
        column = earlier.get().xor(position.feedback(column, &mut sub_word));
        next.set(column);
        position.advance();
    }
}

/// Round keys as bytes, in the order of use, for the cipher and the equivalent inverse cipher.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Schedule<const BLOCK: usize> {
    /// Indexed by `D::DECRYPTS`.
    pub keys: [[[u8; BLOCK]; MAX_ROUND_KEYS]; 2],
    pub rounds: usize,
}

impl<const BLOCK: usize> Schedule<BLOCK> {
    #[inline(always)]
    pub fn blank(rounds: usize) -> Self {
        Self { keys: [[[0; BLOCK]; MAX_ROUND_KEYS]; 2], rounds }
    }

    /// The keys of one direction: one more than there are rounds.
    #[inline(always)]
    pub fn keys<D: Direction>(&self) -> &[[u8; BLOCK]] {
        &self.keys[usize::from(D::DECRYPTS)][..bounded(self.rounds) + 1]
    }
}
