//! The key schedule on byte planes, with `q` evaluated by shuffles of its nibble tables.

use super::scan_tables::{Sboxes, mds_planes};
use crate::low::memory::Secret;
use crate::simd::scan::{Scan, ScanTable, bytes_to_words};
use crate::simd::{Simd, Vector, store_registers};
use crate::twofish::key_schedule::{KeyWords, Subkeys};
use crate::twofish::spec::{LAST_LAYER, LAYERS, T, halve, ror4};
use crate::words::{Block, Native, Scalar, Word};

/// Makes a table of the sixteen values of an expression.
macro_rules! nibble_table {
    (|$nibble:ident| $entry:expr) => {{
        let mut table = [0; 16];
        let mut $nibble = 0u8;
        while $nibble < 16 {
            table[$nibble as usize] = $entry;
            $nibble += 1;
        }
        table
    }};
}

/// The index of `t1` and `t3` is `a ^ (b >>> 1) ^ (a << 3)`. Rotated left by one bit, that is
/// `MIX[a] ^ b`, so those two tables are stored with their indices rotated.
static MIX: Block = nibble_table!(|a| ror4(ror4(ror4(a ^ (a << 3 & 15)))));

static HALVES: [[[Block; 2]; 2]; 2] = {
    const fn half(q: usize, t: usize) -> [Block; 2] {
        [T[q][t], nibble_table!(|b| T[q][t + 1][ror4(b) as usize])]
    }
    [[half(0, 0), half(0, 2)], [half(1, 0), half(1, 2)]]
};

/// A low and a high nibble, divided by `x²`.
static QUARTERS: [Block; 2] =
    [nibble_table!(|low| halve(halve(low))), nibble_table!(|high| halve(halve(high << 4)))];

static IDENTITY: ScanTable = {
    let mut table = ScanTable::BLANK;
    let mut row = 0;
    while row < 16 {
        table.0[row] = nibble_table!(|low| 16 * row as u8 + low);
        row += 1;
    }
    table
};

/// The number of registers that go through the layers together.
const WIDTH: usize = 4;

#[inline(always)]
pub fn expand<S: Simd>(simd: S, words: &KeyWords, subkeys: &mut Subkeys, sboxes: &mut Sboxes) {
    // The inputs of `h` for the subkeys are 0 to 39, which take even and odd key words in turn.
    let mut planes = Secret::new([[[0; 16]; 4]; 4]);
    for (column, (sbox, plane)) in sboxes.iter_mut().zip(planes.iter_mut()).enumerate() {
        let byte = |word: u32| word.to_le_bytes()[column];
        let keys = generate!(|layer| [byte(words.sbox[layer]); 2]);
        tabulate::<S, WIDTH>(simd, column, words.first_layer, &keys, &mut sbox.0);
        sbox.arrange(S::Lanes::LAYOUT);
        let keys = generate!(|layer| [byte(words.pairs[layer][0]), byte(words.pairs[layer][1])]);
        tabulate::<S, 1>(
            simd,
            column,
            words.first_layer,
            &keys,
            &mut plane[..3usize.next_multiple_of(S::SEGMENTS)],
        );
    }
    let narrow = simd.narrow().narrow();
    let outputs = subkeys.0.as_flattened_mut().chunks_mut(16);
    for (row, outputs) in outputs.enumerate() {
        let entries = generate!(|column| narrow.broadcast(&planes[column][row]));
        let registers = bytes_to_words(mds_planes(narrow, entries));
        for (outputs, register) in outputs.as_chunks_mut().0.iter_mut().zip(registers) {
            let mut block = [[0; 16]];
            register.store(&mut block);
            *outputs = crate::words::read_words(&block[0]);
        }
    }
    subkeys.finish(Native(Scalar));
}

/// Fills `rows` with the first entries of one column's S-box, `N` registers at a time.
/// Even and odd entries each have their own key byte for each layer.
#[inline(always)]
fn tabulate<S: Simd, const N: usize>(
    simd: S,
    column: usize,
    first_layer: usize,
    keys: &[[u8; 2]; LAST_LAYER],
    rows: &mut [Block],
) {
    let step = N * S::SEGMENTS;
    for (rows, inputs) in rows.chunks_exact_mut(step).zip(IDENTITY.0.chunks_exact(step)) {
        let mut bytes: [_; N] = generate!(|i| split(simd, simd.load(&inputs[i * S::SEGMENTS..])));
        for (layer, permutations) in LAYERS.iter().enumerate().skip(first_layer) {
            let [even, odd] = keys.get(layer).copied().unwrap_or_default();
            let key = split(simd, simd.splat_byte(even).zip_low_8(simd.splat_byte(odd)));
            for byte in &mut bytes {
                let [low, high] = permute(simd, &HALVES[permutations[column] as usize], *byte);
                *byte = [low ^ key[0], high ^ key[1]];
            }
        }
        let entries: [_; N] =
            generate!(|i| look_up(simd, &QUARTERS[0], bytes[i][0])
                ^ look_up(simd, &QUARTERS[1], bytes[i][1]));
        store_registers(simd, entries, rows);
    }
}

/// The low and the high nibble of each byte.
#[inline(always)]
fn split<S: Simd>(simd: S, bytes: S::Lanes) -> [S::Lanes; 2] {
    [bytes & simd.splat_byte(15), bytes.shr(4) & simd.splat_byte(15)]
}

#[inline(always)]
fn permute<S: Simd>(
    simd: S,
    halves: &[[Block; 2]; 2],
    [mut b, mut a]: [S::Lanes; 2],
) -> [S::Lanes; 2] {
    for [for_a, for_b] in halves {
        (a, b) = (look_up(simd, for_a, a ^ b), look_up(simd, for_b, look_up(simd, &MIX, a) ^ b));
    }
    [a, b]
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, table: &Block, nibbles: S::Lanes) -> S::Lanes {
    simd.broadcast(table).shuffle(nibbles)
}
