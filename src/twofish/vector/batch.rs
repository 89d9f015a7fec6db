//! One block for each byte of a register: `g` on byte planes, and the rest on words.

use core::hint::black_box;

use super::{Sboxes, mds_planes};
use crate::engine::scan::{
    Scan, ScanTable, bytes_to_words, load_batch, store_batch, words_to_bytes,
};
use crate::engine::{Block, Native, Simd, generate};
use crate::twofish::key_schedule::Subkeys;
use crate::twofish::rounds::{Direction, Network, ROUNDS, mix};
use crate::twofish::several::Several;

/// Takes up to `4 * S::LANES` blocks through the cipher.
#[inline(always)]
pub fn run<S: Simd, D: Direction>(
    simd: S,
    subkeys: &Subkeys,
    sboxes: &Sboxes,
    blocks: &mut [Block],
) {
    let [a, b, c, d] = load_batch(simd, blocks);
    let words = [Several(a), Several(b), Several(c), Several(d)];
    let [a, b, c, d] = D::run(&mut Batch { simd, subkeys, sboxes }, words, ROUNDS);
    store_batch(simd, &[a.0, b.0, c.0, d.0], blocks);
}

#[inline(always)]
fn scan<V: Scan>(plane: V, table: &ScanTable) -> V {
    V::scan(&plane.indices(), table)
}

struct Batch<'k, S> {
    simd: S,
    subkeys: &'k Subkeys,
    sboxes: &'k Sboxes,
}

impl<S: Simd> Batch<'_, S> {
    #[inline(always)]
    fn g(&self, [x0, x1, x2, x3]: [S::Lanes; 4]) -> [S::Lanes; 4] {
        // The barrier keeps the compiler from copying the tables to the stack.
        let [s0, s1, s2, s3] = black_box(self.sboxes);
        let entries = [scan(x0, s0), scan(x1, s1), scan(x2, s2), scan(x3, s3)];
        bytes_to_words(mds_planes(self.simd, entries))
    }
}

impl<S: Simd> Network for Batch<'_, S> {
    type Word = Several<S::Lanes, 4>;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [Self::Word; 2] {
        let [even, odd] = self.subkeys.0[pair];
        [Several([self.simd.splat(even); 4]), Several([self.simd.splat(odd); 4])]
    }

    #[inline(always)]
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> [Self::Word; 2] {
        let t0 = self.g(words_to_bytes(self.simd, a.0));
        let [b0, b1, b2, b3] = words_to_bytes(self.simd, b.0);
        let t1 = self.g([b3, b0, b1, b2]);
        let [k0, k1] = self.subkeys.of_round(round);
        let keys = [self.simd.splat(k0), self.simd.splat(k1)];
        Several::unzip(generate(
            #[inline(always)]
            |i| mix(&mut Native(self.simd), [t0[i], t1[i]], keys),
        ))
    }
}
