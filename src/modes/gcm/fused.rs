//! GCM on the AES instructions.
//!
//! Sealing hashes earlier ciphertext among the rounds for later blocks. Opening does not, since it
//! may write no plaintext before it has checked the tag.

use super::BLOCK;
use super::format::{authenticate, first_counter};
use super::hash_key::{HashKey, lengths};
use super::products::{GROUP, Powers, Sum, each_of_step, load_digest, registers, store_digest};
use crate::Error;
use crate::direction::Encrypt;
use crate::low::memory::{Secret, scrubbed};
use crate::modes::counter::{Counters, later};
use crate::modes::fused::ctr;
use crate::modes::xor::xor_short;
use crate::simd::aes::{Aes, Lanes, RoundKeys, SplitKeys};
use crate::simd::carryless::{Carryless, JointKernel};
use crate::simd::{Simd, Vector, VectorOnly};
use crate::words::{Block, Register};

pub(super) struct Fused<'a> {
    pub hash_key: &'a HashKey,
    pub keys: &'a RoundKeys<'a>,
}

impl Fused<'_> {
    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn seal(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8]) -> Block {
        let Self { hash_key, keys } = *self;
        let first = first_counter(hash_key, nonce);
        let mut digest = hash_key.begin(aad);
        let (mut encrypted, mut hashed) = (0, 0);
        let (groups, _) = bytes.as_chunks_mut().0.as_chunks_mut::<GROUP>();
        if let (Some(multipliers), [lead, _, ..]) = (hash_key.multipliers, &mut *groups) {
            ctr(keys, &first, 1, lead);
            let blocks = groups.as_flattened_mut();
            (encrypted, hashed) = (blocks.len(), blocks.len() - GROUP);
            let (powers, first) = (&hash_key.powers, &*first);
            let kernel = Interleaved { keys, powers, first, digest: &mut digest, blocks };
            let run = || multipliers.run_with(keys.instructions, kernel);
            // The kernel spills its counter, which for other nonces gives the hash key away.
            if nonce.len() == 12 { run() } else { scrubbed(run) }
        }
        self.apply_keystream(&first, encrypted, bytes);
        hash_key.absorb(&mut digest, &bytes[hashed * BLOCK..], Some(lengths(aad, bytes)));
        let mut tag = keys.crypt_block::<Encrypt>(*first);
        xor_short(&mut tag, &*digest);
        tag
    }

    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn open(
        &self,
        nonce: &[u8],
        aad: &[u8],
        bytes: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        let first = first_counter(self.hash_key, nonce);
        let mut digest = self.hash_key.hash(aad, bytes);
        authenticate(&mut digest, &Secret::new(self.keys.crypt_block::<Encrypt>(*first)), tag)?;
        self.apply_keystream(&first, 0, bytes);
        Ok(())
    }

    /// XORs all but the first `done` blocks of a message with its keystream.
    #[inline]
    fn apply_keystream(&self, first: &Block, done: usize, bytes: &mut [u8]) {
        let (blocks, partial) = bytes.as_chunks_mut();
        if !partial.is_empty() {
            let keystream = self.keys.crypt_block::<Encrypt>(later(first, 1 + blocks.len()));
            xor_short(partial, &*Secret::new(keystream));
        }
        if done < blocks.len() {
            ctr(self.keys, first, 1 + done, &mut blocks[done..]);
        }
    }
}

/// Takes whole groups, of which the first is ciphertext already. Encrypts the others, and hashes
/// all but the last.
struct Interleaved<'a> {
    keys: &'a RoundKeys<'a>,
    powers: &'a VectorOnly<Powers>,
    /// The counter before that of the first block.
    first: &'a Block,
    digest: &'a mut Block,
    blocks: &'a mut [Block],
}

impl JointKernel for Interleaved<'_> {
    #[inline(always)]
    fn run<A: Aes, M: Carryless<Simd = A::Simd>>(self, aes: A, multiplier: M) {
        let (simd, segments) = (aes.simd(), A::Simd::SEGMENTS);
        let SplitKeys { first, extra, middle, last } = self.keys.split::<Encrypt>();
        let mut counters = Counters::new(simd, self.first, 1 + GROUP);
        let mut digest = load_digest(simd, self.digest);
        let (mut rest, registers) = (self.blocks, const { registers::<A::Simd>() });
        while rest.len() >= GROUP + registers * segments {
            let (behind, ahead) = rest.split_at_mut(GROUP);
            let mut state = [simd.broadcast(first); 8];
            each_of_step::<A::Simd>(inlined!(|i, _| state[i] = state[i] ^ counters.take()));
            for key in extra {
                round(aes, multiplier, &mut state, key);
            }
            let mut sum = Sum::new(multiplier, self.powers.get(simd), digest, registers * segments);
            each_of_step::<A::Simd>(inlined!(|i, at| {
                round(aes, multiplier, &mut state, &middle[i]);
                sum.add(&behind[at]);
            }));
            for key in &middle[registers..] {
                round(aes, multiplier, &mut state, key);
            }
            digest = sum.reduce();
            let last = simd.broadcast(last);
            each_of_step::<A::Simd>(inlined!(|i, at| {
                let blocks = &mut ahead[at];
                aes.last_round::<Encrypt>(state[i], last ^ simd.load(blocks)).store(blocks);
            }));
            rest = &mut rest[registers * segments..];
        }
        store_digest(simd, digest, self.digest);
    }
}

/// The barriers stand between the instruction and the key. So if the instruction adds a key first,
/// this one can still join the next round.
#[inline(always)]
fn round<A: Aes, M: Carryless<Simd = A::Simd>>(
    aes: A,
    multiplier: M,
    state: &mut [Lanes<A>; 8],
    key: &Block,
) {
    let (key, zero) = (aes.simd().broadcast(key), aes.simd().splat(0));
    let [within, after] = if A::ADDS_KEY_FIRST { [zero, key] } else { [key, zero] };
    each_of_step::<A::Simd>(inlined!(|i, _| {
        state[i] = multiplier.in_order(aes.round::<Encrypt>(state[i], within)) ^ after;
    }));
}
