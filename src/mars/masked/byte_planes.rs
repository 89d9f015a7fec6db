//! Masked look-ups on vectors, with an index in each byte.
//!
//! As in [`super::circuit`], masked ANDs make a one-hot code, and each share of it is mapped on
//! its own. The code leaves out the index's top two bits, and so gives an entry from each quarter
//! of the table. Three masked multiplexers choose among those, which takes fewer masks.

use super::circuit::one_hot;
use crate::engine::{Block, Simd, Vector, Word};
use crate::mars::spec::SBOX;
use crate::masking::gadgets::{and, pairs, xor};
use crate::masking::vector::{VectorMasking, VectorWord};
use crate::masking::{Random, Share};

/// What one byte of a code stands for: for each nibble and each byte of an entry, the XORs of all
/// subsets of four entries.
pub(crate) type Sums = [[Block; 4]; 2];

#[repr(align(64))]
pub(crate) struct SumTable(pub [Sums; 64]);

/// The whole S-box, eight entries to an item.
pub(crate) static SUMS: SumTable = {
    let mut sums = [[[[0; 16]; 4]; 2]; 64];
    let mut i = 0;
    while i < 512 * 4 * 16 {
        let (index, byte, subset) = (i / 64, i / 16 % 4, i % 16);
        if subset >> (index % 4) & 1 == 1 {
            sums[index / 8][index / 4 % 2][byte][subset] ^= SBOX.0[index].to_le_bytes()[byte];
        }
        i += 1;
    }
    SumTable(sums)
};

/// The bytes of the entries of `table`, which is half of [`SUMS`] or all of it. `index` holds as
/// many bytes as that takes, the least significant first.
#[inline(always)]
pub(crate) fn look_up<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    table: &[Sums],
    index: &[VectorWord<S, N>],
) -> [VectorWord<S, N>; 4] {
    let simd = engine.simd;
    let spread = inlined!(|bit: u32| {
        let (byte, mask) = (&index[bit as usize / 8], simd.splat_byte(1 << (bit % 8)));
        generate!(|i| byte.0[i].gate((byte.0[i].bits & mask).equal_bytes(mask)))
    });
    let mut code = [engine.zero().0; 16];
    let code = &mut code[..table.len() / 4];
    one_hot(u8::BITS, spread, code, engine);

    let mut quarters = [[engine.zero().0; 4]; 4];
    let (low, mut nibbles) = (simd.splat_byte(15), [[simd.splat(0); 2]; 16]);
    for share in 0..N {
        for (nibbles, byte) in nibbles.iter_mut().zip(&*code) {
            *nibbles = [byte[share].bits & low, byte[share].bits.shr(4) & low];
        }
        for (quarter, entry) in quarters.iter_mut().enumerate() {
            let sums = &table[quarter * code.len()..][..code.len()];
            for (byte, bits) in entry.iter_mut().zip(map_share(simd, sums, &nibbles)) {
                byte[share].bits = bits;
            }
        }
    }

    let top = (8 * table.len()).ilog2() - 1;
    let top_bits = [spread(top - 1), spread(top)];
    generate!(|i| VectorWord(choose(&generate!(|quarter| quarters[quarter][i]), &top_bits, engine)))
}

/// Maps one share of a code to that share of an entry's bytes. One share needs no barriers.
#[inline(always)]
fn map_share<S: Simd>(simd: S, table: &[Sums], nibbles: &[[S::Lanes; 2]]) -> [S::Lanes; 4] {
    let mut entry = [simd.splat(0); 4];
    for (sums, nibbles) in table.iter().zip(nibbles) {
        entry = generate!(|byte| {
            let part = inlined!(|n: usize| simd.broadcast(&sums[n][byte]).shuffle(nibbles[n]));
            entry[byte] ^ part(0) ^ part(1)
        });
    }
    entry
}

/// The item that two spread bits name, the less significant first.
#[inline(always)]
fn choose<W: Share, const N: usize>(
    items: &[[W; N]; 4],
    bits: &[[W; N]; 2],
    rng: &mut impl Random<W>,
) -> [W; N] {
    rng.expect(3 * pairs(N));
    let mut pick = inlined!(|bit, clear, set| xor(clear, and(bit, xor(clear, set), rng)));
    let (lower, upper) = (pick(bits[0], items[0], items[1]), pick(bits[0], items[2], items[3]));
    pick(bits[1], lower, upper)
}
