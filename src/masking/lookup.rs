//! Masked look-ups at fixed addresses, for any number of shares.
//!
//! Masked ANDs turn the index into a *one-hot* code, with a bit for each entry. The entry is a
//! linear function of that code, so each share can then be mapped on its own. Both steps are PINI.

use rand_core::CryptoRng;

use super::gadgets::{and, xor};
use super::{Boolean, Random, Share};
use crate::engine::{generate, opaque};

/// The words in the one-hot code of a byte.
const CODE_WORDS: usize = 8;

/// The diagonals that are summed side by side, so that 64-bit targets can use their vectors.
const LANES: usize = if usize::BITS > 32 { 4 } else { 1 };

/// 256 words, as the linear map from one-hot codes to entries.
///
/// Bit `j` of word `w` of diagonal `k` is bit `j + k` of entry `32w + j`. The entry is then the
/// XOR of `(code[w] & diagonal[k][w]).rotate_left(k)` over all `k` and `w`.
/// The diagonals are stored from the last to the first, `LANES` of them interleaved.
#[cfg_attr(target_pointer_width = "64", repr(align(16)))]
pub(crate) struct Diagonals([[[u32; LANES]; CODE_WORDS]; 32 / LANES]);

impl Diagonals {
    pub const fn new(entries: &[u32; 256]) -> Self {
        let mut rows = [[[0; LANES]; CODE_WORDS]; 32 / LANES];
        let mut position = 0;
        while position < 256 * 32 {
            let (index, k) = (position / 32, position % 32);
            let bit = entries[index].rotate_right(k as u32) & 1 << (index % 32);
            rows[(31 - k) / LANES][index / 32][k % LANES] |= bit;
            position += 1;
        }
        Self(rows)
    }

    /// The entry for the low byte of `index`.
    #[inline(never)]
    pub fn look_up<R: CryptoRng, const N: usize>(
        &self,
        index: Boolean<N>,
        rng: &mut R,
    ) -> Boolean<N> {
        Boolean(look_up(index.0, |code| self.apply(code), rng))
    }

    /// The entry for the low nine bits of `index`, in a table of two halves.
    #[inline(never)]
    pub fn look_up_in_halves<R: CryptoRng, const N: usize>(
        [first, second]: &[Self; 2],
        index: Boolean<N>,
        rng: &mut R,
    ) -> Boolean<N> {
        let apply = |code: &[u32; 2 * CODE_WORDS]| {
            let (halves, _) = code.as_chunks();
            first.apply(&halves[0]).xor(second.apply(&halves[1]))
        };
        Boolean(look_up(index.0, apply, rng))
    }

    /// Maps one share of a code, by Horner's rule. It sees no other share, so the compiler may
    /// order the gates as it likes.
    #[inline(never)]
    fn apply(&self, code: &[u32; CODE_WORDS]) -> u32 {
        let mut sums = [0u32; LANES];
        for row in &self.0 {
            sums = sums.map(|sum| sum.rotate_left(LANES as u32));
            for (word, diagonals) in code.iter().zip(row) {
                for (sum, diagonal) in sums.iter_mut().zip(diagonals) {
                    *sum ^= word & diagonal;
                }
            }
        }
        // The barrier keeps the rotations from becoming vector multiplications.
        (0..).zip(sums).fold(0, |entry, (k, sum)| entry ^ opaque(sum).rotate_left(k))
    }
}

/// Looks `index` up in a table of `WORDS * W::BITS` entries, a power of two. `apply` is the
/// linear map that takes bit `j` of word `w` to entry `w * W::BITS + j`.
#[inline(always)]
fn look_up<W: Share, const N: usize, const WORDS: usize>(
    index: [W; N],
    apply: impl Fn(&[W; WORDS]) -> W,
    rng: &mut impl Random<W>,
) -> [W; N] {
    let code = one_hot(index, rng);
    generate(
        #[inline(always)]
        |share| apply(&code[share]),
    )
}

