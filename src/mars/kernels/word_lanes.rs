//! The engine of vector kernels that fill several registers with each word.

use crate::direction::AnyDirection;
use crate::mars::rounds::{self, Adder, Engine, Mixing};
use crate::mars::spec::{CORE_ROUNDS, Subkeys};
use crate::simd::Simd;
use crate::words::{Alu, Block, Interleaved, Register, Word};

/// The steps in which kernels differ: those that use the S-box.
pub(crate) trait BatchSbox<S: Simd, const N: usize>: Sized {
    /// See [`Engine::entry`].
    fn entry(simd: S, index: [S::Lanes; N]) -> [S::Lanes; N];

    /// See [`Engine::mix`].
    fn mix(batch: &mut Batch<S, Self, N>, mixing: Mixing, state: State<S, N>) -> State<S, N>;
}

pub(crate) type State<S, const N: usize> = [Interleaved<<S as Register>::Lanes, N>; 4];

pub(crate) struct Batch<S, B, const N: usize>(pub S, pub B);

impl<S: Simd, B: BatchSbox<S, N>, const N: usize> Batch<S, B, N> {
    /// Encrypts or decrypts up to `N * S::LANES` blocks.
    #[inline(always)]
    pub fn crypt(mut self, keys: &Subkeys, direction: AnyDirection, blocks: &mut [Block]) {
        let simd = self.0;
        simd.enter(inlined!(move || {
            let mut state = [Interleaved([simd.splat(0); N]); 4];
            for (i, blocks) in blocks.chunks(S::LANES).take(N).enumerate() {
                for (group, word) in state.iter_mut().zip(simd.load_words(blocks)) {
                    group.0[i] = word;
                }
            }
            let [a, b, c, d] = rounds::crypt(&mut self, keys, CORE_ROUNDS, direction, state);
            for (i, blocks) in blocks.chunks_mut(S::LANES).take(N).enumerate() {
                simd.store_words([a.0[i], b.0[i], c.0[i], d.0[i]], blocks);
            }
        }));
    }
}

impl<S: Simd, B, const N: usize> Adder for Batch<S, B, N> {
    type Word = Interleaved<S::Lanes, N>;

    #[inline(always)]
    fn rotl(word: Self::Word, distance: u32) -> Self::Word {
        Interleaved(generate!(|i| word.0[i].rotl(distance)))
    }

    #[inline(always)]
    fn add(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.zip(b, inlined!(|a, b| a.add(b)))
    }

    #[inline(always)]
    fn sub(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.zip(b, inlined!(|a, b| a.sub(b)))
    }
}

impl<S: Simd, B: BatchSbox<S, N>, const N: usize> Engine for Batch<S, B, N> {
    type Key = u32;

    #[inline(always)]
    fn subkey(&mut self, key: &u32) -> Self::Word {
        Interleaved([self.0.splat(*key); N])
    }

    #[inline(always)]
    fn mul(&mut self, a: Self::Word, b: Self::Word) -> Self::Word {
        a.zip(b, inlined!(|a, b| a.mul(b)))
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        word.zip(amount, inlined!(|a, b| a.rotl_by(b)))
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn entry(&mut self, index: Self::Word) -> Self::Word {
        Interleaved(B::entry(self.0, index.0))
    }

    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    fn mix(&mut self, mixing: Mixing, state: State<S, N>) -> State<S, N> {
        B::mix(self, mixing, state)
    }
}
