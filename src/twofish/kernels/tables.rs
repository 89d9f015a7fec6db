//! Full keying: the S-boxes and the MDS matrix merged into four tables of words.

use core::array;

use crate::direction::Direction;
use crate::low::compiler::opaque;
use crate::low::memory::Secret;
use crate::twofish::key_schedule::{KeyWords, Subkeys};
use crate::twofish::rounds::{self, Network, mix};
use crate::twofish::spec::{LAST_LAYER, LAYERS, Q, halve};
use crate::words::{Block, Interleaved, Native, Scalar, read_words, write_words};

static Q_TABLES: [[u8; 256]; 2] = [Q::Q0.table(), Q::Q1.table()];

/// For each byte position, the last layer of `h` and then that column of the MDS matrix.
static MDS_COLUMNS: [[u32; 256]; 4] = {
    let mut columns = [[0; 256]; 4];
    let mut i = 0;
    while i < 4 * 256 {
        let (column, byte) = (i / 256, i % 256);
        let y = Q_TABLES[LAYERS[LAST_LAYER][column] as usize][byte];
        let y_5b = y ^ halve(halve(y));
        let y_ef = y_5b ^ halve(y);
        columns[column][byte] = u32::from_le_bytes(match column {
            0 => [y, y_5b, y_ef, y_ef],
            1 => [y_ef, y_ef, y_5b, y],
            2 => [y_5b, y_ef, y, y_ef],
            _ => [y_5b, y, y_ef, y_5b],
        });
        i += 1;
    }
    columns
};

#[derive(Clone, Copy)]
pub(crate) struct Tables {
    columns: [[u32; 256]; 4],
    subkeys: Subkeys,
}

impl Tables {
    pub const BLANK: Self = Self { columns: [[0; 256]; 4], subkeys: Subkeys::BLANK };

    pub fn expand(&mut self, key: &[u8]) {
        let mut words = Secret::new(KeyWords::BLANK);
        words.read(key);
        match words.first_layer {
            0 => self.fill::<0>(&words),
            1 => self.fill::<1>(&words),
            _ => self.fill::<2>(&words),
        }
        self.subkeys.finish(Native(Scalar));
    }

    #[inline(always)]
    fn fill<const FIRST_LAYER: usize>(&mut self, words: &KeyWords) {
        for byte in 0..=u8::MAX {
            for (column, entry) in h_terms::<FIRST_LAYER>(byte, &words.sbox).into_iter().enumerate()
            {
                self.columns[column][usize::from(byte)] = entry;
            }
        }
        for (counter, output) in self.subkeys.0.as_flattened_mut().iter_mut().enumerate() {
            let keys = generate!(|layer| words.pairs[layer][counter % 2]);
            let [a, b, c, d] = h_terms::<FIRST_LAYER>(counter as u8, &keys);
            *output = a ^ b ^ c ^ d;
        }
    }

    /// `g` of `word` rotated left by `skew` bytes.
    #[inline(always)]
    fn g(&self, word: u32, skew: usize) -> u32 {
        // The barriers keep the bytes and the XORs in the order of least latency.
        let upper = opaque(word >> 16);
        let bytes = [word as u8, (word >> 8) as u8, upper as u8, (word >> 24) as u8];
        let [a, b, c, d] = generate!(|i| self.columns[(i + skew) % 4][usize::from(bytes[i])]);
        opaque(a ^ d) ^ opaque(b ^ c)
    }

    #[inline(always)]
    pub fn run_batch<D: Direction>(&self, blocks: &mut [Block], rounds: usize) {
        // One block leaves most of a large core idle while it waits for its look-ups.
        let (groups, rest) = blocks.as_chunks_mut::<2>();
        for group in groups {
            self.run::<D, _>(group, rounds);
        }
        for block in rest {
            self.run::<D, 1>(array::from_mut(block), rounds);
        }
    }

    #[inline(always)]
    pub fn run<D: Direction, const N: usize>(&self, blocks: &mut [Block; N], rounds: usize) {
        let words = generate!(|word| Interleaved(generate!(|i| read_words(&blocks[i])[word])));
        let words = rounds::crypt::<D, _>(&mut Blocks::<N>(self), words, rounds);
        for (i, block) in blocks.iter_mut().enumerate() {
            write_words(generate!(|word| words[word].0[i]), block);
        }
    }
}

/// What `byte` adds to `h` in each of the four positions.
#[inline(always)]
fn h_terms<const FIRST_LAYER: usize>(byte: u8, keys: &[u32; LAST_LAYER]) -> [u32; 4] {
    generate!(|column| {
        let mut y = byte;
        for layer in FIRST_LAYER..LAST_LAYER {
            let q = &Q_TABLES[LAYERS[layer][column] as usize];
            y = q[usize::from(y)] ^ keys[layer].to_le_bytes()[column];
        }
        MDS_COLUMNS[column][usize::from(y)]
    })
}

/// The network on `N` blocks.
struct Blocks<'k, const N: usize>(&'k Tables);

impl<const N: usize> Network for Blocks<'_, N> {
    type Word = Interleaved<u32, N>;
    const UNROLLED: bool = cfg!(target_pointer_width = "64");

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [Self::Word; 2] {
        Interleaved::unzip([self.0.subkeys.0[pair]; N])
    }

    #[inline(always)]
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> [Self::Word; 2] {
        Interleaved::unzip(generate!(|i| {
            let t = [self.0.g(a.0[i], 0), self.0.g(b.0[i], 1)];
            mix(&mut Native(Scalar), t, self.0.subkeys.of_round(round))
        }))
    }
}
