//! Masked look-ups on vectors, with an index in each byte.
//!
//! As in [`super::circuit`], masked ANDs make a one-hot code, and each share of it is mapped on
//! its own. The code leaves out the index's top two bits, and so gives an entry from each quarter
//! of the table. Three masked multiplexers choose among those, which takes fewer masks.

use super::circuit::one_hot;
use crate::mars::spec::SBOX;
use crate::masking::gadgets::{and, draws, xor};
use crate::masking::vector::{Lanes, VectorMasking, VectorWord};
use crate::masking::{Random, Share};
use crate::simd::{ByteMap, Simd, Vector};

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

/// Room for a look-up, which would cost too much to clear each time.
pub(crate) struct LookUp<S: Simd, const N: usize> {
    code: [[Lanes<S>; N]; 16],
    /// For each share and each quarter of the table, the bytes of an entry.
    mapped: [[[S::Lanes; 4]; 4]; N],
}

impl<S: Simd, const N: usize> LookUp<S, N> {
    #[inline(always)]
    pub fn new(blank: VectorWord<S, N>) -> Self {
        Self { code: [blank.0; 16], mapped: [[[blank.0[0].bits; 4]; 4]; N] }
    }

    /// Sets `entry` to the bytes of the entries of `table`, which is half of [`MAPS`] or all of
    /// it. `index` is the low byte, and the byte that has the ninth bit.
    #[inline(always)]
    pub fn run<const LEN: usize>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        entry: &mut [VectorWord<S, N>; 4],
        table: &[[ByteMap; 4]; LEN],
        index: [&VectorWord<S, N>; 2],
    ) {
        let simd = engine.simd;
        let spread = inlined!(|bit: u32| {
            let (byte, mask) = (index[bit as usize / 8], simd.splat_byte(1 << (bit % 8)));
            generate!(|i| byte.0[i].gate((byte.0[i].bits & mask).equal_bytes(mask)))
        });
        let code = &mut self.code[..LEN / 4];
        // Two ANDs for the first item of the code, and one for each other.
        engine.expect_ands(code.len() + 1);
        one_hot(u8::BITS, spread, code, engine);
        for (share, mapped) in self.mapped.iter_mut().enumerate() {
            map_share(simd, table, &code.as_flattened()[share..], N, mapped);
        }

        let top = (8 * LEN).ilog2() - 1;
        engine.expect_ands(entry.len() * CHOICE_ANDS);
        let top_bits = [spread(top - 1), spread(top)];
        for (byte, entry) in entry.iter_mut().enumerate() {
            let quarters = generate!(|quarter| {
                generate!(|share| Lanes { simd, bits: self.mapped[share][quarter][byte] })
            });
            *entry = VectorWord(choose(&quarters, &top_bits, engine));
        }
    }
}

/// Maps one share of a code, which is every `stride`th item. One share needs no barriers.
#[inline(always)]
fn map_share<S: Simd>(
    simd: S,
    table: &[[ByteMap; 4]],
    code: &[Lanes<S>],
    stride: usize,
    mapped: &mut [[S::Lanes; 4]; 4],
) {
    simd.sum_maps(table, inlined!(move |i| code[i * stride].bits), mapped);
}

const CHOICE_ANDS: usize = 3;

/// The item that two spread bits name, the less significant first.
#[inline(always)]
fn choose<W: Share, const N: usize>(
    items: &[[W; N]; 4],
    bits: &[[W; N]; 2],
    rng: &mut impl Random<W>,
) -> [W; N] {
    rng.expect(CHOICE_ANDS * draws::and(N));
    let mut pick = inlined!(|bit, clear, set| xor(clear, and(bit, xor(clear, set), rng)));
    let (lower, upper) = (pick(bits[0], items[0], items[1]), pick(bits[0], items[2], items[3]));
    pick(bits[1], lower, upper)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::masking::gadgets::probing::{Probed, Tape, check_three_shares, check_two_shares};

    /// A look-up in a small table: a code of all but two bits, a map of each share, and the choice.
    fn small<W: Share, const N: usize>([index]: [[W; N]; 1], rng: &mut impl Random<W>) -> [W; N] {
        let spread = |bit| index.map(|share| share.spread(bit));
        let mut code = [index];
        one_hot(1 << (W::BITS - 2), spread, &mut code, rng);
        let quarters = [0xb, 0x5, 0xe, 0x9]
            .map(|row| code[0].map(|x| x.and(x.constant(row)).xor(x.rotl_by(x.constant(row)))));
        choose(&quarters, &[spread(W::BITS - 2), spread(W::BITS - 1)], rng)
    }

    #[test]
    fn look_up_is_pini() {
        assert_eq!(check_two_shares::<Probed<3>, 1>(small), Ok(()));
        assert_eq!(check_three_shares::<Probed<4>, 1>(small), Ok(()));
    }

    #[test]
    fn look_up_without_masks_is_caught() {
        assert!(check_two_shares::<Probed<3>, 1>(|x, _| small(x, &mut Tape::zeros())).is_err());
    }
}
