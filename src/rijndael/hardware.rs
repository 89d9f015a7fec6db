//! Kernels on the AES instructions, for every block size.

use core::any::Any;

use super::key_schedule::{ROUND_CONSTANTS, Schedule};
use super::shuffles::{WideShift, halves, join, split};
use super::{FORWARD, INVERSE, MAX_ROUND_KEYS};
use crate::engine::aes::{Aes, AesKernel, Instructions, Lanes};
use crate::engine::simd::{load_registers, store_registers};
use crate::engine::{Block, Register, Simd, Vector, generate};

/// Encrypts or decrypts `blocks`.
#[inline(always)]
pub(super) fn crypt<const BLOCK: usize, const DECRYPT: bool>(
    aes: Instructions,
    schedule: &Schedule<BLOCK>,
    blocks: &mut [[u8; BLOCK]],
) {
    let bytes = blocks.as_flattened_mut();
    match (<dyn Any>::downcast_ref::<Schedule<16>>(schedule), bytes.as_chunks_mut().0) {
        (Some(schedule), [block]) if DECRYPT => decrypt_block(aes, schedule, block),
        (Some(schedule), [block]) => encrypt_block(aes, schedule, block),
        (Some(schedule), blocks) if DECRYPT => decrypt_batch(aes, schedule, blocks),
        (Some(schedule), blocks) => encrypt_batch(aes, schedule, blocks),
        _ if DECRYPT => decrypt_wide(aes, schedule.keys::<INVERSE>().as_flattened(), BLOCK, bytes),
        _ => encrypt_wide(aes, schedule.keys::<FORWARD>().as_flattened(), BLOCK, bytes),
    }
}

fn encrypt_block(aes: Instructions, schedule: &Schedule<16>, block: &mut Block) {
    aes.run_narrow(Single::<FORWARD> { schedule, block });
}

fn decrypt_block(aes: Instructions, schedule: &Schedule<16>, block: &mut Block) {
    aes.run_narrow(Single::<INVERSE> { schedule, block });
}

fn encrypt_batch(aes: Instructions, schedule: &Schedule<16>, blocks: &mut [Block]) {
    aes.run(Batch::<FORWARD> { schedule, blocks });
}

fn decrypt_batch(aes: Instructions, schedule: &Schedule<16>, blocks: &mut [Block]) {
    aes.run(Batch::<INVERSE> { schedule, blocks });
}

fn encrypt_wide(aes: Instructions, keys: &[u8], block_len: usize, bytes: &mut [u8]) {
    aes.run(Wide::<FORWARD> { keys, block_len, bytes });
}

fn decrypt_wide(aes: Instructions, keys: &[u8], block_len: usize, bytes: &mut [u8]) {
    aes.run(Wide::<INVERSE> { keys, block_len, bytes });
}

struct Single<'a, const DECRYPT: bool> {
    schedule: &'a Schedule<16>,
    block: &'a mut Block,
}

impl<const DECRYPT: bool> AesKernel for Single<'_, DECRYPT> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        interleave::<A, 1, DECRYPT>(aes, self.schedule, core::slice::from_mut(self.block));
    }
}

struct Batch<'a, const DECRYPT: bool> {
    schedule: &'a Schedule<16>,
    blocks: &'a mut [Block],
}

impl<const DECRYPT: bool> AesKernel for Batch<'_, DECRYPT> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let mut groups = self.blocks.chunks_exact_mut(8 * A::Simd::SEGMENTS);
        for blocks in &mut groups {
            interleave::<A, 8, DECRYPT>(aes, self.schedule, blocks);
        }
        let mut groups = groups.into_remainder().chunks_exact_mut(2 * A::Simd::SEGMENTS);
        for blocks in &mut groups {
            interleave::<A, 2, DECRYPT>(aes, self.schedule, blocks);
        }
        for blocks in groups.into_remainder().chunks_mut(A::Simd::SEGMENTS) {
            interleave::<A, 1, DECRYPT>(aes, self.schedule, blocks);
        }
    }
}

/// Runs the cipher on `N` registers of 16-byte blocks side by side.
#[inline(always)]
fn interleave<A: Aes, const N: usize, const DECRYPT: bool>(
    aes: A,
    schedule: &Schedule<16>,
    blocks: &mut [Block],
) {
    let (simd, keys) = (aes.simd(), &schedule.keys[usize::from(DECRYPT)]);
    let mut state: [Lanes<A>; N] = load_registers(simd, blocks);
    for x in &mut state {
        *x = *x ^ simd.broadcast(&keys[0]);
    }
    // Constant bounds let the compiler unroll the rounds, and test only for the last five.
    let mut last = &keys[MAX_ROUND_KEYS - 1];
    for (round, key) in keys[..MAX_ROUND_KEYS - 1].iter().enumerate().skip(1) {
        if round >= 10 && round == schedule.rounds {
            last = key;
            break;
        }
        for x in &mut state {
            *x = aes.round::<DECRYPT>(*x, simd.broadcast(key));
        }
    }
    for x in &mut state {
        *x = aes.last_round::<DECRYPT>(*x, simd.broadcast(last));
    }
    store_registers(simd, state, blocks);
}

