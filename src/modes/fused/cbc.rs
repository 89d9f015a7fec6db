//! CBC on the AES instructions.

use core::slice;

use crate::direction::{Decrypt, Encrypt};
use crate::simd::aes::{
    Aes, AesKernel, Pass, RoundKeys, SplitKeys, each_register, load_pass, store_pass,
};
use crate::simd::{Simd, Vector};
use crate::words::Block;

/// Encrypts `blocks` after the ciphertext block `chain`, and leaves their last one there.
#[cfg_attr(aes_finalists_on_demand, inline)]
pub(in crate::modes) fn cbc_encrypt(keys: &RoundKeys<'_>, chain: &mut Block, blocks: &mut [Block]) {
    keys.instructions.run_narrow(Encryption { keys, chain, blocks });
}

/// The inverse of [`cbc_encrypt`].
#[cfg_attr(aes_finalists_on_demand, inline)]
pub(in crate::modes) fn cbc_decrypt(keys: &RoundKeys<'_>, chain: &mut Block, blocks: &mut [Block]) {
    keys.instructions.run(Decryption { keys, chain, blocks });
}

struct Encryption<'a> {
    keys: &'a RoundKeys<'a>,
    chain: &'a mut Block,
    blocks: &'a mut [Block],
}

impl AesKernel for Encryption<'_> {
    /// The next plaintext and the first key go into the key of the last round, so that nothing but
    /// rounds lies on the chain.
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let Self { keys, chain, blocks } = self;
        let Some(plaintext) = blocks.first() else { return };
        let (simd, SplitKeys { first, extra, middle, last }) =
            (aes.simd(), keys.split::<Encrypt>());
        let mut state = simd.broadcast(chain) ^ simd.broadcast(plaintext) ^ simd.broadcast(first);
        for i in 0..blocks.len() {
            for key in extra {
                state = aes.round::<Encrypt>(state, simd.broadcast(key));
            }
            for key in middle {
                state = aes.round::<Encrypt>(state, simd.broadcast(key));
            }
            // The last block has no successor, and any block will do in its place.
            let next = simd.broadcast(&blocks[(i + 1).min(blocks.len() - 1)]);
            let whitened = next ^ simd.broadcast(first);
            state = aes.last_round::<Encrypt>(state, (whitened ^ simd.broadcast(last)).opaque());
            (state ^ whitened).store(&mut blocks[i..=i]);
        }
        *chain = blocks[blocks.len() - 1];
    }
}

struct Decryption<'a> {
    keys: &'a RoundKeys<'a>,
    chain: &'a mut Block,
    blocks: &'a mut [Block],
}

impl AesKernel for Decryption<'_> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let Self { keys, chain, blocks } = self;
        let mut pass = DecryptionPass { keys, chain: aes.simd().broadcast(chain) };
        pass.passes(aes, blocks);
        pass.chain.store(slice::from_mut(chain));
    }
}

struct DecryptionPass<'a, S: Simd> {
    keys: &'a RoundKeys<'a>,
    /// In every segment.
    chain: S::Lanes,
}

impl<A: Aes> Pass<A> for DecryptionPass<'_, A::Simd> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]) {
        let (simd, Some(last)) = (aes.simd(), blocks.last()) else { return };
        let mut state = self.keys.crypt::<A, Decrypt, N>(aes, load_pass(aes, blocks));
        let from_chain = aes.shift_in(self.chain, simd.load(blocks));
        self.chain = simd.broadcast(last);
        each_register::<A, N>(
            blocks.len(),
            inlined!(|i, at| {
                let before = if i == 0 { from_chain } else { simd.load(&blocks[at.start - 1..]) };
                state[i] = state[i] ^ before;
            }),
        );
        store_pass::<A, N>(state, blocks);
    }
}
