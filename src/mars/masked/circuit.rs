//! Masked look-ups at fixed addresses, for any number of shares.
//!
//! Masked ANDs turn the index into a *one-hot* code, with a bit for each entry. The entry is a
//! linear function of that code, so each share can then be mapped on its own. Both steps are PINI.

use rand_core::CryptoRng;

use super::MaskedSbox;
use crate::low::compiler::in_registers;
use crate::mars::key_schedule::pattern_by_gates;
use crate::mars::sbox::diagonals::{DIAGONALS, Matrix, apply};
use crate::masking::gadgets::{and, draws, xor};
use crate::masking::{Boolean, MaskedEngine, Random, Share};

pub(crate) struct FixedAddresses<const SHARES: usize>;

impl<const SHARES: usize> MaskedSbox for FixedAddresses<SHARES> {
    type Word = Boolean<SHARES>;

    #[inline(always)]
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R)) {
        f(&Self, rng);
    }

    #[inline(always)]
    fn entry<R: CryptoRng>(&self, index: Boolean<SHARES>, rng: &mut R) -> Boolean<SHARES> {
        look_up(DIAGONALS.whole(), index, rng)
    }

    #[inline(always)]
    fn half_entry<R: CryptoRng>(
        &self,
        half: usize,
        index: Boolean<SHARES>,
        rng: &mut R,
    ) -> Boolean<SHARES> {
        look_up(DIAGONALS.half(half), index, rng)
    }

    #[inline(always)]
    fn pattern(
        &self,
        key: Self::Word,
        engine: &mut impl MaskedEngine<Word = Self::Word>,
    ) -> Self::Word {
        pattern_by_gates(key, |word| word.spread(31), |a, b| engine.and_words(a, b))
    }
}

/// The entry for the low eight or nine bits of `index`, as there are 8 or 16 matrices.
#[inline(never)]
fn look_up<R: CryptoRng, const N: usize, const WORDS: usize>(
    matrices: &[Matrix; WORDS],
    index: Boolean<N>,
    rng: &mut R,
) -> Boolean<N> {
    let mut code = [index.0; WORDS];
    in_registers(
        rng,
        inlined!(|rng| one_hot(u32::BITS, inlined!(|bit| index.spread(bit).0), &mut code, rng)),
    );
    Boolean(generate!(|share| map_share(matrices, &code.as_flattened()[share..], N)))
}

/// This reads one share of each word and no other, so the compiler may order its gates freely.
#[inline(never)]
fn map_share(matrices: &[Matrix], code: &[u32], stride: usize) -> u32 {
    apply(matrices, code, stride)
}

/// Fills `code`, whose length is a power of two, with the shares of a string of bits in which only
/// the one that an index names is set. Each item holds `width` bits of the string, and `spread(k)`
/// is bit `k` of the index in all of them.
#[inline(always)]
pub(super) fn one_hot<W: Share, const N: usize>(
    width: u32,
    spread: impl Fn(u32) -> [W; N],
    code: &mut [[W; N]],
    rng: &mut impl Random<W>,
) {
    /// Item `k` has the bits whose position has bit `k` clear.
    const CLEAR: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];
    let low_bits = width.ilog2();
    let positions_agreeing_in = inlined!(|bit| {
        let mut positions = spread(bit);
        positions[0] = positions[0].map(inlined!(|share| share ^ CLEAR[bit as usize]));
        positions
    });

    code[0] = positions_agreeing_in(0);
    for bit in 1..low_bits {
        rng.expect(draws::and(N));
        code[0] = and(code[0], positions_agreeing_in(bit), rng);
    }
    for bit in 0..code.len().ilog2() {
        let set = spread(low_bits + bit);
        let (lower, upper) = code.split_at_mut(1 << bit);
        for (lower, upper) in lower.iter_mut().zip(upper) {
            rng.expect(draws::and(N));
            *upper = and(*lower, set, rng);
            *lower = xor(*lower, *upper);
        }
    }
}

#[cfg(test)]
mod tests {
    use chacha20::ChaCha8Rng;
    use rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::mars::sbox::diagonals::Diagonals;
    use crate::mars::spec::WordTable;
    use crate::masking::gadgets::probing::{Probed, Tape, check_three_shares, check_two_shares};

    /// A look-up in a small table, with every gate of its linear step recorded.
    fn small<W: Share, const N: usize, const WORDS: usize>(
        [index]: [[W; N]; 1],
        rng: &mut impl Random<W>,
    ) -> [W; N] {
        let mut code = [index; WORDS];
        one_hot(W::BITS, |bit| index.map(|share| share.spread(bit)), &mut code, rng);
        generate!(|share| {
            let mut diagonals = 0xa4a8_d57b_5b5d_193b_u64;
            let mut sum = index[0].constant(0);
            for word in code.iter().flat_map(|word| [word[share]; 2]) {
                diagonals >>= W::BITS;
                sum = sum.rotl_by(word.constant(1)).xor(word.and(word.constant(diagonals as u32)));
            }
            sum
        })
    }

    #[test]
    fn look_up_is_pini() {
        assert_eq!(check_two_shares::<Probed<4>, 1>(small::<_, 2, 2>), Ok(()));
        assert_eq!(check_two_shares::<Probed<3>, 1>(small::<_, 2, 4>), Ok(()));
        assert_eq!(check_three_shares::<Probed<4>, 1>(small::<_, 3, 2>), Ok(()));
    }

    #[test]
    fn look_up_without_masks_is_caught() {
        assert!(
            check_two_shares::<Probed<4>, 1>(|x, _| small::<_, 2, 2>(x, &mut Tape::zeros()))
                .is_err()
        );
        assert!(
            check_three_shares::<Probed<4>, 1>(|x, _| small::<_, 3, 2>(x, &mut Tape::zeros()))
                .is_err()
        );
    }

    #[test]
    fn finds_every_entry_whatever_the_higher_bits() {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let table = WordTable(generate!(|_| rng.next_u32()));
        let diagonals = Diagonals::new(&table);
        for (index, entry) in (0..).zip(table.0) {
            let shares = Boolean::<3>::mask(index | rng.next_u32() << 9, rng);
            let half = diagonals.half(index as usize / 256);
            assert_eq!(look_up(diagonals.whole(), shares, rng).unmask(rng), entry);
            assert_eq!(look_up(half, shares, rng).unmask(rng), entry);
        }
    }
}
