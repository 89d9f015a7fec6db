//! What lies between two S-boxes in [`super::fixsliced`]: linear maps, with a round key among them.
//!
//! Each layer is a type, so that a masked state can run it on one share after another.

use core::marker::PhantomData;

use super::fixsliced::state_len;
use super::ordered_wire::Stored;
use super::plane_mixing::mix_columns;
use crate::direction::{Decrypt, Direction};
use crate::rijndael::sbox::circuit::undo_affine;
use crate::rijndael::spec::row_shift;
use crate::words::bit_swaps::transpose_bytes;

pub(crate) trait Layer: Copy {
    fn apply<P: Stored>(self, x: [P; 8], add_key: impl FnOnce([P; 8]) -> [P; 8]) -> [P; 8];
}

/// From the columns of the input to the first S-box.
#[derive(Clone, Copy)]
pub(crate) struct First<const BLOCK: usize, D> {
    pub rounds: usize,
    pub direction: PhantomData<D>,
}

impl<const BLOCK: usize, D: Direction> Layer for First<BLOCK, D> {
    #[inline(always)]
    fn apply<P: Stored>(self, x: [P; 8], add_key: impl FnOnce([P; 8]) -> [P; 8]) -> [P; 8] {
        let x = add_key(slice(x));
        if D::DECRYPTS { undo_affine(last_shift::<BLOCK, D, P>(x, self.rounds)) } else { x }
    }
}

/// ShiftRows, MixColumns and AddRoundKey, or their inverse, in a state that lags by `LAG`.
#[derive(Clone, Copy)]
pub(crate) struct Middle<const BLOCK: usize, D, const LAG: usize>(pub PhantomData<D>);

impl<const BLOCK: usize, D: Direction, const LAG: usize> Layer for Middle<BLOCK, D, LAG> {
    #[inline(always)]
    fn apply<P: Stored>(self, x: [P; 8], add_key: impl FnOnce([P; 8]) -> [P; 8]) -> [P; 8] {
        let shifts = usize::from(BLOCK > 16);
        let below = inlined!(|plane, rows| below::<LAG, P>(plane, rows));
        if D::DECRYPTS {
            let x = mix_columns::<P, D>(add_key(undo_affine(x)), below);
            undo_affine(shift_rows_times::<BLOCK, D, P>(x, shifts))
        } else {
            add_key(mix_columns::<P, D>(shift_rows_times::<BLOCK, D, P>(x, shifts), below))
        }
    }
}

/// From the last S-box to the columns of the output.
#[derive(Clone, Copy)]
pub(crate) struct Last<const BLOCK: usize, D> {
    pub rounds: usize,
    pub direction: PhantomData<D>,
}

impl<const BLOCK: usize, D: Direction> Layer for Last<BLOCK, D> {
    #[inline(always)]
    fn apply<P: Stored>(self, x: [P; 8], add_key: impl FnOnce([P; 8]) -> [P; 8]) -> [P; 8] {
        slice(add_key(match D::DECRYPTS {
            true => undo_affine(x),
            false => last_shift::<BLOCK, D, P>(x, self.rounds),
        }))
    }
}

/// Turns the columns of a round key into planes that lag as the state will. It adds no key.
#[derive(Clone, Copy)]
pub(crate) struct SliceKey<const BLOCK: usize> {
    pub round: usize,
    pub rounds: usize,
}

impl<const BLOCK: usize> SliceKey<BLOCK> {
    /// The column of the key that goes into `slot`. Both 16-byte blocks get the same key.
    #[inline(always)]
    pub fn column(slot: usize) -> usize {
        slot / (state_len(BLOCK) / BLOCK)
    }
}

impl<const BLOCK: usize> Layer for SliceKey<BLOCK> {
    #[inline(always)]
    fn apply<P: Stored>(self, x: [P; 8], _: impl FnOnce([P; 8]) -> [P; 8]) -> [P; 8] {
        let lag = if BLOCK == 16 && self.round < self.rounds { self.round } else { 0 };
        shift_rows_times::<BLOCK, Decrypt, P>(slice(x), lag)
    }
}

/// Turns eight columns into planes, or back.
#[inline(always)]
pub(crate) fn slice<P: Stored>(words: [P; 8]) -> [P; 8] {
    transpose_bytes(words, inlined!(|mask| words[0].public(mask)))
}

/// Gives each byte the one `rows` rows below it in its column, in a state that lags by `LAG`.
#[inline(always)]
fn below<const LAG: usize, P: Stored>(plane: P, rows: usize) -> P {
    // Bits move down by `rows` bytes, and by `slant` places within their byte.
    let slant = (2 * LAG * rows % 8) as u32;
    let wrapping = plane.public(u32::from_ne_bytes([!(0xff << slant); 4]));
    let turned = if slant == 0 { plane } else { (plane & wrapping).rotl(8) | plane & !wrapping };
    turned.rotr(8 * rows as u32 + slant)
}

/// The last round's ShiftRows, with all those that earlier rounds skipped, or their inverse.
#[inline(always)]
fn last_shift<const BLOCK: usize, D: Direction, P: Stored>(x: [P; 8], rounds: usize) -> [P; 8] {
    shift_rows_times::<BLOCK, D, P>(x, if BLOCK == 16 { rounds } else { 1 })
}

/// ShiftRows or its inverse, `times` modulo 4 times. No bit leaves its byte on the way.
#[inline(always)]
fn shift_rows_times<const BLOCK: usize, D: Direction, P: Stored>(
    mut x: [P; 8],
    times: usize,
) -> [P; 8] {
    if times & 1 != 0 {
        x = generate!(|i| shift_rows::<BLOCK, D, P>(x[i]));
    }
    if times & 2 != 0 {
        // Twice, on 16-byte blocks, exchanges the halves of the odd rows.
        for plane in &mut x {
            let odd_rows = plane.moved(0x0f00_0f00, 4) | plane.moved(0xf000_f000, 32 - 4);
            *plane = P::from_bits(odd_rows) | *plane & plane.public(0x00ff_00ff);
        }
    }
    x
}

#[inline(always)]
fn shift_rows<const BLOCK: usize, D: Direction, P: Stored>(plane: P) -> P {
    let width = state_len(BLOCK) / 4;
    let rotate = inlined!(|row: usize| {
        let by = row_shift::<D>(BLOCK / 4, row) * (state_len(BLOCK) / BLOCK) % width;
        let all = ((1 << width) - 1) << (8 * row);
        let wrapping = ((1 << by) - 1) << (8 * row);
        let stays = plane.moved(all ^ wrapping, (32 - by as u32) % 32);
        if by == 0 { stays } else { stays | plane.moved(wrapping, (width - by) as u32) }
    });
    P::from_bits(rotate(0) | rotate(1) | rotate(2) | rotate(3))
}
