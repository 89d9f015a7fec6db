//! Bitsliced rounds on vectors, in Käsper and Schwabe's layout.
//!
//! Eight registers are the planes. Byte `i` of a segment holds one bit of byte `i` of eight
//! blocks, so every move between rows and columns is a shuffle with fixed indices. The round keys
//! are those of [`super::fixsliced`], and 16-byte blocks lag in the same way.

use super::circuit::{self, mix_columns, transpose, undo_affine};
use super::fixsliced::SlicedKeys;
use super::shuffles::{WideShift, displaced, join, split};
use super::{FORWARD, INVERSE};
use crate::engine::simd::{load_registers, store_registers};
use crate::engine::{Block, Kernel, Plain, Register, Simd, Vector, dispatch, generate};

type Slices<S> = [<S as Register>::Lanes; 8];

/// For each lag, the shuffles that bring up the bytes one and two rows below.
static BELOW: [[Block; 2]; 4] = [below(0), below(1), below(2), below(3)];

const fn below(lag: usize) -> [Block; 2] {
    [displaced(1, lag, 0), displaced(2, 2 * lag, 0)]
}

/// ShiftRows, 0 to 3 times.
static SHIFT_ROWS: [Block; 4] =
    [displaced(0, 0, 0), displaced(0, 0, 1), displaced(0, 0, 2), displaced(0, 0, 3)];

static WIDE_SHIFTS: [[WideShift; 4]; 2] =
    [WideShift::all::<FORWARD>(false), WideShift::all::<INVERSE>(false)];

/// Encrypts or decrypts on the widest registers at hand.
#[inline(always)]
pub(super) fn crypt<const BLOCK: usize, const DECRYPT: bool>(
    keys: &SlicedKeys,
    blocks: &mut [[u8; BLOCK]],
) {
    let bytes = blocks.as_flattened_mut();
    let done = match BLOCK {
        16 if DECRYPT => decrypt_narrow(keys, bytes),
        16 => encrypt_narrow(keys, bytes),
        _ if DECRYPT => decrypt_wide(keys, BLOCK, bytes),
        _ => encrypt_wide(keys, BLOCK, bytes),
    };
    if done.is_none() {
        keys.crypt::<BLOCK, DECRYPT>(bytes);
    }
}

fn encrypt_narrow(keys: &SlicedKeys, bytes: &mut [u8]) -> Option<()> {
    dispatch(Narrow::<FORWARD> { keys, blocks: bytes.as_chunks_mut().0 })
}

fn decrypt_narrow(keys: &SlicedKeys, bytes: &mut [u8]) -> Option<()> {
    dispatch(Narrow::<INVERSE> { keys, blocks: bytes.as_chunks_mut().0 })
}

fn encrypt_wide(keys: &SlicedKeys, block_len: usize, bytes: &mut [u8]) -> Option<()> {
    dispatch(Wide::<FORWARD> { keys, block_len, bytes })
}

fn decrypt_wide(keys: &SlicedKeys, block_len: usize, bytes: &mut [u8]) -> Option<()> {
    dispatch(Wide::<INVERSE> { keys, block_len, bytes })
}

struct Narrow<'a, const DECRYPT: bool> {
    keys: &'a SlicedKeys,
    blocks: &'a mut [Block],
}

impl<const DECRYPT: bool> Kernel for Narrow<'_, DECRYPT> {
    /// `None` where there are no vectors.
    type Output = Option<()>;

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) -> Option<()> {
        let SlicedKeys { ref keys, rounds } = *self.keys;
        let steps = Steps::new(simd, [0, 2, 4, 6]);
        for blocks in self.blocks.chunks_mut(8 * S::SEGMENTS) {
            let mut x = steps.slice(load_registers(simd, blocks));
            if DECRYPT {
                x = steps.add_key(x, &keys[rounds]);
                x = steps.shuffle(x, &SHIFT_ROWS[rounds.wrapping_neg() % 4]);
                for round in (0..rounds).rev() {
                    x = steps.add_key(steps.sub_bytes::<INVERSE>(x), &keys[round]);
                    if round == 0 {
                        break;
                    }
                    x = steps.mix_columns::<INVERSE>(x, round % 4);
                }
            } else {
                for (round, key) in (1..).zip(keys) {
                    x = steps.sub_bytes::<FORWARD>(steps.add_key(x, key));
                    if round == rounds {
                        break;
                    }
                    x = steps.mix_columns::<FORWARD>(x, round % 4);
                }
                x = steps.add_key(steps.shuffle(x, &SHIFT_ROWS[rounds % 4]), &keys[rounds]);
            }
            store_registers(simd, steps.slice(x), blocks);
        }
        Some(())
    }

    #[inline(always)]
    fn portable(self) -> Option<()> {
        None
    }
}

