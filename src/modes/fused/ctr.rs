//! Counter mode on the AES instructions.

use crate::direction::Encrypt;
use crate::modes::counter::Counters;
use crate::simd::aes::{Aes, AesKernel, Pass, RoundKeys, each_register};
use crate::simd::{Simd, Vector};
use crate::words::Block;

/// XORs `run` with the encryptions of the counters from the one `skipped` blocks after `first`.
/// Only their last word counts, and it wraps.
#[cfg_attr(aes_finalists_on_demand, inline)]
pub(in crate::modes) fn ctr(
    keys: &RoundKeys<'_>,
    first: &Block,
    skipped: usize,
    run: &mut [Block],
) {
    keys.instructions.run(Ctr { keys, first, skipped, run });
}

struct Ctr<'a> {
    keys: &'a RoundKeys<'a>,
    first: &'a Block,
    skipped: usize,
    run: &'a mut [Block],
}

impl AesKernel for Ctr<'_> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        CtrPass { keys: self.keys, counters: Counters::new(aes.simd(), self.first, self.skipped) }
            .passes(aes, self.run);
    }
}

struct CtrPass<'a, S: Simd> {
    keys: &'a RoundKeys<'a>,
    counters: Counters<S>,
}

impl<A: Aes> Pass<A> for CtrPass<'_, A::Simd> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]) {
        let keystream = self.keys.crypt::<A, Encrypt, N>(aes, generate!(|_| self.counters.take()));
        each_register::<A, N>(
            blocks.len(),
            inlined!(|i, at| {
                let blocks = &mut blocks[at];
                (aes.simd().load(blocks) ^ keystream[i]).store(blocks);
            }),
        );
    }
}
