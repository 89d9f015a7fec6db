//! One block for each byte of a register: `g` on byte planes, and the rest on words.

use core::hint::black_box;

use crate::direction::Direction;
use crate::simd::scan::{ScanTable, bytes_to_words, words_to_bytes};
use crate::simd::{Simd, Vector};
use crate::twofish::key_schedule::Subkeys;
use crate::twofish::rounds::{self, Network, mix};
use crate::twofish::sbox::scan_tables::{Sboxes, mds_planes};
use crate::twofish::spec::ROUNDS;
use crate::words::{Block, Interleaved, Native, Word};

/// Takes up to `N * S::LANES` blocks through the cipher. `N` is 4, or 2 for half a batch.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub fn run<S: Simd, D: Direction, const N: usize>(
    simd: S,
    subkeys: &Subkeys,
    sboxes: &Sboxes,
    blocks: &mut [Block],
) {
    let mut words = [Interleaved([simd.splat(0); N]); 4];
    for (group, blocks) in blocks.chunks(S::LANES).take(N).enumerate() {
        for (word, register) in words.iter_mut().zip(simd.load_words(blocks)) {
            word.0[group] = register;
        }
    }
    let [a, b, c, d] =
        rounds::crypt::<D, _>(&mut Batch::<S, N> { simd, subkeys, sboxes }, words, ROUNDS);
    for (group, blocks) in blocks.chunks_mut(S::LANES).take(N).enumerate() {
        simd.store_words([a.0[group], b.0[group], c.0[group], d.0[group]], blocks);
    }
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn scan<V: Vector>(plane: V, table: &ScanTable) -> V {
    V::scan(&plane.indices(), table).settled()
}

struct Batch<'k, S, const N: usize> {
    simd: S,
    subkeys: &'k Subkeys,
    sboxes: &'k Sboxes,
}

impl<S: Simd, const N: usize> Batch<'_, S, N> {
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn g(&self, [x0, x1, x2, x3]: [S::Lanes; 4]) -> [S::Lanes; 4] {
        // The barrier keeps the compiler from copying the tables to the stack.
        let [s0, s1, s2, s3] = black_box(self.sboxes);
        let entries = [scan(x0, s0), scan(x1, s1), scan(x2, s2), scan(x3, s3)];
        bytes_to_words(mds_planes(self.simd, entries))
    }
}

impl<S: Simd, const N: usize> Network for Batch<'_, S, N> {
    type Word = Interleaved<S::Lanes, N>;

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn whitening(&mut self, pair: usize) -> [Self::Word; 2] {
        let [even, odd] = self.subkeys.0[pair];
        Interleaved::unzip([[self.simd.splat(even), self.simd.splat(odd)]; N])
    }

    #[inline(always)]
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> [Self::Word; 2] {
        let (t0, t1) = if let (Some(&a), Some(&b)) = (a.0.first_chunk(), b.0.first_chunk()) {
            let t0 = self.g(words_to_bytes(self.simd, a));
            let [b0, b1, b2, b3] = words_to_bytes(self.simd, b);
            (t0, self.g([b3, b0, b1, b2]))
        } else {
            // In half a batch, both words fit in one set of planes.
            let words = [a.0[0], a.0[1], b.0[0].rotl(8), b.0[1].rotl(8)];
            let t @ [a0, a1, b0, b1] = self.g(words_to_bytes(self.simd, words));
            (t, [b0, b1, a0, a1])
        };
        let [k0, k1] = self.subkeys.of_round(round);
        let keys = [self.simd.splat(k0), self.simd.splat(k1)];
        Interleaved::unzip(generate!(|i| mix(&mut Native(self.simd), [t0[i], t1[i]], keys)))
    }
}