static WIDE_SHIFTS: [[WideShift; 4]; 2] =
    [WideShift::all::<FORWARD>(true), WideShift::all::<INVERSE>(true)];

/// Wide blocks: before each round, a shuffle turns the instruction's ShiftRows into theirs.
struct Wide<'a, const DECRYPT: bool> {
    keys: &'a [u8],
    block_len: usize,
    bytes: &'a mut [u8],
}

impl<const DECRYPT: bool> AesKernel for Wide<'_, DECRYPT> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let Self { keys, block_len, mut bytes } = self;
        let register_len = A::Simd::SEGMENTS * block_len;
        while bytes.len() > 2 * register_len {
            let (group, rest) = bytes.split_at_mut(bytes.len().min(4 * register_len));
            interleave_wide::<A, 4, DECRYPT>(aes, keys, block_len, group);
            bytes = rest;
        }
        while !bytes.is_empty() {
            let (group, rest) = bytes.split_at_mut(bytes.len().min(register_len));
            interleave_wide::<A, 1, DECRYPT>(aes, keys, block_len, group);
            bytes = rest;
        }
    }
}

/// Runs the cipher on `N` pairs of registers side by side.
#[inline(always)]
fn interleave_wide<A: Aes, const N: usize, const DECRYPT: bool>(
    aes: A,
    keys: &[u8],
    block_len: usize,
    bytes: &mut [u8],
) {
    let (simd, count) = (aes.simd(), N * A::Simd::SEGMENTS);
    let shift = WideShift::of(&WIDE_SHIFTS[usize::from(DECRYPT)], block_len);
    let (mut firsts, mut seconds) = ([[0; 16]; 8], [[0; 16]; 8]);
    split(bytes, block_len, [&mut firsts[..count], &mut seconds[..count]]);
    let mut a: [Lanes<A>; N] = load_registers(simd, &firsts);
    let mut b: [Lanes<A>; N] = load_registers(simd, &seconds);

    let (key, mut keys) = keys.split_at(block_len);
    let [key_a, key_b] = halves(key);
    for i in 0..N {
        (a[i], b[i]) = (a[i] ^ simd.broadcast(key_a), b[i] ^ simd.broadcast(key_b));
    }
    while keys.len() > block_len {
        let [key_a, key_b] = halves(&keys[..block_len]);
        for i in 0..N {
            let [x, y] = shift.apply(simd, [a[i], b[i]]);
            a[i] = aes.round::<DECRYPT>(x, simd.broadcast(key_a));
            b[i] = aes.round::<DECRYPT>(y, simd.broadcast(key_b));
        }
        keys = &keys[block_len..];
    }
    let [key_a, key_b] = halves(keys);
    for i in 0..N {
        let [x, y] = shift.apply(simd, [a[i], b[i]]);
        a[i] = aes.last_round::<DECRYPT>(x, simd.broadcast(key_a));
        b[i] = aes.last_round::<DECRYPT>(y, simd.broadcast(key_b));
    }

    store_registers(simd, a, &mut firsts);
    store_registers(simd, b, &mut seconds);
    join([&firsts[..count], &seconds[..count]], block_len, bytes);
}

/// Fills a blank schedule from a legal key.
#[inline(always)]
pub(super) fn expand<const BLOCK: usize>(
    aes: Instructions,
    key: &[u8],
    schedule: &mut Schedule<BLOCK>,
) {
    let bytes = schedule.keys.as_flattened_mut().as_flattened_mut();
    expand_bytes(aes, Expand { key, block_len: BLOCK, rounds: schedule.rounds, bytes });
}

fn expand_bytes(aes: Instructions, kernel: Expand<'_>) {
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
        // The first arms are the same as the last, but are compiled for their sizes.
        match (block_len, key.len(), bytes.len()) {
            (16, 16, 480) => expand_sized(aes, key, 16, 10, bytes),
            (16, 32, 480) => expand_sized(aes, key, 16, 14, bytes),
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
    let own = simd.broadcast(&generate(|i| if i as u8 >= spare_bytes { 0xff } else { 0 }));
    let (mut low, mut high) = (simd.broadcast(halves(key)[0]), simd.broadcast(halves(key)[1]));
    let (mut at, end) = (0, block_len * (rounds + 1));
    for group in 0.. {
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
        let constant = simd.splat(ROUND_CONSTANTS[group].into());
        low = running_xor(simd, low) ^ aes.last_round::<FORWARD>(rotated, constant);
        let mut feedback = low.shuffle(simd.splat(0x0f0e_0d0c));
        if key.len() > 24 {
            feedback = aes.last_round::<FORWARD>(feedback, simd.splat(0));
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
}

/// XORs into each column all those before it.
#[inline(always)]
fn running_xor<S: Simd>(simd: S, x: S::Lanes) -> S::Lanes {
    const UP_ONE: Block = [0x80, 0x80, 0x80, 0x80, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
    let x = x ^ x.shuffle(simd.broadcast(&UP_ONE));
    x ^ simd.splat(0).zip_low_64(x)
}