/// The shares of a string of bits in which only the one that `index` names is set.
#[inline(always)]
fn one_hot<W: Share, const N: usize, const WORDS: usize>(
    index: [W; N],
    rng: &mut impl Random<W>,
) -> [[W; WORDS]; N] {
    /// Item `k` has the bits whose position has bit `k` clear.
    const CLEAR: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];
    let low_bits = W::BITS.ilog2();
    let spread = |bit| -> [W; N] { generate(|share| index[share].spread(bit)) };
    let positions_agreeing_in = |bit| {
        let mut positions = spread(bit);
        positions[0] = positions[0].map(|share| share ^ CLEAR[bit as usize]);
        positions
    };

    let mut words = [positions_agreeing_in(0); WORDS];
    for bit in 1..low_bits {
        words[0] = and(words[0], positions_agreeing_in(bit), rng);
    }
    for bit in 0..WORDS.ilog2() {
        let set = spread(low_bits + bit);
        let (lower, upper) = words.split_at_mut(1 << bit);
        for (lower, upper) in lower.iter_mut().zip(upper) {
            *upper = and(*lower, set, rng);
            *lower = xor(*lower, *upper);
        }
    }
    // The barriers keep the transposition from loading two shares into one vector.
    generate(|share| generate(|word| words[word][share].xor(W::constant(0))))
}

#[cfg(test)]
mod tests {
    use chacha20::ChaCha8Rng;
    use rand_core::{Rng, SeedableRng};

    use super::super::probing::{Probed, check_three_shares, check_two_shares};
    use super::*;

    /// A look-up in a small table, with every gate of its linear step recorded.
    fn small<W: Share, const N: usize, const WORDS: usize>(
        [index]: [[W; N]; 1],
        rng: &mut impl Random<W>,
    ) -> [W; N] {
        let apply = |code: &[W; WORDS]| {
            let mut diagonals = 0xa4a8_d57b_5b5d_193b_u64;
            let mut sum = W::constant(0);
            for _ in 0..2 {
                sum = sum.rotl_by(W::constant(1));
                for word in code {
                    diagonals >>= W::BITS;
                    sum = sum.xor(word.and(W::constant(diagonals as u32)));
                }
            }
            sum
        };
        look_up(index, apply, rng)
    }

    struct Zeros;

    impl<W: Share> Random<W> for Zeros {
        fn draw(&mut self) -> W {
            W::constant(0)
        }
    }

    #[test]
    fn look_up_is_pini() {
        assert_eq!(check_two_shares::<Probed<4>, 1>(small::<_, 2, 2>), Ok(()));
        assert_eq!(check_two_shares::<Probed<3>, 1>(small::<_, 2, 4>), Ok(()));
        assert_eq!(check_three_shares::<Probed<4>, 1>(small::<_, 3, 2>), Ok(()));
    }

    #[test]
    fn look_up_without_masks_is_caught() {
        assert!(check_two_shares::<Probed<4>, 1>(|x, _| small::<_, 2, 2>(x, &mut Zeros)).is_err());
        assert!(
            check_three_shares::<Probed<4>, 1>(|x, _| small::<_, 3, 2>(x, &mut Zeros)).is_err()
        );
    }

    #[test]
    fn finds_every_entry_whatever_the_higher_bits() {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let entries: [[u32; 256]; 2] = generate(|_| generate(|_| rng.next_u32()));
        let halves = entries.each_ref().map(Diagonals::new);
        for (index, &entry) in (0..).zip(entries.as_flattened()) {
            let shares = Boolean::<3>::mask(index | rng.next_u32() << 9, rng);
            assert_eq!(Diagonals::look_up_in_halves(&halves, shares, rng).unmask(rng), entry);
            assert_eq!(halves[index as usize / 256].look_up(shares, rng).unmask(rng), entry);
        }
    }
}