struct Wide<'a, const DECRYPT: bool> {
    keys: &'a SlicedKeys,
    block_len: usize,
    bytes: &'a mut [u8],
}

impl<const DECRYPT: bool> Kernel for Wide<'_, DECRYPT> {
    type Output = Option<()>;

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) -> Option<()> {
        let Self { keys: &SlicedKeys { ref keys, rounds }, block_len, bytes } = self;
        let shift = WideShift::of(&WIDE_SHIFTS[usize::from(DECRYPT)], block_len);
        let last = (block_len / 4 - 1) as u8;
        let halves = [
            Steps::new(simd, [0, 1, 2, 3]),
            Steps::new(simd, [last - 3, last - 2, last - 1, last]),
        ];
        let key = |step: usize| &keys[if DECRYPT { rounds - step } else { step }];
        let (count, mut lists) = (8 * S::SEGMENTS, [[[0; 16]; 32]; 2]);
        for bytes in bytes.chunks_mut(count * block_len) {
            split(bytes, block_len, lists.each_mut().map(|list| &mut list[..count]));
            let mut state = [[simd.splat(0); 8]; 2];
            for ((x, steps), list) in state.iter_mut().zip(halves).zip(&lists) {
                *x = steps.add_key(steps.slice(load_registers(simd, list)), key(0));
            }
            for step in 1..=rounds {
                let [first, second] = &mut state;
                for (first, second) in first.iter_mut().zip(second) {
                    [*first, *second] = shift.apply(simd, [*first, *second]);
                }
                for (x, steps) in state.iter_mut().zip(&halves) {
                    *x = steps.sub_bytes::<DECRYPT>(*x);
                    if DECRYPT {
                        *x = steps.add_key(*x, key(step));
                    }
                    if step < rounds {
                        *x = steps.mix_columns::<DECRYPT>(*x, 0);
                    }
                    if !DECRYPT {
                        *x = steps.add_key(*x, key(step));
                    }
                }
            }
            for ((x, steps), list) in state.iter().zip(halves).zip(&mut lists) {
                store_registers(simd, steps.slice(*x), list);
            }
            join(lists.each_ref().map(|list| &list[..count]), block_len, bytes);
        }
        Some(())
    }

    #[inline(always)]
    fn portable(self) -> Option<()> {
        None
    }
}

/// The steps of a round, on four columns.
#[derive(Clone, Copy)]
struct Steps<S: Simd> {
    simd: S,
    /// In each byte, the bit that stands for its column in a round key's plane.
    column_bits: S::Lanes,
}

impl<S: Simd> Steps<S> {
    #[inline(always)]
    fn new(simd: S, positions: [u8; 4]) -> Self {
        Self { simd, column_bits: simd.broadcast(&generate(|i| 1 << positions[i / 4])) }
    }

    #[inline(always)]
    fn slice(self, x: Slices<S>) -> Slices<S> {
        transpose(
            x,
            #[inline(always)]
            |mask| self.simd.splat(mask),
        )
    }

    #[inline(always)]
    fn sub_bytes<const DECRYPT: bool>(self, x: Slices<S>) -> Slices<S> {
        let mut x = if DECRYPT { undo_affine(x) } else { x };
        circuit::sub_bytes(&mut Plain::new(), &mut x);
        if DECRYPT { undo_affine(x) } else { x }
    }

    #[inline(always)]
    fn shuffle(self, x: Slices<S>, indices: &Block) -> Slices<S> {
        generate(
            #[inline(always)]
            |i| x[i].shuffle(self.simd.broadcast(indices)),
        )
    }

    #[inline(always)]
    fn mix_columns<const DECRYPT: bool>(self, x: Slices<S>, lag: usize) -> Slices<S> {
        mix_columns::<_, DECRYPT>(
            x,
            #[inline(always)]
            |plane, rows| plane.shuffle(self.simd.broadcast(&BELOW[lag][rows - 1])),
        )
    }

    /// Copies each bit of the key to the eight blocks of its byte, and adds it.
    #[inline(always)]
    fn add_key(self, x: Slices<S>, key: &[u32; 8]) -> Slices<S> {
        let bits = self.column_bits;
        generate(
            #[inline(always)]
            |i| x[i] ^ (self.simd.splat(key[i]) & bits).equal_bytes(bits),
        )
    }
}
