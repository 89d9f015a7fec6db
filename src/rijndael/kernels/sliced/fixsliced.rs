//! Rounds on eight 32-bit planes, which hold two 16-byte blocks or one wider block.
//!
//! Byte `r` of a plane is row `r`. Its bit `c` is column `c` of a wide block, and its bit
//! `2c + b` is column `c` of the 16-byte block `b`.
//!
//! Rounds on 16-byte blocks are *fixsliced* (Adomnicai and Peyrin): they skip ShiftRows, so the
//! state lags by one ShiftRows for each round, modulo 4. MixColumns follows the slanted columns,
//! the round keys lag alike, and the state catches up at the end. Wider blocks never lag.

use core::marker::PhantomData;

use super::linear_layers::{First, Last, Layer, Middle, SliceKey};
use super::ordered_wire::Plane;
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::low::memory::Secret;
use crate::rijndael::key_schedule::expand;
use crate::rijndael::sbox::circuit;
use crate::rijndael::spec::{AFFINE_CONSTANT, MAX_ROUND_KEYS, bounded};
use crate::words::Plain;

pub(crate) type Planes = [Plane; 8];

/// The bytes in a full state, for a given block size.
pub(crate) const fn state_len(block_len: usize) -> usize {
    if block_len == 16 { 32 } else { block_len }
}

/// A state in eight planes, perhaps masked, with its round keys.
pub(crate) trait State {
    /// The circuit of [`circuit::sub_bytes`].
    fn sub_bytes(&mut self);

    /// Runs `layer` with the key of round `round`.
    fn linear(&mut self, layer: impl Layer, round: usize);
}

/// Runs the cipher on a state that holds columns before and after, and planes in between.
#[inline(always)]
pub(crate) fn crypt<const BLOCK: usize, D: Direction>(state: &mut impl State, rounds: usize) {
    let (rounds, direction) = (bounded(rounds), PhantomData::<D>);
    let key_of = inlined!(|step: usize| bounded(if D::DECRYPTS { rounds - step } else { step }));
    state.linear(First::<BLOCK, D> { rounds, direction }, key_of(0));
    for step in 1.. {
        state.sub_bytes();
        if step >= rounds {
            break;
        }
        let round = key_of(step);
        match if BLOCK == 16 { round % 4 } else { 0 } {
            0 => state.linear(Middle::<BLOCK, D, 0>(direction), round),
            1 => state.linear(Middle::<BLOCK, D, 1>(direction), round),
            2 => state.linear(Middle::<BLOCK, D, 2>(direction), round),
            _ => state.linear(Middle::<BLOCK, D, 3>(direction), round),
        }
    }
    state.linear(Last::<BLOCK, D> { rounds, direction }, key_of(rounds));
}

/// The columns of a state, from its blocks' bytes. A missing second block reads as zeros.
#[inline(always)]
pub(crate) fn read_columns<const BLOCK: usize>(
    block: impl Fn(usize) -> Option<[u8; BLOCK]>,
) -> Planes {
    let mut columns = [Plane(0); 8];
    let stride = state_len(BLOCK) / BLOCK;
    for b in 0..stride {
        if let Some(block) = block(b) {
            for (c, bytes) in block.as_chunks().0.iter().enumerate() {
                columns[stride * c + b] = Plane(u32::from_le_bytes(*bytes));
            }
        }
    }
    columns
}

/// Writes block `b` of a state.
#[inline(always)]
pub(crate) fn write_columns<const BLOCK: usize>(
    columns: &Planes,
    b: usize,
    block: &mut [u8; BLOCK],
) {
    for (c, bytes) in block.as_chunks_mut().0.iter_mut().enumerate() {
        *bytes = columns[state_len(BLOCK) / BLOCK * c + b].0.to_le_bytes();
    }
}

/// Spreads one column over the planes. Only the lowest bit of each byte counts.
#[inline(always)]
fn spread_column(column: u32) -> Planes {
    generate!(|i| Plane(column >> i))
}

/// The inverse of [`spread_column`].
#[inline(always)]
fn gather_column(planes: Planes) -> u32 {
    let bits: [u32; 8] = generate!(|i| (planes[i].0 & 0x0101_0101) << i);
    bits.into_iter().fold(0, |column, bit| column | bit)
}

