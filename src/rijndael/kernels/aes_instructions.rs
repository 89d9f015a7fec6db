//! Kernels on the AES instructions, for every block size.

use core::any::Any;
use core::marker::PhantomData;

use super::shuffles::{Exchange, WideShift, halves, join, split};
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::engine::aes::{Aes, AesKernel, Lanes, Pass, RoundKeys};
use crate::engine::simd::{load_registers, store_registers};
use crate::engine::{AesInstructions, Block, Simd};
use crate::rijndael::key_schedule::Schedule;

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
        (Some(keys), blocks) if D::DECRYPTS => decrypt_batch(keys, blocks),
        (Some(keys), blocks) => encrypt_batch(keys, blocks),
        _ if D::DECRYPTS => {
            decrypt_wide(aes, schedule.keys::<Decrypt>().as_flattened(), BLOCK, bytes)
        }
        _ => encrypt_wide(aes, schedule.keys::<Encrypt>().as_flattened(), BLOCK, bytes),
    }
}

fn encrypt_batch(keys: RoundKeys<'_>, blocks: &mut [Block]) {
    keys.instructions.run(Batch(Bare::<Encrypt>(keys, PhantomData), blocks));
}

fn decrypt_batch(keys: RoundKeys<'_>, blocks: &mut [Block]) {
    keys.instructions.run(Batch(Bare::<Decrypt>(keys, PhantomData), blocks));
}

fn encrypt_wide(aes: AesInstructions, keys: &[u8], block_len: usize, bytes: &mut [u8]) {
    aes.run(Wide::<Encrypt> { keys, block_len, bytes, direction: PhantomData });
}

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
struct Bare<'a, D>(RoundKeys<'a>, PhantomData<D>);

impl<A: Aes, D: Direction> Pass<A> for Bare<'_, D> {
    #[inline(always)]
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]) {
        let state = self.0.crypt::<A, D, N>(aes, load_registers(aes.simd(), blocks));
        store_registers(aes.simd(), state, blocks);
    }
}

static WIDE_SHIFTS: [[WideShift; 4]; 2] =
    [WideShift::all::<Encrypt>(true), WideShift::all::<Decrypt>(true)];

static EXCHANGES: [Exchange; 2] =
    [Exchange::new(WIDE_SHIFTS[0][3]), Exchange::new(WIDE_SHIFTS[1][3])];

/// Four registers of four segments.
const MOST_WIDE_BLOCKS: usize = 4 * 4;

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
