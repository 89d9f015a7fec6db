//! One block for each byte of a register: `g` on byte planes, and the rest on words.

use core::ops::{BitXor, Not};

use super::{Sboxes, mds_planes};
use crate::engine::scan::{Scan, bytes_to_words, load_batch, store_batch, words_to_bytes};
use crate::engine::{Block, Native, Simd, Word, generate};
use crate::twofish::key_schedule::Subkeys;
use crate::twofish::rounds::{Direction, Network, ROUNDS, mix};

/// Takes up to `4 * S::LANES` blocks through the cipher.
#[inline(always)]
pub fn run<S: Simd, D: Direction>(
    simd: S,
    subkeys: &Subkeys,
    sboxes: &Sboxes,
    blocks: &mut [Block],
) {
    let [a, b, c, d] = load_batch(simd, blocks);
    let words = [Four(a), Four(b), Four(c), Four(d)];
    let [a, b, c, d] = D::run(&mut Batch { simd, subkeys, sboxes }, words, ROUNDS);
    store_batch(simd, &[a.0, b.0, c.0, d.0], blocks);
}

struct Batch<'k, S> {
    simd: S,
    subkeys: &'k Subkeys,
    sboxes: &'k Sboxes,
}

impl<S: Simd> Batch<'_, S> {
    #[inline(always)]
    fn g(&self, planes: [S::Lanes; 4]) -> [S::Lanes; 4] {
        let entries = generate(
            #[inline(always)]
            |i| S::Lanes::scan(&planes[i].indices(), &self.sboxes[i]),
        );
        bytes_to_words(mds_planes(self.simd, entries))
    }
}

impl<S: Simd> Network for Batch<'_, S> {
    type Word = Four<S::Lanes>;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [Self::Word; 2] {
        let [even, odd] = self.subkeys.0[pair];
        [Four([self.simd.splat(even); 4]), Four([self.simd.splat(odd); 4])]
    }

    #[inline(always)]
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> [Self::Word; 2] {
        let t0 = self.g(words_to_bytes(self.simd, a.0));
        let [b0, b1, b2, b3] = words_to_bytes(self.simd, b.0);
        let t1 = self.g([b3, b0, b1, b2]);
        let [k0, k1] = self.subkeys.of_round(round);
        let keys = [self.simd.splat(k0), self.simd.splat(k1)];
        let [w, x, y, z] = generate(
            #[inline(always)]
            |i| mix(&mut Native(self.simd), [t0[i], t1[i]], keys),
        );
        [Four([w[0], x[0], y[0], z[0]]), Four([w[1], x[1], y[1], z[1]])]
    }
}

/// Four registers that act as one.
#[derive(Clone, Copy)]
struct Four<W>([W; 4]);

impl<W: Word> Four<W> {
    #[inline(always)]
    fn map(self, f: impl Fn(W) -> W) -> Self {
        Self(generate(
            #[inline(always)]
            |i| f(self.0[i]),
        ))
    }
}

impl<W: Word> BitXor for Four<W> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(generate(
            #[inline(always)]
            |i| self.0[i] ^ other.0[i],
        ))
    }
}

impl<W: Word> Not for Four<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(
            #[inline(always)]
            |w| !w,
        )
    }
}

impl<W: Word> Word for Four<W> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.map(
            #[inline(always)]
            |w| w.shl(distance),
        )
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self.map(
            #[inline(always)]
            |w| w.shr(distance),
        )
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.map(
            #[inline(always)]
            |w| w.rotl(distance),
        )
    }
}
