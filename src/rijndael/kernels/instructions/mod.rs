//! Kernels on the AES instructions, for every block size.

pub(crate) mod key_schedule;
mod wide_orders;

use core::any::Any;
use core::marker::PhantomData;

use crate::direction::{Decrypt, Direction, Encrypt};
use crate::rijndael::kernels::shuffles::{WideShift, halves};
use crate::rijndael::key_schedule::Schedule;
use crate::simd::aes::{Aes, AesKernel, Pass, RoundKeys, load_pass, store_pass};
use crate::simd::{AesInstructions, Simd};
use crate::words::Block;
use wide_orders::{EvenOdd, Order};

/// The schedule as the engine takes it, if blocks have 16 bytes.
#[inline(always)]
pub(crate) fn round_keys<const BLOCK: usize>(
    instructions: AesInstructions,
    schedule: &Schedule<BLOCK>,
) -> Option<RoundKeys<'_>> {
    let Schedule::<16> { keys, rounds } = <dyn Any>::downcast_ref(schedule)?;
    Some(RoundKeys { instructions, keys, rounds: *rounds })
}

/// Encrypts or decrypts `blocks`.
#[inline(always)]
pub(crate) fn crypt<const BLOCK: usize, D: Direction>(
    aes: AesInstructions,
    schedule: &Schedule<BLOCK>,
    blocks: &mut [[u8; BLOCK]],
) {
    let bytes = blocks.as_flattened_mut();
    match (round_keys(aes, schedule), bytes.as_chunks_mut().0) {
        (Some(keys), [block]) => *block = keys.crypt_block::<D>(*block),
        (Some(keys), blocks) if D::DECRYPTS => decrypt_batch(&keys, blocks),
        (Some(keys), blocks) => encrypt_batch(&keys, blocks),
        _ if D::DECRYPTS => {
            decrypt_wide(aes, schedule.keys::<Decrypt>().as_flattened(), BLOCK, bytes)
        }
        _ => encrypt_wide(aes, schedule.keys::<Encrypt>().as_flattened(), BLOCK, bytes),
    }
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn encrypt_batch(keys: &RoundKeys<'_>, blocks: &mut [Block]) {
    keys.instructions.run(Batch(Bare::<Encrypt>(keys, PhantomData), blocks));
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn decrypt_batch(keys: &RoundKeys<'_>, blocks: &mut [Block]) {
    keys.instructions.run(Batch(Bare::<Decrypt>(keys, PhantomData), blocks));
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn encrypt_wide(aes: AesInstructions, keys: &[u8], block_len: usize, bytes: &mut [u8]) {
    aes.run(Wide::<Encrypt> { keys, block_len, bytes, direction: PhantomData });
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn decrypt_wide(aes: AesInstructions, keys: &[u8], block_len: usize, bytes: &mut [u8]) {
    aes.run(Wide::<Decrypt> { keys, block_len, bytes, direction: PhantomData });
}

struct Batch<'a, D>(Bare<'a, D>, &'a mut [Block]);

impl<D: Direction> AesKernel for Batch<'_, D> {
    #[inline(always)]
    fn run<A: Aes>(mut self, aes: A) {
        self.0.passes(aes, self.1);
    }
}

/// The cipher with no mode around it.
struct Bare<'a, D>(&'a RoundKeys<'a>, PhantomData<D>);

impl<A: Aes, D: Direction> Pass<A> for Bare<'_, D> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]) {
        let state = self.0.crypt::<A, D, N>(aes, load_pass(aes, blocks));
        store_pass::<A, N>(state, blocks);
    }
}

static WIDE_SHIFTS: [[WideShift; 4]; 2] =
    [WideShift::all::<Encrypt>(true), WideShift::all::<Decrypt>(true)];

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
        match self.block_len {
            len @ 20..32 => self
                .run_with::<A, 4>(aes, WideShift::of(&WIDE_SHIFTS[usize::from(D::DECRYPTS)], len)),
            _ => Self { block_len: 32, ..self }.run_with::<A, 5>(aes, EvenOdd::<D>(PhantomData)),
        }
    }
}

impl<D: Direction> Wide<'_, D> {
    /// `PAIRS` is as many as fit in sixteen registers beside the shuffles and the keys.
    #[inline(always)]
    fn run_with<A: Aes, const PAIRS: usize>(mut self, aes: A, order: impl Order) {
        let register_len = A::Simd::SEGMENTS * self.block_len;
        while self.bytes.len() > register_len {
            self.interleave::<A, PAIRS>(aes, order);
        }
        if !self.bytes.is_empty() {
            self.interleave::<A, 1>(aes, order);
        }
    }

    /// Takes the next blocks, and runs the cipher on `N` pairs of registers side by side.
    #[inline(always)]
    fn interleave<A: Aes, const N: usize>(&mut self, aes: A, order: impl Order) {
        let (simd, block_len, count) = (aes.simd(), self.block_len, N * A::Simd::SEGMENTS);
        let len = self.bytes.len().min(count * block_len);
        let bytes = self.bytes.split_off_mut(..len).unwrap_or_default();
        let mut state: [_; N] = order.load(simd, block_len, bytes);

        let (key, mut keys) = self.keys.split_at(block_len);
        let [key_a, key_b] = halves(key);
        for [a, b] in &mut state {
            (*a, *b) = (*a ^ simd.broadcast(key_a), *b ^ simd.broadcast(key_b));
        }
        while keys.len() > block_len {
            let [key_a, key_b] = halves(&keys[..block_len]);
            for pair in &mut state {
                let [a, b] = order.shift(simd, *pair);
                *pair = [
                    aes.round::<D>(a, simd.broadcast(key_a)),
                    aes.round::<D>(b, simd.broadcast(key_b)),
                ];
            }
            keys = &keys[block_len..];
        }
        let [key_a, key_b] = halves(keys);
        for pair in &mut state {
            let [a, b] = order.shift(simd, *pair);
            *pair = [
                aes.last_round::<D>(a, simd.broadcast(key_a)),
                aes.last_round::<D>(b, simd.broadcast(key_b)),
            ];
        }

        order.store(simd, state, block_len, bytes);
    }
}
