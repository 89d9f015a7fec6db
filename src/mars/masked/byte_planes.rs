//! Masked look-ups on vectors, with an index in each byte.
//!
//! As in [`super::circuit`], masked ANDs make a one-hot code, and each share of it is mapped on
//! its own. The code leaves out the index's top two bits, and so gives an entry from each quarter
//! of the table. Three masked multiplexers choose among those, which takes fewer masks.

use super::circuit::one_hot;
use crate::engine::{ByteMap, Simd, Vector};
use crate::mars::spec::SBOX;
use crate::masking::gadgets::{and, pairs, xor};
use crate::masking::vector::{Lanes, VectorMasking, VectorWord};
use crate::masking::{Random, Share};

/// For each byte of a code, which stands for eight entries, the maps to each byte of an entry.
pub(crate) static MAPS: [[ByteMap; 4]; 64] = {
    let mut maps = [[ByteMap::new([0; 8]); 4]; 64];
    let mut i = 0;
    while i < 64 * 4 {
        let (mut images, mut bit) = ([0; 8], 0);
        while bit < 8 {
            images[bit] = SBOX.0[i / 4 * 8 + bit].to_le_bytes()[i % 4];
            bit += 1;
        }
        maps[i / 4][i % 4] = ByteMap::new(images);
        i += 1;
    }
    maps
};

/// The bytes of the entries of `table`, which is half of [`MAPS`] or all of it. `index` holds as
/// many bytes as that takes, the least significant first.
#[inline(always)]
pub(crate) fn look_up<S: Simd, const N: usize>(
    engine: &mut VectorMasking<S, N>,
    table: &[[ByteMap; 4]],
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

    let shares: [_; N] =
        generate!(|share| map_share(simd, table, &code.as_flattened()[share..], N));

    let top = (8 * table.len()).ilog2() - 1;
    let top_bits = [spread(top - 1), spread(top)];
    let like = index[0].0[0];
    generate!(|byte| {
        let quarters =
            generate!(|quarter| generate!(|share| like.with(shares[share][quarter][byte])));
        VectorWord(choose(&quarters, &top_bits, engine))
    })
}

/// Maps one share of a code, which is every `stride`th item, to that share of the bytes of each
/// quarter's entry. Within one share no barriers are needed.
#[inline(always)]
fn map_share<S: Simd>(
    simd: S,
    table: &[[ByteMap; 4]],
    code: &[Lanes<S>],
    stride: usize,
) -> [[S::Lanes; 4]; 4] {
    let len = table.len() / 4;
    simd.sum_maps(generate!(|i| &table[i * len..][..len]), inlined!(|i| code[i * stride].bits))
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
