//! The key schedule on the AES instructions, four columns at a time.

use super::wide_orders::EvenOdd;
use crate::direction::Encrypt;
use crate::rijndael::kernels::shuffles::{NOTHING, halves};
use crate::rijndael::key_schedule::{ROUND_CONSTANTS, Schedule};
use crate::rijndael::spec::MAX_ROUND_KEYS;
use crate::simd::aes::{Aes, AesKernel, Lanes};
use crate::simd::{AesInstructions, Simd, Vector};
use crate::words::Register;

/// Fills a blank schedule from a legal key. Keys of 32-byte blocks are in the order [`EvenOdd`].
#[inline(always)]
pub(crate) fn expand<const BLOCK: usize>(
    aes: AesInstructions,
    key: &[u8],
    schedule: &mut Schedule<BLOCK>,
) {
    let bytes = schedule.keys.as_flattened_mut().as_flattened_mut();
    expand_bytes(aes, Expand { key, block_len: BLOCK, rounds: schedule.rounds, bytes });
}

fn expand_bytes(aes: AesInstructions, kernel: Expand<'_>) {
    aes.run_narrow(kernel);
}

struct Expand<'a> {
    key: &'a [u8],
    block_len: usize,
    rounds: usize,
    /// The keys of both directions.
    bytes: &'a mut [u8],
}

impl AesKernel for Expand<'_> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let Self { key, block_len, rounds, bytes } = self;
        /// The bytes in a schedule for 16-byte blocks.
        const NARROW: usize = 2 * MAX_ROUND_KEYS * 16;
        // The first arms, for AES-128 and AES-256, are the same as the last, but are compiled for
        // their sizes.
        match (block_len, key.len(), bytes.len()) {
            (16, 16, NARROW) => expand_sized(aes, key, 16, 10, bytes),
            (16, 32, NARROW) => expand_sized(aes, key, 16, 14, bytes),
            _ => expand_sized(aes, key, block_len, rounds, bytes),
        }
    }
}

#[inline(always)]
fn expand_sized<A: Aes>(aes: A, key: &[u8], block_len: usize, rounds: usize, bytes: &mut [u8]) {
    let simd = aes.simd();
    let store = |x: Lanes<A>, to: &mut [u8]| x.store(to[..16].as_chunks_mut().0);

    // A group is as long as the key: four columns in `low`, and any others at the top of `high`.
    // The last group may run over into the inverse keys, which come later.
    let spare_bytes = 32 - key.len() as u8;
    let own = simd.broadcast(&generate!(|i| if i as u8 >= spare_bytes { 0xff } else { 0 }));
    let (mut low, mut high) = (simd.broadcast(halves(key)[0]), simd.broadcast(halves(key)[1]));
    let (mut at, end) = (0, block_len * (rounds + 1));
    for &constant in &ROUND_CONSTANTS {
        if key.len() > 16 {
            store(high, &mut bytes[at + key.len() - 16..]);
        }
        store(low, &mut bytes[at..]);
        at += key.len();
        if at >= end {
            break;
        }
        // With four equal columns, the instruction's ShiftRows does nothing.
        let last = if key.len() > 16 { high } else { low };
        let rotated = last.shuffle(simd.splat(0x0c0f_0e0d));
        let constant = simd.splat(constant.into());
        low = running_xor(simd, low) ^ aes.last_round::<Encrypt>(rotated, constant);
        let mut feedback = low.shuffle(simd.splat(0x0f0e_0d0c));
        if key.len() > 24 {
            feedback = aes.last_round::<Encrypt>(feedback, simd.splat(0));
        }
        high = running_xor(simd, high & own) ^ feedback;
    }

    let (forward, inverse) = bytes.split_at_mut(MAX_ROUND_KEYS * block_len);
    for round in 0..rounds + 1 {
        let from = halves(&forward[(rounds - round) * block_len..][..block_len]);
        for (half, offset) in from.into_iter().zip([0, block_len - 16]) {
            let key = simd.broadcast(half);
            let key = if round == 0 || round == rounds { key } else { aes.unmix_columns(key) };
            store(key, &mut inverse[round * block_len + offset..]);
        }
    }

    if block_len == 32 {
        for key in bytes.as_chunks_mut::<32>().0 {
            let halves = generate!(|half| simd.broadcast(halves(key)[half]));
            let [even, odd] = EvenOdd::<Encrypt>::of_halves(simd, halves);
            store(even, key);
            store(odd, &mut key[16..]);
        }
    }
}

/// XORs into each column all those before it.
#[inline(always)]
fn running_xor<S: Simd>(simd: S, x: S::Lanes) -> S::Lanes {
    let up_one = generate!(|i| if i < 4 { NOTHING } else { i as u8 - 4 });
    let x = x ^ x.shuffle(simd.broadcast(&up_one));
    x ^ simd.splat(0).zip_low_64(x)
}
