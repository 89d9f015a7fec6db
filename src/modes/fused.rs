//! CTR and XTS between the loads, rounds and stores of the AES instructions.
//!
//! Those are so fast that a trip through memory for keystream or tweaks would cost as much again.
//! The other ciphers lose little by it, and go through their batch methods.

use core::marker::PhantomData;

use super::counter::Counters;
use super::tweak::{Tweaks, double};
use crate::direction::{AnyDirection, Decrypt, Direction, Encrypt};
use crate::low::memory::Secret;
use crate::simd::aes::{Aes, AesKernel, MOST_IN_A_PASS, Pass, RoundKeys};
use crate::simd::{Simd, load_registers, store_registers};
use crate::words::Block;

/// XORs `run` with the encryptions of the counters from `first`, whose last word wraps.
pub(super) fn ctr(keys: RoundKeys<'_>, first: &Block, run: &mut [Block]) {
    keys.instructions.run(Ctr { keys, first, run });
}

struct Ctr<'a> {
    keys: RoundKeys<'a>,
    first: &'a Block,
    run: &'a mut [Block],
}

impl AesKernel for Ctr<'_> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        CtrPass { keys: self.keys, counters: Counters::new(aes.simd(), self.first) }
            .passes(aes, self.run);
    }
}

struct CtrPass<'a, S: Simd> {
    keys: RoundKeys<'a>,
    counters: Counters<S>,
}

impl<A: Aes> Pass<A> for CtrPass<'_, A::Simd> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]) {
        let keystream = self.keys.crypt::<A, Encrypt, N>(aes, generate!(|_| self.counters.take()));
        let data: [_; N] = load_registers(aes.simd(), blocks);
        store_registers::<_, N>(aes.simd(), generate!(|i| data[i] ^ keystream[i]), blocks);
    }
}

/// Runs the cipher on `run` between two XORs with the tweaks from `seed`.
///
/// A caller that wants the tweak after the last one passes `next`, and at least one block.
pub(super) fn xts(
    keys: RoundKeys<'_>,
    direction: AnyDirection,
    seed: &Block,
    run: &mut [Block],
    next: Option<&mut Block>,
) {
    let last = run.len().wrapping_sub(1) % MOST_IN_A_PASS;
    let mut crypt = |latest| match direction {
        AnyDirection::Encrypt => keys.instructions.run(Xts::<Encrypt> {
            keys,
            seed,
            run,
            latest,
            direction: PhantomData,
        }),
        AnyDirection::Decrypt => keys.instructions.run(Xts::<Decrypt> {
            keys,
            seed,
            run,
            latest,
            direction: PhantomData,
        }),
    };
    let Some(next) = next else { return crypt(None) };
    let mut latest = Secret::new([[0; 16]; MOST_IN_A_PASS]);
    crypt(Some(&mut *latest));
    *next = latest[last];
    double(next);
}

/// The tweak of block `j` is at `j % MOST_IN_A_PASS`, until a later one replaces it.
type Latest = [Block; MOST_IN_A_PASS];

struct Xts<'a, D> {
    keys: RoundKeys<'a>,
    seed: &'a Block,
    run: &'a mut [Block],
    latest: Option<&'a mut Latest>,
    direction: PhantomData<D>,
}

impl<D: Direction> AesKernel for Xts<'_, D> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let Self { keys, seed, run, latest, direction } = self;
        XtsPass { keys, tweaks: Tweaks::new(aes.simd(), seed), latest, done: 0, direction }
            .passes(aes, run);
    }
}

struct XtsPass<'a, S: Simd, D> {
    keys: RoundKeys<'a>,
    tweaks: Tweaks<S>,
    latest: Option<&'a mut Latest>,
    /// The number of blocks in earlier passes.
    done: usize,
    direction: PhantomData<D>,
}

impl<A: Aes, D: Direction> Pass<A> for XtsPass<'_, A::Simd, D> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]) {
        let (simd, tweaks) = (aes.simd(), self.tweaks.take::<N>());
        if let Some(latest) = &mut self.latest {
            store_registers(simd, tweaks, &mut latest[self.done % MOST_IN_A_PASS..]);
            self.done += blocks.len();
        }
        let data: [_; N] = load_registers(simd, blocks);
        let state = self.keys.crypt::<A, D, N>(aes, generate!(|i| data[i] ^ tweaks[i]));
        store_registers::<_, N>(simd, generate!(|i| state[i] ^ tweaks[i]), blocks);
    }
}
