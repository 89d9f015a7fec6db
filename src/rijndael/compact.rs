//! The variant that computes its round keys on the fly.

use core::fmt;

use super::circuit::undo_affine;
use super::columns::{AFFINE_CONSTANT, mix_column, shift_rows};
use super::fixsliced::{Planes, slice, sub_bytes};
use super::key_schedule::Position;
use super::{FORWARD, INVERSE, round_count};
use crate::engine::{Block, Secret, read_words, write_words};
use crate::key::{self, KeyLengths};
use crate::{BlockCipher, Error};

const KEY_LENGTHS: KeyLengths =
    KeyLengths { cipher: "Compact Rijndael", min: 16, max: 32, step: 8 };

/// AES in constant time with the least memory: it stores only the two ends of the expanded key,
/// and computes the round keys between them as it goes.
///
/// As in Chodowiec and Gaj's design, one S-box circuit serves the rounds of both directions and
/// the key schedule, and InvMixColumns goes through MixColumns.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::Compact};
///
/// let cipher = Compact::with_key(&[7; 32])?;
/// let mut block = [1; 16];
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// assert!(size_of::<Compact>() <= 80);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Compact(Secret<Ends>);

#[derive(Clone, Copy)]
struct Ends {
    /// The first and the last `key_columns` columns. Column `i` is at `i % key_columns`.
    windows: [[u32; 8]; 2],
    key_columns: usize,
}

impl Compact {
    /// Runs the key schedule once, to find its end.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the key has 16, 24 or 32 bytes.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let blank = Ends { windows: [[0; 8]; 2], key_columns: key.len() / 4 };
        Ok(Self(Secret::build(blank, |ends| {
            for (i, column) in ends.windows[0].iter_mut().enumerate() {
                *column = key::word(key, i);
            }
            let mut datapath = Secret::new(Datapath::new(ends, FORWARD));
            for round in 0..=datapath.rounds {
                datapath.substitute_and_step(round);
            }
            ends.windows[1] = datapath.window;
        })))
    }
}

impl BlockCipher for Compact {
    fn encrypt(&self, block: &mut Block) {
        let mut datapath = Secret::new(Datapath::new(&self.0, FORWARD));
        datapath.state = read_words(block);
        for round in 0..=datapath.rounds {
            if round > 0 {
                datapath.state = shift_rows::<FORWARD>(datapath.state);
            }
            datapath.substitute_and_step(round);
            if round > 0 && round < datapath.rounds {
                datapath.state = datapath.state.map(mix_column::<FORWARD>);
            }
            datapath.add_key();
        }
        write_words(datapath.state, block);
    }

    fn decrypt(&self, block: &mut Block) {
        let mut datapath = Secret::new(Datapath::new(&self.0, INVERSE));
        datapath.state = read_words(block);
        for round in 0..=datapath.rounds {
            if round > 0 {
                datapath.state = shift_rows::<INVERSE>(datapath.state);
            }
            datapath.substitute_and_step(round);
            datapath.add_key();
            if round > 0 && round < datapath.rounds {
                datapath.state = datapath.state.map(mix_column::<INVERSE>);
            }
        }
        write_words(datapath.state, block);
    }
}

impl fmt::Debug for Compact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compact").finish_non_exhaustive()
    }
}

impl zeroize::ZeroizeOnDrop for Compact {}

/// A block on its way through the rounds, with a window that slides along the expanded key.
#[derive(Clone, Copy)]
struct Datapath {
    state: [u32; 4],
    round_key: [u32; 4],
    window: [u32; 8],
    /// The S-box's input and output, kept here so that it is wiped with the rest.
    planes: Planes,
    key_columns: usize,
    rounds: usize,
    decrypt: bool,
}

impl Datapath {
    #[inline(always)]
    fn new(ends: &Ends, decrypt: bool) -> Self {
        Self {
            state: [0; 4],
            round_key: [0; 4],
            window: ends.windows[usize::from(decrypt)],
            planes: [0; 8],
            key_columns: ends.key_columns,
            rounds: round_count::<16>(4 * ends.key_columns),
            decrypt,
        }
    }

    #[inline(always)]
    fn add_key(&mut self) {
        for (column, key) in self.state.iter_mut().zip(self.round_key) {
            *column ^= key;
        }
    }

    /// Computes the next round key, and applies SubBytes to the state except in round 0.
    ///
    /// At most one column of a round key needs the S-box, and shares its pass with the state.
    #[inline(never)]
    fn substitute_and_step(&mut self, round: usize) {
        let (key_columns, mut pending) = (self.key_columns, round > 0);
        for step in 4 * round..4 * round + 4 {
            let i = if self.decrypt { 4 * self.rounds + 3 - step } else { step };
            let offset = i % key_columns;
            if step >= key_columns {
                // One XOR takes a column a group forward, or a group back.
                let group = i / key_columns + usize::from(self.decrypt);
                let previous = self.window[offset.checked_sub(1).unwrap_or(key_columns - 1)];
                let feedback =
                    Position { key_columns, group, offset }.feedback(previous, |column| {
                        pending = false;
                        self.substitute(column)
                    });
                self.window[offset] ^= feedback;
            }
            self.round_key[i % 4] = self.window[offset];
        }
        if pending {
            self.substitute(0);
        }
    }

    /// Passes the state through the S-box or its inverse, and `key_column` through the S-box.
    #[inline(never)]
    fn substitute(&mut self, key_column: u32) -> u32 {
        let (before, after) =
            if self.decrypt { (AFFINE_CONSTANT, 0) } else { (0, AFFINE_CONSTANT) };
        let [a, b, c, d] = self.state.map(|column| column ^ before);
        self.planes = [a, b, c, d, key_column, 0, 0, 0];
        self.slice();
        self.undo_affine_of_state();
        sub_bytes(&mut self.planes);
        self.undo_affine_of_state();
        self.slice();
        let [a, b, c, d, key_column, ..] = self.planes;
        self.state = [a, b, c, d].map(|column| column ^ after);
        key_column ^ AFFINE_CONSTANT
    }

    #[inline(never)]
    fn slice(&mut self) {
        self.planes = slice(self.planes);
    }

    #[inline(never)]
    fn undo_affine_of_state(&mut self) {
        if self.decrypt {
            let undone = undo_affine(self.planes);
            for (plane, undone) in self.planes.iter_mut().zip(undone) {
                *plane ^= (*plane ^ undone) & 0x0f0f_0f0f;
            }
        }
    }
}
