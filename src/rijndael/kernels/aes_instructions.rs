//! Kernels on the AES instructions, for every block size.

use core::any::Any;
use core::marker::PhantomData;

use super::shuffles::{Exchange, WideShift, halves, join, split};
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::engine::aes::{Aes, AesKernel, Lanes};
use crate::engine::simd::{load_registers, store_registers};
use crate::engine::{AesInstructions, Block, Register, Simd};
use crate::rijndael::key_schedule::Schedule;
use crate::rijndael::spec::MAX_ROUND_KEYS;

/// Encrypts or decrypts `blocks`.
#[inline(always)]
pub(crate) fn crypt<const BLOCK: usize, D: Direction>(
    aes: AesInstructions,
    schedule: &Schedule<BLOCK>,
    blocks: &mut [[u8; BLOCK]],
) {
    let bytes = blocks.as_flattened_mut();
    match (<dyn Any>::downcast_ref::<Schedule<16>>(schedule), bytes.as_chunks_mut().0) {
        (Some(schedule), [block]) if D::DECRYPTS => decrypt_block(aes, schedule, block),
        (Some(schedule), [block]) => encrypt_block(aes, schedule, block),
        (Some(schedule), blocks) if D::DECRYPTS => decrypt_batch(aes, schedule, blocks),
        (Some(schedule), blocks) => encrypt_batch(aes, schedule, blocks),
        _ if D::DECRYPTS => {
            decrypt_wide(aes, schedule.keys::<Decrypt>().as_flattened(), BLOCK, bytes)
        }
        _ => encrypt_wide(aes, schedule.keys::<Encrypt>().as_flattened(), BLOCK, bytes),
    }
}

fn encrypt_block(aes: AesInstructions, schedule: &Schedule<16>, block: &mut Block) {
    aes.run_narrow(Single::<Encrypt> { schedule, block, direction: PhantomData });
}

fn decrypt_block(aes: AesInstructions, schedule: &Schedule<16>, block: &mut Block) {
    aes.run_narrow(Single::<Decrypt> { schedule, block, direction: PhantomData });
}

fn encrypt_batch(aes: AesInstructions, schedule: &Schedule<16>, blocks: &mut [Block]) {
    aes.run(Batch::<Encrypt> { schedule, blocks, direction: PhantomData });
}

fn decrypt_batch(aes: AesInstructions, schedule: &Schedule<16>, blocks: &mut [Block]) {
    aes.run(Batch::<Decrypt> { schedule, blocks, direction: PhantomData });
}

fn encrypt_wide(aes: AesInstructions, keys: &[u8], block_len: usize, bytes: &mut [u8]) {
    aes.run(Wide::<Encrypt> { keys, block_len, bytes, direction: PhantomData });
}

fn decrypt_wide(aes: AesInstructions, keys: &[u8], block_len: usize, bytes: &mut [u8]) {
    aes.run(Wide::<Decrypt> { keys, block_len, bytes, direction: PhantomData });
}

struct Single<'a, D: Direction> {
    schedule: &'a Schedule<16>,
    block: &'a mut Block,
    direction: PhantomData<D>,
}

impl<D: Direction> AesKernel for Single<'_, D> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        interleave::<A, 1, D>(aes, self.schedule, core::slice::from_mut(self.block));
    }
}

struct Batch<'a, D: Direction> {
    schedule: &'a Schedule<16>,
    blocks: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> AesKernel for Batch<'_, D> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let (schedule, segments) = (self.schedule, A::Simd::SEGMENTS);
        for blocks in self.blocks.chunks_mut(8 * segments) {
            match blocks.len().div_ceil(segments) {
                1 => interleave::<A, 1, D>(aes, schedule, blocks),
                2 => interleave::<A, 2, D>(aes, schedule, blocks),
                3 | 4 => interleave::<A, 4, D>(aes, schedule, blocks),
                _ => interleave::<A, 8, D>(aes, schedule, blocks),
            }
        }
    }
}

/// Runs the cipher on `N` registers of 16-byte blocks side by side.
#[inline(always)]
fn interleave<A: Aes, const N: usize, D: Direction>(
    aes: A,
    schedule: &Schedule<16>,
    blocks: &mut [Block],
) {
    let (simd, keys) = (aes.simd(), &schedule.keys[usize::from(D::DECRYPTS)]);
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
                true => aes.round::<D>(*x ^ before, simd.splat(0)),
                false => aes.round::<D>(*x, after),
            };
        }
    }
    let (before, after) = (simd.broadcast(&keys[last - 1]), simd.broadcast(&keys[last]));
    for x in &mut state {
        *x = aes.last_round::<D>(if A::ADDS_KEY_FIRST { *x ^ before } else { *x }, after);
    }
    store_registers(simd, state, blocks);
}

static WIDE_SHIFTS: [[WideShift; 4]; 2] =
    [WideShift::all::<Encrypt>(true), WideShift::all::<Decrypt>(true)];

static EXCHANGES: [Exchange; 2] =
    [Exchange::new(WIDE_SHIFTS[0][3]), Exchange::new(WIDE_SHIFTS[1][3])];

/// Four registers of two segments.
const MOST_WIDE_BLOCKS: usize = 4 * 2;

/// Wide blocks: before each round, a shuffle turns the instruction's ShiftRows into theirs.
struct Wide<'a, D: Direction> {
    keys: &'a [u8],
    block_len: usize,
    bytes: &'a mut [u8],
    direction: PhantomData<D>,
}

impl<D: Direction> AesKernel for Wide<'_, D> {
    #[inline(always)]
    fn run<A: Aes>(self, aes: A) {
        let (simd, direction) = (aes.simd(), usize::from(D::DECRYPTS));
        match self.block_len {
            20..32 => {
                let shift = WideShift::of(&WIDE_SHIFTS[direction], self.block_len);
                self.run_with(aes, inlined!(|halves| shift.apply(simd, halves)));
            }
            _ => Self { block_len: 32, ..self }
                .run_with(aes, inlined!(|halves| EXCHANGES[direction].apply(simd, halves))),
        }
    }
}

impl<D: Direction> Wide<'_, D> {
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
        let (mut firsts, mut seconds) = ([[0; 16]; MOST_WIDE_BLOCKS], [[0; 16]; MOST_WIDE_BLOCKS]);
        const { assert!(N * A::Simd::SEGMENTS <= MOST_WIDE_BLOCKS) };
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
                a[i] = aes.round::<D>(x, simd.broadcast(key_a));
                b[i] = aes.round::<D>(y, simd.broadcast(key_b));
            }
            keys = &keys[block_len..];
        }
        let [key_a, key_b] = halves(keys);
        for i in 0..N {
            let [x, y] = shift([a[i], b[i]]);
            a[i] = aes.last_round::<D>(x, simd.broadcast(key_a));
            b[i] = aes.last_round::<D>(y, simd.broadcast(key_b));
        }

        store_registers(simd, a, &mut firsts);
        store_registers(simd, b, &mut seconds);
        join([&firsts[..count], &seconds[..count]], block_len, bytes);
    }
}
