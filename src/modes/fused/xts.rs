//! XTS on the AES instructions.

use core::marker::PhantomData;

use crate::direction::{AnyDirection, Decrypt, Direction, Encrypt};
use crate::modes::xor::xor_short;
use crate::modes::xts::tweak::Tweaks;
use crate::simd::Simd;
use crate::simd::aes::{Aes, AesKernel, Pass, RoundKeys, load_pass, store_pass};
use crate::words::Block;

/// Runs the cipher between two XORs with the tweaks, on `run_len` blocks for each seed.
#[cfg_attr(aes_finalists_on_demand, inline)]
pub(in crate::modes) fn xts(
    keys: &RoundKeys<'_>,
    direction: AnyDirection,
    seeds: &[Block],
    run_len: usize,
    mut blocks: &mut [Block],
) {
    for seed in seeds {
        let run;
        (run, blocks) = blocks.split_at_mut(run_len);
        match direction {
            AnyDirection::Encrypt => crypt::<Encrypt>(keys, seed, run),
            AnyDirection::Decrypt => crypt::<Decrypt>(keys, seed, run),
        }
    }
}

#[inline(always)]
fn crypt<D: Direction>(keys: &RoundKeys<'_>, seed: &Block, run: &mut [Block]) {
    if let [block] = run {
        xor_short(block, seed);
        *block = keys.crypt_block::<D>(*block);
        xor_short(block, seed);
    } else {
        keys.instructions.run(Xts::<D> { keys, seed, run, direction: PhantomData });
    }
}

struct Xts<'a, D> {
    keys: &'a RoundKeys<'a>,
    seed: &'a Block,
    run: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> AesKernel for Xts<'_, D> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let Self { keys, seed, run, direction } = self;
        XtsPass { keys, tweaks: Tweaks::new(aes.simd(), seed), direction }.passes(aes, run);
    }
}

struct XtsPass<'a, S: Simd, D> {
    keys: &'a RoundKeys<'a>,
    tweaks: Tweaks<S>,
    direction: PhantomData<D>,
}

impl<A: Aes, D: Direction> Pass<A> for XtsPass<'_, A::Simd, D> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]) {
        let (tweaks, data) = (self.tweaks.take::<N>(), load_pass::<A, N>(aes, blocks));
        let state = self.keys.crypt::<A, D, N>(aes, generate!(|i| data[i] ^ tweaks[i]));
        store_pass::<A, N>(generate!(|i| state[i] ^ tweaks[i]), blocks);
    }
}
