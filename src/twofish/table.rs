//! Full keying: the S-boxes and the MDS matrix merged into four tables of words.

use core::array;

use zeroize::ZeroizeOnDrop;

use super::KEY_LENGTHS;
use super::constants::{LAST_LAYER, LAYERS, Q};
use super::key_schedule::{KeyWords, Subkeys};
use super::linear::halve;
use super::rounds::{Decrypt, Direction, Encrypt, Network, ROUNDS, mix};
use super::several::Several;
use crate::engine::{Block, Native, Scalar, Secret, generate, opaque, read_words, write_words};
use crate::{BlockCipher, Error};

static Q_TABLES: [[u8; 256]; 2] = [Q::Q0.table(), Q::Q1.table()];

/// For each byte position, the last layer of `h` and then that column of the MDS matrix.
static MDS_COLUMNS: [[u32; 256]; 4] = {
    let mut columns = [[0; 256]; 4];
    let mut i = 0;
    while i < 4 * 256 {
        let (column, byte) = (i / 256, i % 256);
        let y = LAYERS[LAST_LAYER][column].permute(byte as u8);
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

/// Twofish with key-dependent tables, which **leak the key through caches**.
///
/// This is the designers' "full keying", and the baseline of the other types' overheads.
/// Secrets select addresses in key setup and in every round. Prefer [`Twofish`](super::Twofish).
///
/// ```
/// use aes_finalists::{BlockCipher, twofish};
///
/// let cipher = twofish::Table::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(u128::from_be_bytes(block), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table(Secret<Tables>);

impl Table {
    /// Expands a key of 1 to 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        Ok(Self(Secret::build_scrubbed(Tables::BLANK, |tables| tables.expand(key))))
    }

    #[inline(always)]
    pub(super) fn run_batch<D: Direction>(&self, blocks: &mut [Block], rounds: usize) {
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
    pub(super) fn run<D: Direction, const N: usize>(&self, blocks: &mut [Block; N], rounds: usize) {
        let words = generate(|word| Several(generate(|i| read_words(&blocks[i])[word])));
        let words = D::run(&mut Interleaved::<N>(&self.0), words, rounds);
        for (i, block) in blocks.iter_mut().enumerate() {
            write_words(generate(|word| words[word].0[i]), block);
        }
    }
}

impl BlockCipher for Table {
    fn encrypt(&self, block: &mut Block) {
        self.run::<Encrypt, 1>(array::from_mut(block), ROUNDS);
    }

    fn decrypt(&self, block: &mut Block) {
        self.run::<Decrypt, 1>(array::from_mut(block), ROUNDS);
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        self.run_batch::<Encrypt>(blocks, ROUNDS);
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        self.run_batch::<Decrypt>(blocks, ROUNDS);
    }
}

impl ZeroizeOnDrop for Table {}

#[derive(Clone, Copy)]
struct Tables {
    columns: [[u32; 256]; 4],
    subkeys: Subkeys,
}

impl Tables {
    const BLANK: Self = Self { columns: [[0; 256]; 4], subkeys: Subkeys::BLANK };

    fn expand(&mut self, key: &[u8]) {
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
            let keys = generate(|layer| words.pairs[layer][counter % 2]);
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
        let [a, b, c, d] = generate(|i| self.columns[(i + skew) % 4][usize::from(bytes[i])]);
        opaque(a ^ d) ^ opaque(b ^ c)
    }
}

/// What `byte` adds to `h` in each of the four positions.
#[inline(always)]
fn h_terms<const FIRST_LAYER: usize>(byte: u8, keys: &[u32; LAST_LAYER]) -> [u32; 4] {
    generate(
        #[inline(always)]
        |column| {
            let mut y = byte;
            for layer in FIRST_LAYER..LAST_LAYER {
                let q = &Q_TABLES[LAYERS[layer][column] as usize];
                y = q[usize::from(y)] ^ keys[layer].to_le_bytes()[column];
            }
            MDS_COLUMNS[column][usize::from(y)]
        },
    )
}

/// The network on `N` blocks.
struct Interleaved<'k, const N: usize>(&'k Tables);

impl<const N: usize> Network for Interleaved<'_, N> {
    type Word = Several<u32, N>;
    const UNROLLED: bool = cfg!(target_pointer_width = "64");

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [Self::Word; 2] {
        Several::unzip([self.0.subkeys.0[pair]; N])
    }

    #[inline(always)]
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> [Self::Word; 2] {
        Several::unzip(generate(
            #[inline(always)]
            |i| {
                let t = [self.0.g(a.0[i], 0), self.0.g(b.0[i], 1)];
                mix(&mut Native(Scalar), t, self.0.subkeys.of_round(round))
            },
        ))
    }
}
