//! The S-box as a circuit on bit planes.

use super::transposed;
use crate::mars::spec::SBOX;
use crate::words::{Bits, Planes, Register};

/// The number of output bits that are summed together, each in a register.
const BITS_AT_ONCE: usize = 8;

/// The S-box in rows of eight entries. Bit `k` of `TRUTH_TABLES[i / 8][row][i % 8]` is bit `i` of
/// entry `k` of the row, so the byte is the truth table of a function of the low three index bits.
static TRUTH_TABLES: [[[u8; BITS_AT_ONCE]; 64]; 32 / BITS_AT_ONCE] = {
    let mut tables = [[[0; BITS_AT_ONCE]; 64]; 32 / BITS_AT_ONCE];
    let mut group = 0;
    while group < 16 {
        let (planes, mut i) = (transposed(SBOX.0.as_chunks().0[group]), 0);
        while i < 32 * 4 {
            let (bit, row) = (i / 4, i % 4);
            let truth_table = (planes[bit] >> (8 * row)) as u8;
            tables[bit / BITS_AT_ONCE][4 * group + row][bit % BITS_AT_ONCE] = truth_table;
            i += 1;
        }
        group += 1;
    }
    tables
};

/// Lupanov's circuit. It computes all 256 functions of the low three index bits, and a one-hot
/// code of the others. Each output bit is then a sum of one product for each row.
///
/// The wiring is read from a constant table, so addresses are the same for every input.
#[derive(Clone, Copy)]
pub(crate) struct Circuit<R>(pub R);

impl<R: Register> Circuit<R> {
    /// Sets `code[i]` where `bits` spell `i`.
    #[inline(always)]
    fn decode(self, bits: &[R::Lanes], code: &mut [R::Lanes]) {
        code[0] = self.0.splat(!0);
        for (k, &bit) in bits.iter().enumerate() {
            let (clear, set) = code.split_at_mut(1 << k);
            for (clear, set) in clear.iter_mut().zip(set) {
                (*clear, *set) = (*clear & !bit, *clear & bit);
            }
        }
    }

    /// Looks up eight or nine planes in the part of the S-box that starts at entry `first`.
    #[inline(always)]
    pub fn look_up(self, index: &[R::Lanes], first: usize, entry: &mut Planes<R>) {
        self.0.enter(inlined!(move || {
            let zero = self.0.splat(0);
            let (low, high) = index.split_at(3);
            let (mut columns, mut rows) = ([zero; 8], [zero; 64]);
            self.decode(low, &mut columns);
            self.decode(high, &mut rows);
            let functions = all_sums(zero, &columns);

            let (outputs, _) = entry.0.as_chunks_mut();
            for (output, tables) in outputs.iter_mut().zip(&TRUTH_TABLES) {
                let mut sums = [zero; BITS_AT_ONCE];
                for (&row, tables) in rows[..1 << high.len()].iter().zip(&tables[first / 8..]) {
                    for (sum, &table) in sums.iter_mut().zip(tables) {
                        *sum = *sum ^ (row & functions[usize::from(table)]);
                    }
                }
                *output = sums;
            }
        }));
    }
}

/// Item `i` is the XOR of the terms that the bits of `i` name.
#[inline(always)]
fn all_sums<B: Bits>(zero: B, terms: &[B; 8]) -> [B; 256] {
    let mut nibbles = [[zero; 16]; 2];
    for (sums, terms) in nibbles.iter_mut().zip(terms.as_chunks::<4>().0) {
        for i in 1..16usize {
            sums[i] = sums[i & (i - 1)] ^ terms[i.trailing_zeros() as usize];
        }
    }
    generate!(|i| nibbles[0][i % 16] ^ nibbles[1][i / 16])
}
