//! The piece of the first subkey that is sought: what goes into the first S-box.

use catalogue::Cipher;

use crate::recovery::traces::{Block, Input};

const SERPENT_PHI: u32 = 0x9e37_79b9;
const SERPENT_S3: [u8; 16] = [0, 15, 11, 8, 12, 9, 6, 3, 13, 1, 2, 4, 10, 7, 5, 14];

#[derive(Clone, Copy)]
pub enum Piece {
    /// Rijndael's first.
    Byte,
    /// The lowest bit of each of Serpent's four words.
    Column,
}

impl Piece {
    pub fn of(cipher: Cipher) -> Option<Self> {
        match cipher {
            Cipher::Rijndael => Some(Self::Byte),
            Cipher::Serpent => Some(Self::Column),
            _ => None,
        }
    }

    /// How many it can take.
    pub fn values(self) -> usize {
        match self {
            Self::Byte => 256,
            Self::Column => 16,
        }
    }

    pub fn sbox_input(self, input: &Input) -> usize {
        usize::from(match self {
            Self::Byte => input.plaintext[0] ^ input.key[0],
            Self::Column => {
                column(words(&input.plaintext))
                    ^ SERPENT_S3[usize::from(column(first_prekeys(&input.key)))]
            }
        })
    }

    /// Changes the plaintext, and with it the S-box's input, by `difference`.
    pub fn flip(self, mut input: Input, difference: usize) -> Input {
        match self {
            Self::Byte => input.plaintext[0] ^= difference as u8,
            Self::Column => {
                (0..4).for_each(|word| input.plaintext[4 * word] ^= (difference >> word & 1) as u8);
            }
        }
        input
    }
}

fn words(block: &Block) -> [u32; 4] {
    [0, 1, 2, 3].map(|word| u32::from_le_bytes(block.as_chunks().0[word]))
}

fn column(words: [u32; 4]) -> u8 {
    words.iter().rfold(0, |column, word| column << 1 | (word & 1) as u8)
}

/// Section 4 of Serpent's specification.
fn first_prekeys(key: &Block) -> [u32; 4] {
    let mut w = [words(key), [1, 0, 0, 0]].concat();
    for i in 0..4 {
        w.push((w[i] ^ w[i + 3] ^ w[i + 5] ^ w[i + 7] ^ SERPENT_PHI ^ i as u32).rotate_left(11));
    }
    [w[8], w[9], w[10], w[11]]
}

/// Rijndael's S-box: the inverse in GF(2^8), through powers of 3, and then the affine map.
pub fn rijndael_sbox() -> [u8; 256] {
    let times_three = |&x: &u8| Some(x ^ x << 1 ^ ((x >> 7) * 0x1b));
    let powers: Vec<_> = std::iter::successors(Some(1), times_three).take(256).collect();
    let mut sbox = [0x63; 256];
    for (&x, &inverse) in powers.iter().zip(powers.iter().rev()) {
        sbox[usize::from(x)] = (0..5).fold(0x63, |sum, by| sum ^ inverse.rotate_left(by));
    }
    sbox
}
