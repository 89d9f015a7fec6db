//! One block, with the round keys computed as it goes.

use super::sliced::fixsliced::{Planes, sub_bytes};
use super::sliced::linear_layers::slice;
use super::sliced::ordered_wire::Plane;
use crate::direction::{AnyDirection, Decrypt, Encrypt};
use crate::low::memory::{Secret, scrubbed};
use crate::rijndael::key_schedule::Position;
use crate::rijndael::sbox::circuit::undo_affine;
use crate::rijndael::spec::{AFFINE_CONSTANT, mix_column, round_count, shift_rows};
use crate::words::{Bits, Block, read_words, write_words};

#[derive(Clone, Copy)]
pub(crate) struct Ends {
    /// The first and the last `key_columns` columns. Column `i` is at `i % key_columns`.
    windows: [[u32; 8]; 2],
    /// The fields of the [`Position`] just past the last column, as bytes.
    end: [u8; 3],
}

impl Ends {
    /// Runs the key schedule once, to find its end. The key has one of AES's lengths.
    #[inline(always)]
    pub fn expand(key: &[u8]) -> Secret<Self> {
        let mut datapath = Secret::new(Datapath::BLANK);
        read_key(key, &mut datapath.window);
        datapath.position.key_columns = key.len() / 4;
        scrubbed(|| datapath.run());
        Self::with_end(key, &datapath)
    }

    /// Not inlined, so that its copy of the ends is not on the stack during the rounds.
    #[inline(never)]
    fn with_end(key: &[u8], datapath: &Datapath) -> Secret<Self> {
        Secret::build(const { Self { windows: [[0; 8]; 2], end: [0; 3] } }, |ends| {
            read_key(key, &mut ends.windows[0]);
            let Position { key_columns, group, offset } = datapath.position;
            ends.windows[1] = datapath.window;
            ends.end = [key_columns as u8, group as u8, offset as u8];
        })
    }

    pub fn crypt(&self, direction: AnyDirection, block: &mut Block) {
        let Self { windows, end } = self;
        let mut datapath = Secret::new(Datapath::BLANK);
        datapath.window = windows[usize::from(direction.decrypts())];
        datapath.direction = direction;
        let [key_columns, group, offset] =
            if direction.decrypts() { *end } else { [end[0], 0, 0] }.map(usize::from);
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

/// A block on its way through the rounds, with a window that slides along the expanded key.
#[derive(Clone, Copy)]
struct Datapath {
    /// The state's four columns, and one of the key's. They are planes only inside the S-box.
    words: Planes,
    round_key: [u32; 4],
    window: [u32; 8],
    position: Position,
    direction: AnyDirection,
}

impl Datapath {
    const BLANK: Self = Self {
        words: [Plane(0); 8],
        round_key: [0; 4],
        window: [0; 8],
        position: Position { key_columns: 0, group: 0, offset: 0 },
        direction: AnyDirection::Encrypt,
    };

    #[inline(always)]
    fn state(&self) -> [u32; 4] {
        generate!(|c| self.words[c].0)
    }

    #[inline(always)]
    fn set_state(&mut self, state: [u32; 4]) {
        self.words[..4].copy_from_slice(&state.map(Plane));
    }

    /// Takes the state through all rounds, and the window from one end to the other.
    #[inline(never)]
    fn run(&mut self) {
        let (key_columns, decrypt) = (self.position.key_columns, self.direction.decrypts());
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
                    true if decrypt => mix_column::<Decrypt>(*column ^ key),
                    true => mix_column::<Encrypt>(*column) ^ key,
                    false => *column ^ key,
                };
            }
            if round < rounds {
                let x = self.state();
                self.set_state(if decrypt {
                    shift_rows::<Decrypt>(x)
                } else {
                    shift_rows::<Encrypt>(x)
                });
            }
        }
    }

    /// The next column of the expanded key, which the window may have `at_hand` from the start.
    #[inline(always)]
    fn next_key_column(&mut self, at_hand: bool, substituted: &mut bool) -> u32 {
        if self.direction.decrypts() {
            self.position.retreat();
        }
        let Position { key_columns, group, offset } = self.position;
        if !at_hand {
            // The same XOR takes a column a group forward, or a group back.
            let later =
                Position { group: group + usize::from(self.direction.decrypts()), ..self.position };
            let previous = self.window[offset.checked_sub(1).unwrap_or(key_columns - 1) % 8];
            let feedback = later.feedback(previous, |column| {
                *substituted = true;
                self.substitute(column)
            });
            self.window[offset % 8] ^= feedback;
        }
        if !self.direction.decrypts() {
            self.position.advance();
        }
        self.window[offset % 8]
    }

    /// Passes the state through the S-box or its inverse, and `key_column` through the S-box.
    #[inline(never)]
    fn substitute(&mut self, key_column: u32) -> u32 {
        let (before, after) =
            if self.direction.decrypts() { (AFFINE_CONSTANT, 0) } else { (0, AFFINE_CONSTANT) };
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
        if self.direction.decrypts() {
            let undone = undo_affine(self.words);
            for (plane, undone) in self.words.iter_mut().zip(undone) {
                *plane = Plane(0x0f0f_0f0f).select(undone, *plane);
            }
        }
    }
}
