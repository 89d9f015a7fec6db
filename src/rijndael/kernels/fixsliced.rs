//! Rounds on eight 32-bit planes, which hold two 16-byte blocks or one wider block.
//!
//! Byte `r` of a plane is row `r`. Its bit `c` is column `c` of a wide block, and its bit
//! `2c + b` is column `c` of the 16-byte block `b`.
//!
//! Rounds on 16-byte blocks are *fixsliced* (Adomnicai and Peyrin): they skip ShiftRows, so the
//! state lags by one ShiftRows for each round, modulo 4. MixColumns follows the slanted columns,
//! the round keys lag alike, and the state catches up at the end. Wider blocks never lag.

use super::ordered_wire::Plane;
use super::plane_mixing::mix_columns;
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::engine::bit_swaps::transpose_bytes;
use crate::engine::{Plain, Secret, Word};
use crate::rijndael::key_schedule::expand;
use crate::rijndael::sbox::circuit;
use crate::rijndael::sbox::circuit::undo_affine;
use crate::rijndael::spec::{AFFINE_CONSTANT, MAX_ROUND_KEYS, bounded, row_shift};

pub(crate) type Planes = [Plane; 8];

/// The bytes in a full state, for a given block size.
pub(crate) const fn state_len(block_len: usize) -> usize {
    if block_len == 16 { 32 } else { block_len }
}

/// A state in eight planes, perhaps masked, with its round keys.
pub(crate) trait State {
    /// The circuit of [`circuit::sub_bytes`].
    fn sub_bytes(&mut self);

    /// Applies `before`, adds a round key, and applies `after`. Both maps are linear.
    fn add_key(
        &mut self,
        before: impl Fn(Planes) -> Planes,
        round: usize,
        after: impl Fn(Planes) -> Planes,
    );
}

/// Runs the cipher on a state that holds columns before and after, and planes in between.
#[inline(always)]
pub(crate) fn crypt<const BLOCK: usize, D: Direction>(state: &mut impl State, rounds: usize) {
    if D::DECRYPTS { decrypt::<BLOCK>(state, rounds) } else { encrypt::<BLOCK>(state, rounds) }
}

#[inline(always)]
fn encrypt<const BLOCK: usize>(state: &mut impl State, rounds: usize) {
    let rounds = bounded(rounds);
    state.add_key(slice, 0, |x| x);
    for round in 1.. {
        state.sub_bytes();
        if round >= rounds {
            break;
        }
        between_sub_bytes::<BLOCK, Encrypt>(state, round);
    }
    state.add_key(inlined!(|x| last_shift::<BLOCK, Encrypt>(x, rounds)), rounds, slice);
}

/// The inverse of [`encrypt`].
#[inline(always)]
fn decrypt<const BLOCK: usize>(state: &mut impl State, rounds: usize) {
    let rounds = bounded(rounds);
    state.add_key(
        slice,
        rounds,
        inlined!(|x| undo_affine(last_shift::<BLOCK, Decrypt>(x, rounds))),
    );
    for round in (0..rounds).rev() {
        state.sub_bytes();
        if round == 0 {
            break;
        }
        between_sub_bytes::<BLOCK, Decrypt>(state, round);
    }
    state.add_key(undo_affine, 0, slice);
}

/// Turns eight columns into planes, or back.
#[inline(always)]
pub(crate) fn slice(words: Planes) -> Planes {
    transpose_bytes(words, Plane)
}

/// ShiftRows, MixColumns and the key of round `round`, or their inverse.
#[inline(always)]
fn between_sub_bytes<const BLOCK: usize, D: Direction>(state: &mut impl State, round: usize) {
    match if BLOCK == 16 { round % 4 } else { 0 } {
        0 => linear_layer::<BLOCK, D, 0>(state, round),
        1 => linear_layer::<BLOCK, D, 1>(state, round),
        2 => linear_layer::<BLOCK, D, 2>(state, round),
        _ => linear_layer::<BLOCK, D, 3>(state, round),
    }
}

