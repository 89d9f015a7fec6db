//! The variant that computes its round keys on the fly.

use core::fmt;

use super::circuit::undo_affine;
use super::columns::{AFFINE_CONSTANT, mix_column, shift_rows};
use super::fixsliced::{Planes, slice, sub_bytes};
use super::key_schedule::Position;
use super::plane::Plane;
use super::{FORWARD, INVERSE, round_count};
use crate::engine::{Bits, Block, Secret, generate, read_words, scrubbed, write_words};
use crate::key::KeyLengths;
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
    /// The fields of the [`Position`] just past the last column, as bytes.
    end: [u8; 3],
}

impl Compact {
    /// Runs the key schedule once, to find its end.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] unless the key has 16, 24 or 32 bytes.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let mut datapath = Secret::new(Datapath::BLANK);
        read_key(key, &mut datapath.window);
        datapath.position.key_columns = key.len() / 4;
        scrubbed(|| datapath.run());
        Ok(Self::with_end(key, &datapath))
    }

    /// Not inlined, so that its copy of the ends is not on the stack during the rounds.
    #[inline(never)]
    fn with_end(key: &[u8], datapath: &Datapath) -> Self {
        Self(Secret::build(const { Ends { windows: [[0; 8]; 2], end: [0; 3] } }, |ends| {
            read_key(key, &mut ends.windows[0]);
            let Position { key_columns, group, offset } = datapath.position;
            ends.windows[1] = datapath.window;
            ends.end = [key_columns as u8, group as u8, offset as u8];
        }))
    }

    fn crypt(&self, block: &mut Block, decrypt: bool) {
        let Ends { windows, end } = &*self.0;
        let mut datapath = Secret::new(Datapath::BLANK);
        (datapath.window, datapath.decrypt) = (windows[usize::from(decrypt)], decrypt);
        let [key_columns, group, offset] =
            if decrypt { *end } else { [end[0], 0, 0] }.map(usize::from);
        datapath.position = Position { key_columns, group, offset };
        datapath.set_state(read_words(block));
        datapath.run();
        write_words(datapath.state(), block);
    }
}

fn read_key(key: &[u8], window: &mut [u32; 8]) {
    for (column, bytes) in window.iter_mut().zip(key.as_chunks().0) {
        *column = u32::from_le_bytes(*bytes);
    }
}

impl BlockCipher for Compact {
    fn encrypt(&self, block: &mut Block) {
        self.crypt(block, FORWARD);
    }

    fn decrypt(&self, block: &mut Block) {
        self.crypt(block, INVERSE);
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
    /// The state's four columns, and one of the key's. They are planes only inside the S-box.
    words: Planes,
    round_key: [u32; 4],
    window: [u32; 8],
    position: Position,
    decrypt: bool,
}

impl Datapath {
    const BLANK: Self = Self {
        words: [Plane(0); 8],
        round_key: [0; 4],
        window: [0; 8],
        position: Position { key_columns: 0, group: 0, offset: 0 },
        decrypt: false,
    };

    #[inline(always)]
    fn state(&self) -> [u32; 4] {
        generate(|c| self.words[c].0)
    }

    #[inline(always)]
    fn set_state(&mut self, state: [u32; 4]) {
        self.words[..4].copy_from_slice(&state.map(Plane));
    }

    /// Takes the state through all rounds, and the window from one end to the other.
    #[inline(never)]
    fn run(&mut self) {
        let (key_columns, decrypt) = (self.position.key_columns, self.decrypt);
        let rounds = round_count::<16>(4 * key_columns);
        for round in 0..rounds + 1 {
            // At most one column of a round key needs the S-box, and shares the state's pass.
            let mut substituted = round == 0;
            for step in 0..4 {
                let column = self.next_key_column(4 * round + step < key_columns, &mut substituted);
                self.round_key[if decrypt { 3 - step } else { step } % 4] = column;
            }
            if !substituted {
                self.substitute(0);
            }
            let mixes = round > 0 && round < rounds;
            for (Plane(column), key) in self.words.iter_mut().zip(&self.round_key) {
                *column = match mixes {
                    true if decrypt => mix_column::<INVERSE>(*column ^ key),
                    true => mix_column::<FORWARD>(*column) ^ key,
                    false => *column ^ key,
                };
            }
            if round < rounds {
                let x = self.state();
                self.set_state(if decrypt {
                    shift_rows::<INVERSE>(x)
                } else {
                    shift_rows::<FORWARD>(x)
                });
            }
        }
    }

    /// The next column of the expanded key, which the window may have `at_hand` from the start.
    #[inline(always)]
    fn next_key_column(&mut self, at_hand: bool, substituted: &mut bool) -> u32 {
        if self.decrypt {
            self.position.retreat();
        }
        let Position { key_columns, group, offset } = self.position;
        if !at_hand {
            // The same XOR takes a column a group forward, or a group back.
            let later = Position { group: group + usize::from(self.decrypt), ..self.position };
            let previous = self.window[offset.checked_sub(1).unwrap_or(key_columns - 1) % 8];
            let feedback = later.feedback(previous, |column| {
                *substituted = true;
                self.substitute(column)
            });
            self.window[offset % 8] ^= feedback;
        }
        if !self.decrypt {
            self.position.advance();
        }
        self.window[offset % 8]
    }

    /// Passes the state through the S-box or its inverse, and `key_column` through the S-box.
    #[inline(never)]
    fn substitute(&mut self, key_column: u32) -> u32 {
        let (before, after) =
            if self.decrypt { (AFFINE_CONSTANT, 0) } else { (0, AFFINE_CONSTANT) };
        self.set_state(self.state().map(|column| column ^ before));
        self.words[4] = Plane(key_column);
        self.slice();
        self.undo_affine_of_state();
        sub_bytes(&mut self.words);
        self.undo_affine_of_state();
        self.slice();
        self.set_state(self.state().map(|column| column ^ after));
        self.words[4].0 ^ AFFINE_CONSTANT
    }

    #[inline(never)]
    fn slice(&mut self) {
        self.words = slice(self.words);
    }

    #[inline(never)]
    fn undo_affine_of_state(&mut self) {
        if self.decrypt {
            let undone = undo_affine(self.words);
            for (plane, undone) in self.words.iter_mut().zip(undone) {
                *plane = Plane(0x0f0f_0f0f).select(undone, *plane);
            }
        }
    }
}