/// The S-box, for all unmasked scalar code but the rounds on 16-byte blocks.
#[inline(never)]
pub(crate) fn sub_bytes(planes: &mut Planes) {
    circuit::sub_bytes(&mut Plain::new(), planes);
}

/// Round keys as planes.
#[derive(Clone, Copy)]
pub(crate) struct SlicedKeys {
    pub keys: [[u32; 8]; MAX_ROUND_KEYS],
    pub rounds: usize,
}

impl SlicedKeys {
    #[inline(always)]
    pub fn blank(rounds: usize) -> Self {
        Self { keys: [[0; 8]; MAX_ROUND_KEYS], rounds }
    }

    pub fn expand<const BLOCK: usize>(&mut self, key: &[u8]) {
        let (rounds, width) = (bounded(self.rounds), BLOCK / 4);
        expand_columns(&mut self.keys.as_flattened_mut()[..width * (rounds + 1)], key);
        // Planes take more room than columns, so work from the end.
        for round in (0..rounds + 1).rev() {
            let constant = if round == 0 { 0 } else { AFFINE_CONSTANT };
            let columns = &self.keys.as_flattened()[width * round..][..width];
            let column = inlined!(|slot| columns.get(SliceKey::<BLOCK>::column(slot)));
            let columns =
                generate!(|slot| Plane(column(slot).map_or(0, |column| column ^ constant)));
            let planes = SliceKey::<BLOCK> { round, rounds }.apply(columns, |x| x);
            self.keys[round] = planes.map(|plane| plane.0);
        }
    }

    /// Encrypts or decrypts the blocks that `bytes` holds.
    #[inline(always)]
    pub fn crypt<const BLOCK: usize, D: Direction>(&self, bytes: &mut [u8]) {
        match BLOCK {
            16 if D::DECRYPTS => self.decrypt_narrow(bytes),
            16 => self.encrypt_narrow(bytes),
            _ => self.crypt_blocks::<BLOCK, D>(bytes),
        }
    }

    fn encrypt_narrow(&self, bytes: &mut [u8]) {
        self.crypt_blocks::<16, Encrypt>(bytes);
    }

    fn decrypt_narrow(&self, bytes: &mut [u8]) {
        self.crypt_blocks::<16, Decrypt>(bytes);
    }

    #[inline(always)]
    fn crypt_blocks<const BLOCK: usize, D: Direction>(&self, bytes: &mut [u8]) {
        for blocks in bytes.as_chunks_mut::<BLOCK>().0.chunks_mut(state_len(BLOCK) / BLOCK) {
            let planes = read_columns(|b| blocks.get(b).copied());
            let mut state = PlainState::<BLOCK> { planes, keys: &self.keys };
            crypt::<BLOCK, D>(&mut state, self.rounds);
            for (b, block) in blocks.iter_mut().enumerate() {
                write_columns(&state.planes, b, block);
            }
        }
    }
}

fn expand_columns(columns: &mut [u32], key: &[u8]) {
    for (column, bytes) in columns.iter_mut().zip(key.as_chunks().0) {
        *column = u32::from_le_bytes(*bytes);
    }
    let mut planes = Secret::new([Plane(0); 8]);
    expand(columns, key.len() / 4, |column| {
        *planes = spread_column(column);
        sub_bytes(&mut planes);
        gather_column(*planes) ^ AFFINE_CONSTANT
    });
}

struct PlainState<'a, const BLOCK: usize> {
    planes: Planes,
    keys: &'a [[u32; 8]; MAX_ROUND_KEYS],
}

impl<const BLOCK: usize> State for PlainState<'_, BLOCK> {
    #[inline(always)]
    fn sub_bytes(&mut self) {
        if BLOCK == 16 {
            circuit::sub_bytes(&mut Plain::new(), &mut self.planes);
        } else {
            sub_bytes(&mut self.planes);
        }
    }

    #[inline(always)]
    fn linear(&mut self, layer: impl Layer, round: usize) {
        let key = &self.keys[round];
        self.planes = layer.apply(self.planes, inlined!(|x| generate!(|i| x[i] ^ Plane(key[i]))));
    }
}
