//! Bitsliced rounds on vectors, in Käsper and Schwabe's layout.
//!
//! Eight registers are the planes. Byte `i` of a segment holds one bit of byte `i` of eight
//! blocks, so every move between rows and columns is a shuffle with fixed indices. The round keys
//! are those of [`super::fixsliced`], and 16-byte blocks lag in the same way.

use core::marker::PhantomData;

use super::fixsliced::SlicedKeys;
use super::vector_steps::Steps;
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::rijndael::kernels::shuffles::{WideShift, join, split};
use crate::simd::{Kernel, Simd, dispatch, load_registers, store_registers};
use crate::words::Block;

static WIDE_SHIFTS: [[WideShift; 4]; 2] =
    [WideShift::all::<Encrypt>(false), WideShift::all::<Decrypt>(false)];

/// The blocks are untouched, and are left to the scalar kernel, which needs their size as a constant.
struct NoVectors;

/// Encrypts or decrypts on the widest registers at hand.
#[inline(always)]
pub(crate) fn crypt<const BLOCK: usize, D: Direction>(
    keys: &SlicedKeys,
    blocks: &mut [[u8; BLOCK]],
) {
    let bytes = blocks.as_flattened_mut();
    let done = match BLOCK {
        16 if D::DECRYPTS => decrypt_narrow(keys, bytes),
        16 => encrypt_narrow(keys, bytes),
        _ if D::DECRYPTS => decrypt_wide(keys, BLOCK, bytes),
        _ => encrypt_wide(keys, BLOCK, bytes),
    };
    if done.is_err() {
        keys.crypt::<BLOCK, D>(bytes);
    }
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn encrypt_narrow(keys: &SlicedKeys, bytes: &mut [u8]) -> Result<(), NoVectors> {
    dispatch(Narrow::<Encrypt> { keys, blocks: bytes.as_chunks_mut().0, direction: PhantomData })
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn decrypt_narrow(keys: &SlicedKeys, bytes: &mut [u8]) -> Result<(), NoVectors> {
    dispatch(Narrow::<Decrypt> { keys, blocks: bytes.as_chunks_mut().0, direction: PhantomData })
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn encrypt_wide(keys: &SlicedKeys, block_len: usize, bytes: &mut [u8]) -> Result<(), NoVectors> {
    dispatch(Wide::<Encrypt> { keys, block_len, bytes, direction: PhantomData })
}

#[cfg_attr(aes_finalists_on_demand, inline)]
fn decrypt_wide(keys: &SlicedKeys, block_len: usize, bytes: &mut [u8]) -> Result<(), NoVectors> {
    dispatch(Wide::<Decrypt> { keys, block_len, bytes, direction: PhantomData })
}

struct Narrow<'a, D: Direction> {
    keys: &'a SlicedKeys,
    blocks: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for Narrow<'_, D> {
    type Output = Result<(), NoVectors>;

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) -> Result<(), NoVectors> {
        let SlicedKeys { ref keys, rounds } = *self.keys;
        let steps = Steps::new(simd, [0, 2, 4, 6]);
        for blocks in self.blocks.chunks_mut(8 * S::SEGMENTS) {
            let mut x = steps.slice(load_registers(simd, blocks));
            if D::DECRYPTS {
                x = steps.add_key(x, &keys[rounds]);
                x = steps.shift_rows::<Decrypt>(x, rounds);
                for round in (0..rounds).rev() {
                    x = steps.add_key(steps.sub_bytes::<Decrypt>(x), &keys[round]);
                    if round == 0 {
                        break;
                    }
                    x = steps.mix_columns::<Decrypt>(x, round % 4);
                }
            } else {
                for (round, key) in (1..).zip(keys) {
                    x = steps.sub_bytes::<Encrypt>(steps.add_key(x, key));
                    if round == rounds {
                        break;
                    }
                    x = steps.mix_columns::<Encrypt>(x, round % 4);
                }
                x = steps.add_key(steps.shift_rows::<Encrypt>(x, rounds), &keys[rounds]);
            }
            store_registers(simd, steps.slice(x), blocks);
        }
        Ok(())
    }

    #[inline(always)]
    fn portable(self) -> Result<(), NoVectors> {
        Err(NoVectors)
    }
}

struct Wide<'a, D: Direction> {
    keys: &'a SlicedKeys,
    block_len: usize,
    bytes: &'a mut [u8],
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for Wide<'_, D> {
    type Output = Result<(), NoVectors>;

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) -> Result<(), NoVectors> {
        let Self { keys: &SlicedKeys { ref keys, rounds }, block_len, bytes, .. } = self;
        let shift = WideShift::of(&WIDE_SHIFTS[usize::from(D::DECRYPTS)], block_len);
        let last = (block_len / 4 - 1) as u8;
        let halves = [
            Steps::new(simd, [0, 1, 2, 3]),
            Steps::new(simd, [last - 3, last - 2, last - 1, last]),
        ];
        let key = |step: usize| &keys[if D::DECRYPTS { rounds - step } else { step }];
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
                    *x = steps.sub_bytes::<D>(*x);
                    if D::DECRYPTS {
                        *x = steps.add_key(*x, key(step));
                    }
                    if step < rounds {
                        *x = steps.mix_columns::<D>(*x, 0);
                    }
                    if !D::DECRYPTS {
                        *x = steps.add_key(*x, key(step));
                    }
                }
            }
            for ((x, steps), list) in state.iter().zip(halves).zip(&mut lists) {
                store_registers(simd, steps.slice(*x), list);
            }
            join(lists.each_ref().map(|list| &list[..count]), block_len, bytes);
        }
        Ok(())
    }

    #[inline(always)]
    fn portable(self) -> Result<(), NoVectors> {
        Err(NoVectors)
    }
}
