//! ChaCha12 (Bernstein, 2008), with a 64-bit block counter and a nonce of zero.

use crate::engine::Alu;

pub(super) const BLOCK_WORDS: usize = 16;
const DOUBLE_ROUNDS: usize = 6;

/// "expand 32-byte k".
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

#[derive(Clone, Copy)]
pub(super) struct ChaCha {
    key: [u32; 8],
    counter: u64,
}

impl ChaCha {
    pub fn new(key: [u32; 8]) -> Self {
        Self { key, counter: 0 }
    }

    pub fn fill(&mut self, blocks: &mut [[u32; BLOCK_WORDS]]) {
        for block in blocks {
            let input: [u32; BLOCK_WORDS] = generate!(|i| match i {
                0..4 => CONSTANTS[i],
                4..12 => self.key[i - 4],
                12 => self.counter as u32,
                13 => (self.counter >> 32) as u32,
                _ => 0,
            });
            *block = mix(input);
            self.counter = self.counter.wrapping_add(1);
        }
    }
}

/// The block function.
#[inline(always)]
fn mix<W: Alu>(input: [W; BLOCK_WORDS]) -> [W; BLOCK_WORDS] {
    let mut x = input;
    for _ in 0..DOUBLE_ROUNDS {
        quarter_round(&mut x, [0, 4, 8, 12]);
        quarter_round(&mut x, [1, 5, 9, 13]);
        quarter_round(&mut x, [2, 6, 10, 14]);
        quarter_round(&mut x, [3, 7, 11, 15]);
        quarter_round(&mut x, [0, 5, 10, 15]);
        quarter_round(&mut x, [1, 6, 11, 12]);
        quarter_round(&mut x, [2, 7, 8, 13]);
        quarter_round(&mut x, [3, 4, 9, 14]);
    }
    generate!(|i| x[i].add(input[i]))
}

#[inline(always)]
fn quarter_round<W: Alu>(x: &mut [W; BLOCK_WORDS], [a, b, c, d]: [usize; 4]) {
    x[a] = x[a].add(x[b]);
    x[d] = (x[d] ^ x[a]).rotl(16);
    x[c] = x[c].add(x[d]);
    x[b] = (x[b] ^ x[c]).rotl(12);
    x[a] = x[a].add(x[b]);
    x[d] = (x[d] ^ x[a]).rotl(8);
    x[c] = x[c].add(x[d]);
    x[b] = (x[b] ^ x[c]).rotl(7);
}