#[inline(always)]
fn linear_layer<const BLOCK: usize, D: Direction, const LAG: usize>(
    state: &mut impl State,
    round: usize,
) {
    let shifts = usize::from(BLOCK > 16);
    if D::DECRYPTS {
        state.add_key(
            undo_affine,
            round,
            inlined!(|x| {
                let x = mix_columns::<_, Decrypt>(x, below::<LAG>);
                undo_affine(shift_rows_times::<BLOCK, Decrypt>(x, shifts))
            }),
        );
    } else {
        state.add_key(
            inlined!(|x| {
                let x = shift_rows_times::<BLOCK, Encrypt>(x, shifts);
                mix_columns::<_, Encrypt>(x, below::<LAG>)
            }),
            round,
            |x| x,
        );
    }
}

/// Gives each byte the one `rows` rows below it in its column, in a state that lags by `LAG`.
#[inline(always)]
fn below<const LAG: usize>(plane: Plane, rows: usize) -> Plane {
    // Bits move down by `rows` bytes, and by `slant` places within their byte.
    let slant = (2 * LAG * rows % 8) as u32;
    let wrapping = Plane(u32::from_ne_bytes([!(0xff << slant); 4]));
    let turned = if slant == 0 { plane } else { (plane & wrapping).rotl(8) | plane & !wrapping };
    turned.rotr(8 * rows as u32 + slant)
}

/// The last round's ShiftRows, with all those that earlier rounds skipped, or their inverse.
#[inline(always)]
fn last_shift<const BLOCK: usize, D: Direction>(x: Planes, rounds: usize) -> Planes {
    shift_rows_times::<BLOCK, D>(x, if BLOCK == 16 { rounds } else { 1 })
}

/// ShiftRows or its inverse, `times` modulo 4 times.
#[inline(always)]
fn shift_rows_times<const BLOCK: usize, D: Direction>(mut x: Planes, times: usize) -> Planes {
    if times & 1 != 0 {
        x = shift_rows::<BLOCK, D>(x);
    }
    if times & 2 != 0 {
        // Twice, on 16-byte blocks, exchanges the halves of the odd rows.
        for plane in &mut x {
            let difference = (*plane ^ plane.shr(4)) & Plane(0x0f00_0f00);
            *plane = *plane ^ difference ^ difference.shl(4);
        }
    }
    x
}

#[inline(always)]
fn shift_rows<const BLOCK: usize, D: Direction>(x: Planes) -> Planes {
    let width = state_len(BLOCK) / 4;
    let rotate = |Plane(plane), row: usize| {
        let by = row_shift::<D>(BLOCK / 4, row) * (state_len(BLOCK) / BLOCK) % width;
        let all = ((1 << width) - 1) << (8 * row);
        let wrapping = ((1 << by) - 1) << (8 * row);
        (plane & (all ^ wrapping)) >> by | (plane & wrapping) << (width - by)
    };
    generate!(|i| Plane(rotate(x[i], 0) | rotate(x[i], 1) | rotate(x[i], 2) | rotate(x[i], 3)))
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
pub(crate) fn spread_column(column: u32) -> Planes {
    generate!(|i| Plane(column >> i))
}

/// The inverse of [`spread_column`].
#[inline(always)]
pub(crate) fn gather_column(planes: Planes) -> u32 {
    let bits: [u32; 8] = generate!(|i| (planes[i].0 & 0x0101_0101) << i);
    bits.into_iter().fold(0, |column, bit| column | bit)
}

/// Turns the columns of a round key, which include the S-box's constant, into planes.
#[inline(always)]
pub(crate) fn slice_key<const BLOCK: usize>(
    columns: Planes,
    round: usize,
    rounds: usize,
) -> Planes {
    if BLOCK > 16 {
        return slice(columns);
    }
    let planes = slice(generate!(|slot| columns[slot / 2]));
    shift_rows_times::<BLOCK, Decrypt>(planes, if round < rounds { round } else { 0 })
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
            let columns =
                generate!(|c| Plane(columns.get(c).map_or(0, |column| column ^ constant)));
            self.keys[round] = slice_key::<BLOCK>(columns, round, rounds).map(|plane| plane.0);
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
    fn add_key(
        &mut self,
        before: impl Fn(Planes) -> Planes,
        round: usize,
        after: impl Fn(Planes) -> Planes,
    ) {
        let (x, key) = (before(self.planes), &self.keys[round]);
        self.planes = after(generate!(|i| x[i] ^ Plane(key[i])));
    }
}
