//! Messerges' method: two shares, and an S-box that is recomputed under fresh masks.

use rand_core::CryptoRng;

use super::{expand_masked, for_each_share, set_share, share};
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::engine::Word;
use crate::key::KeyLengths;
use crate::masking::byte_table::{ByteTable, Recomputed};
use crate::masking::{Boolean, KeyShares, Scheme};
use crate::rijndael::kernels::ordered_wire::Plane;
use crate::rijndael::sbox::sbox;
use crate::rijndael::spec::{KEY_LENGTHS, MAX_ROUND_KEYS, bounded, double, round_count, row_shift};

static SBOX: [ByteTable; 1] = [ByteTable::new(&sbox::<Encrypt>())];

static INVERSE_SBOX: [ByteTable; 1] = [ByteTable::new(&sbox::<Decrypt>())];

/// Four rows, each with column `c` in byte `c`, so that ShiftRows is a rotation.
type Rows = [Boolean<2>; 4];

/// One share of each row.
type RowShares = [Plane; 4];

#[derive(Clone, Copy)]
pub(crate) struct RoundKeys {
    keys: [Rows; MAX_ROUND_KEYS],
    rounds: usize,
    /// Kept here so that a block need not clear and wipe it.
    sbox: Recomputed<1>,
}

impl Scheme<2> for RoundKeys {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self =
        Self { keys: [[Boolean::ZERO; 4]; MAX_ROUND_KEYS], rounds: 0, sbox: Recomputed::BLANK };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, 2>, rng: &mut R) {
        self.rounds = bounded(round_count::<16>(key.len()));
        self.sbox.recompute(&SBOX, rng);
        let keys = &mut self.keys[..self.rounds + 1];
        expand_masked(keys.as_flattened_mut(), key, rng, |word, rng| {
            sub_word(&self.sbox, word, rng)
        });
        keys.iter_mut().for_each(transpose);
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<2>], rng: &mut R) {
        let ([first, rest @ ..], count) = (&mut self.keys, bounded(self.rounds));
        for rows in words.as_chunks_mut().0 {
            self.sbox.recompute(if D::DECRYPTS { &INVERSE_SBOX } else { &SBOX }, rng);
            transpose(rows);
            add_key(rows, if D::DECRYPTS { &mut rest[count - 1] } else { first }, rng, xor);
            let mut middle = rest[..count - 1].iter_mut();
            while let Some(key) = if D::DECRYPTS { middle.next_back() } else { middle.next() } {
                round(&self.sbox, rows, key, rng, |x, key| match D::DECRYPTS {
                    false => xor(mix_columns::<D>(shift_rows::<D>(x)), key),
                    true => mix_columns::<D>(xor(shift_rows::<D>(x), key)),
                });
            }
            let last = if D::DECRYPTS { &mut *first } else { &mut rest[count - 1] };
            round(&self.sbox, rows, last, rng, |x, key| xor(shift_rows::<D>(x), key));
            transpose(rows);
        }
    }
}

#[inline(always)]
fn sub_word<R: CryptoRng>(sbox: &Recomputed<1>, word: Boolean<2>, rng: &mut R) -> Boolean<2> {
    sbox.substitute(word, rng, |_, address| sbox.look_up(0, address))
}

/// SubBytes, and then [`add_key`].
#[inline(never)]
fn round<R: CryptoRng>(
    sbox: &Recomputed<1>,
    rows: &mut Rows,
    key: &mut Rows,
    rng: &mut R,
    linear_layer: impl Fn(RowShares, RowShares) -> RowShares,
) {
    rows[0] = sub_word(sbox, rows[0], rng);
    rows[1] = sub_word(sbox, rows[1], rng);
    rows[2] = sub_word(sbox, rows[2], rng);
    rows[3] = sub_word(sbox, rows[3], rng);
    add_key(rows, key, rng, linear_layer);
}

/// Refreshes `key`, and applies `linear_layer` to each share of the state and the key.
#[inline(always)]
fn add_key<R: CryptoRng>(
    rows: &mut Rows,
    key: &mut Rows,
    rng: &mut R,
    linear_layer: impl Fn(RowShares, RowShares) -> RowShares,
) {
    for row in key.iter_mut() {
        *row = row.refresh(rng);
    }
    for_each_share::<2>(inlined!(|i| set_share(
        rows,
        i,
        linear_layer(share(rows, i), share(key, i))
    )));
}

/// Turns columns into rows, or back.
#[inline(never)]
fn transpose(words: &mut Rows) {
    for i in 0..2 {
        let mut x = share(words, i);
        for (low, high, distance, mask) in
            [(0, 1, 8, 0x00ff_00ff), (2, 3, 8, 0x00ff_00ff), (0, 2, 16, 0xffff), (1, 3, 16, 0xffff)]
        {
            let difference = (x[low].shr(distance) ^ x[high]) & Plane(mask);
            (x[low], x[high]) = (x[low] ^ difference.shl(distance), x[high] ^ difference);
        }
        set_share(words, i, x);
    }
}

#[inline(always)]
fn xor(a: RowShares, b: RowShares) -> RowShares {
    generate!(|row| a[row] ^ b[row])
}

#[inline(always)]
fn shift_rows<D: Direction>(x: RowShares) -> RowShares {
    generate!(|row| x[row].rotr(8 * row_shift::<D>(4, row) as u32))
}

/// [`mix_column`](crate::rijndael::spec::mix_column) on rows.
#[inline(always)]
fn mix_columns<D: Direction>(mut x: RowShares) -> RowShares {
    let double = |Plane(row)| Plane(double(row));
    if D::DECRYPTS {
        let (even, odd) = (double(double(x[0] ^ x[2])), double(double(x[1] ^ x[3])));
        x = xor(x, [even, odd, even, odd]);
    }
    let [a, b, c, d] = x;
    let (top, bottom) = (a ^ b, c ^ d);
    let sum = top ^ bottom;
    let (a, b, c) = (b ^ bottom ^ double(top), b ^ sum ^ double(b ^ c), d ^ top ^ double(bottom));
    // MixColumns keeps the sum of a column.
    [a, b, c, sum ^ a ^ b ^ c]
}
