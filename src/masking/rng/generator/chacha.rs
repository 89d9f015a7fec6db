//! ChaCha12's block function (Bernstein, 2008), with a 32-bit counter and a nonce of zero.

use crate::low::compiler::opaque;
use crate::words::Alu;

pub(super) const BLOCK_WORDS: usize = 16;
pub(super) const DOUBLE_ROUNDS: usize = 6;

/// The word of the input that counts blocks.
pub(super) const COUNTER: usize = 12;

/// "expand 32-byte k".
pub(super) const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// The words of each quarter round of a double round: the columns, and then the diagonals.
pub(super) const QUARTERS: [[usize; 4]; 8] = [
    [0, 4, 8, 12],
    [1, 5, 9, 13],
    [2, 6, 10, 14],
    [3, 7, 11, 15],
    [0, 5, 10, 15],
    [1, 6, 11, 12],
    [2, 7, 8, 13],
    [3, 4, 9, 14],
];

pub(super) type Key = [u32; 8];

#[inline(always)]
pub(super) fn read_key(bytes: &[u8; 32]) -> Key {
    // Without the barrier this is a `memcpy`, by way of a copy on the stack.
    registers!(|i| opaque(u32::from_le_bytes(bytes.as_chunks().0[i])))
}

/// The input of block 0.
#[inline(always)]
pub(super) fn input(key: &Key) -> [u32; BLOCK_WORDS] {
    let mut words = [0; BLOCK_WORDS];
    words[..4].copy_from_slice(&CONSTANTS);
    words[4..COUNTER].copy_from_slice(key);
    words
}

#[inline(always)]
pub(super) fn block<W: Alu>(input: [W; BLOCK_WORDS]) -> [W; BLOCK_WORDS] {
    let mut x = input;
    for _ in 0..DOUBLE_ROUNDS {
        double_round(&mut x);
    }
    generate!(|i| x[i].add(input[i]))
}

#[inline(always)]
pub(super) fn double_round<W: Alu>(x: &mut [W; BLOCK_WORDS]) {
    unrolled!(|quarter| quarter_round(x, QUARTERS[quarter]));
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(super) fn quarter_round<W: Alu, const N: usize>(x: &mut [W; N], [a, b, c, d]: [usize; 4]) {
    x[a] = x[a].add(x[b]);
    x[d] = (x[d] ^ x[a]).rotl(16);
    x[c] = x[c].add(x[d]);
    x[b] = (x[b] ^ x[c]).rotl(12);
    x[a] = x[a].add(x[b]);
    x[d] = (x[d] ^ x[a]).rotl(8);
    x[c] = x[c].add(x[d]);
    x[b] = (x[b] ^ x[c]).rotl(7);
}
