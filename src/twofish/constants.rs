//! The permutations `q0` and `q1`, and their order in the function `h`.

/// One of the two fixed byte permutations.
#[derive(Clone, Copy)]
pub(super) enum Q {
    Q0,
    Q1,
}

use Q::{Q0, Q1};

/// The permutation that each byte of a word meets in each layer of `h`.
///
/// A key word is XORed in after every layer but the last. Keys of 24 bytes start at layer 1,
/// and keys of 16 bytes at layer 2.
pub(super) const LAYERS: [[Q; 4]; 5] =
    [[Q1, Q0, Q0, Q1], [Q1, Q1, Q0, Q0], [Q0, Q1, Q0, Q1], [Q0, Q0, Q1, Q1], [Q1, Q0, Q1, Q0]];

/// The layer that has no key word after it.
pub(super) const LAST_LAYER: usize = 4;

/// The nibble tables `t0` to `t3` of `q0`, and of `q1`.
pub(super) const T: [[[u8; 16]; 4]; 2] = [
    [
        [8, 1, 7, 13, 6, 15, 3, 2, 0, 11, 5, 9, 14, 12, 10, 4],
        [14, 12, 11, 8, 1, 2, 3, 5, 15, 4, 10, 6, 7, 0, 9, 13],
        [11, 10, 5, 14, 6, 13, 9, 0, 12, 8, 15, 3, 2, 4, 7, 1],
        [13, 7, 15, 4, 1, 2, 6, 14, 9, 11, 3, 0, 8, 5, 12, 10],
    ],
    [
        [2, 8, 11, 13, 15, 7, 6, 14, 3, 1, 9, 4, 0, 10, 12, 5],
        [1, 14, 2, 11, 4, 12, 3, 7, 6, 13, 10, 5, 15, 9, 0, 8],
        [4, 12, 7, 5, 1, 6, 9, 10, 0, 14, 13, 8, 2, 11, 3, 15],
        [11, 9, 5, 1, 12, 3, 13, 14, 6, 4, 7, 15, 2, 0, 8, 10],
    ],
];

/// Rotates a nibble right by one bit.
pub(super) const fn ror4(nibble: u8) -> u8 {
    (nibble >> 1 | nibble << 3) & 15
}

impl Q {
    /// The permutation by its definition. It indexes by `byte`, so it is for constants only.
    pub const fn permute(self, byte: u8) -> u8 {
        let t = &T[self as usize];
        let (mut a, mut b) = (byte >> 4, byte & 15);
        let mut half = 0;
        while half < 2 {
            (a, b) = (a ^ b, a ^ ror4(b) ^ (a << 3 & 15));
            (a, b) = (t[2 * half][a as usize], t[2 * half + 1][b as usize]);
            half += 1;
        }
        b << 4 | a
    }

    pub const fn table(self) -> [u8; 256] {
        let mut table = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            table[byte] = self.permute(byte as u8);
            byte += 1;
        }
        table
    }
}
