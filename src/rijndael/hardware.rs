//! Kernels on the AES instructions, for every block size.

use core::any::Any;

use super::key_schedule::Schedule;
use super::shuffles::{Exchange, WideShift, halves, join, split};
use super::{FORWARD, INVERSE, MAX_ROUND_KEYS};
use crate::engine::aes::{Aes, AesKernel, Instructions, Lanes};
use crate::engine::simd::{load_registers, store_registers};
use crate::engine::{Block, Register, Simd};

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
        let (schedule, segments) = (self.schedule, A::Simd::SEGMENTS);
        for blocks in self.blocks.chunks_mut(8 * segments) {
            match blocks.len().div_ceil(segments) {
                1 => interleave::<A, 1, DECRYPT>(aes, schedule, blocks),
                2 => interleave::<A, 2, DECRYPT>(aes, schedule, blocks),
                3 | 4 => interleave::<A, 4, DECRYPT>(aes, schedule, blocks),
                _ => interleave::<A, 8, DECRYPT>(aes, schedule, blocks),
            }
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
    if !A::ADDS_KEY_FIRST {
        for x in &mut state {
            *x = *x ^ simd.broadcast(&keys[0]);
        }
    }
    // Constant bounds let the compiler unroll the rounds, and test only for the last five.
    let mut last = MAX_ROUND_KEYS - 1;
    for round in 1..MAX_ROUND_KEYS - 1 {
        if round >= 10 && round == schedule.rounds {
            last = round;
            break;
        }
        let (before, after) = (simd.broadcast(&keys[round - 1]), simd.broadcast(&keys[round]));
        for x in &mut state {
            *x = match A::ADDS_KEY_FIRST {
                true => aes.round::<DECRYPT>(*x ^ before, simd.splat(0)),
                false => aes.round::<DECRYPT>(*x, after),
            };
        }
    }
    let (before, after) = (simd.broadcast(&keys[last - 1]), simd.broadcast(&keys[last]));
    for x in &mut state {
        *x = aes.last_round::<DECRYPT>(if A::ADDS_KEY_FIRST { *x ^ before } else { *x }, after);
    }
    store_registers(simd, state, blocks);
}

static WIDE_SHIFTS: [[WideShift; 4]; 2] =
    [WideShift::all::<FORWARD>(true), WideShift::all::<INVERSE>(true)];

static EXCHANGES: [Exchange; 2] =
    [Exchange::new(WIDE_SHIFTS[0][3]), Exchange::new(WIDE_SHIFTS[1][3])];

/// Wide blocks: before each round, a shuffle turns the instruction's ShiftRows into theirs.
struct Wide<'a, const DECRYPT: bool> {
    keys: &'a [u8],
    block_len: usize,
    bytes: &'a mut [u8],
}

impl<const DECRYPT: bool> AesKernel for Wide<'_, DECRYPT> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let (simd, direction) = (aes.simd(), usize::from(DECRYPT));
        match self.block_len {
            20..32 => {
                let shift = WideShift::of(&WIDE_SHIFTS[direction], self.block_len);
                self.run_with(
                    aes,
                    #[inline(always)]
                    |halves| shift.apply(simd, halves),
                );
            }
            _ => Self { block_len: 32, ..self }.run_with(
                aes,
                #[inline(always)]
                |halves| EXCHANGES[direction].apply(simd, halves),
            ),
        }
    }
}

impl<const DECRYPT: bool> Wide<'_, DECRYPT> {
    #[inline(always)]
    fn run_with<A: Aes>(mut self, aes: A, shift: impl Fn([Lanes<A>; 2]) -> [Lanes<A>; 2]) {
        let register_len = A::Simd::SEGMENTS * self.block_len;
        while self.bytes.len() > register_len {
            self.interleave::<A, 4>(aes, &shift);
        }
        if !self.bytes.is_empty() {
            self.interleave::<A, 1>(aes, &shift);
        }
    }

    /// Takes the next blocks, and runs the cipher on `N` pairs of registers side by side.
    #[inline(always)]
    fn interleave<A: Aes, const N: usize>(
        &mut self,
        aes: A,
        shift: &impl Fn([Lanes<A>; 2]) -> [Lanes<A>; 2],
    ) {
        let (simd, block_len, count) = (aes.simd(), self.block_len, N * A::Simd::SEGMENTS);
        let len = self.bytes.len().min(count * block_len);
        let bytes = self.bytes.split_off_mut(..len).unwrap_or_default();
        let (mut firsts, mut seconds) = ([[0; 16]; 8], [[0; 16]; 8]);
        split(bytes, block_len, [&mut firsts[..count], &mut seconds[..count]]);
        let mut a: [Lanes<A>; N] = load_registers(simd, &firsts);
        let mut b: [Lanes<A>; N] = load_registers(simd, &seconds);

        let (key, mut keys) = self.keys.split_at(block_len);
        let [key_a, key_b] = halves(key);
        for i in 0..N {
            (a[i], b[i]) = (a[i] ^ simd.broadcast(key_a), b[i] ^ simd.broadcast(key_b));
        }
        while keys.len() > block_len {
            let [key_a, key_b] = halves(&keys[..block_len]);
            for i in 0..N {
                let [x, y] = shift([a[i], b[i]]);
                a[i] = aes.round::<DECRYPT>(x, simd.broadcast(key_a));
                b[i] = aes.round::<DECRYPT>(y, simd.broadcast(key_b));
            }
            keys = &keys[block_len..];
        }
        let [key_a, key_b] = halves(keys);
        for i in 0..N {
            let [x, y] = shift([a[i], b[i]]);
            a[i] = aes.last_round::<DECRYPT>(x, simd.broadcast(key_a));
            b[i] = aes.last_round::<DECRYPT>(y, simd.broadcast(key_b));
        }

        store_registers(simd, a, &mut firsts);
        store_registers(simd, b, &mut seconds);
        join([&firsts[..count], &seconds[..count]], block_len, bytes);
    }
}
