//! Serpent's encryption with software balancing (NIST's 2000 report on the AES, section 3.6.2),
//! for `lab recovery` to compare with masking. It needs Thumb-2.
//!
//! Every word that it handles has a constant weight, and replaces zero wherever it goes. Key setup
//! is not balanced. `lab/power/src/recovery/balanced.rs` encodes and decodes its blocks.

mod slice;

use aes_finalists::serpent::lab::{round_keys, substitute};

use slice::{Rows, Slice};

const ROUNDS: usize = 32;

/// A word as four slices. Slice `j` has the bits `j`, `j + 4` and so on.
type Word = [u32; 4];

/// Eight words, and a row of zeros. The block is the first four.
#[repr(C)]
pub struct Work([Word; 9]);

// The rows of the block, and of the S-boxes' output.
const X0: usize = 0;
const X1: usize = 1;
const X2: usize = 2;
const X3: usize = 3;
const Y0: usize = 4;
const Y1: usize = 5;
const Y2: usize = 6;
const Y3: usize = 7;
const ZEROS: usize = 8;

/// Calls a function for each slice, whose number becomes its first constant.
macro_rules! each_slice {
    ($function:ident $(::<$constant:ident>)?, $arguments:tt) => {
        $function::<0 $(, $constant)?> $arguments;
        $function::<1 $(, $constant)?> $arguments;
        $function::<2 $(, $constant)?> $arguments;
        $function::<3 $(, $constant)?> $arguments;
    };
}

pub struct Balanced([[Word; 4]; ROUNDS + 1]);

impl Balanced {
    #[inline]
    pub fn with_key(key: &[u8]) -> Self {
        Self(round_keys(key).map(|key| key.map(slice::encode)))
    }

    #[inline]
    pub fn encrypt(&self, work: &mut Work) {
        work.0[ZEROS] = [0; 4];
        for (turn, keys) in self.0.as_chunks::<8>().0.iter().enumerate() {
            round::<0>(work, &keys[0]);
            round::<1>(work, &keys[1]);
            round::<2>(work, &keys[2]);
            round::<3>(work, &keys[3]);
            round::<4>(work, &keys[4]);
            round::<5>(work, &keys[5]);
            round::<6>(work, &keys[6]);
            if turn + 1 < ROUNDS / 8 {
                round::<7>(work, &keys[7]);
            }
        }
        last_round(work, &self.0[ROUNDS - 1], &self.0[ROUNDS]);
    }
}

#[inline(always)]
fn round<const BOX: usize>(work: &mut Work, key: &[Word; 4]) {
    slice::apart(work, |rows| {
        each_slice!(mix_key_and_substitute::<BOX>, (rows, key));
    });
    slice::apart(work, transform);
}

#[inline(always)]
fn last_round(work: &mut Work, key: &[Word; 4], last_key: &[Word; 4]) {
    slice::apart(work, |rows| {
        each_slice!(substitute_in_place, (rows, key));
    });
    slice::apart(work, |rows| {
        each_slice!(mix_key_in_place, (rows, last_key));
    });
}

#[inline(always)]
fn mix_key<const J: usize>(rows: &Rows, key: &[Word; 4]) -> [Slice; 4] {
    [
        rows.load::<X0, J>() ^ rows.load_key::<0, J>(key),
        rows.load::<X1, J>() ^ rows.load_key::<1, J>(key),
        rows.load::<X2, J>() ^ rows.load_key::<2, J>(key),
        rows.load::<X3, J>() ^ rows.load_key::<3, J>(key),
    ]
}

/// Also makes the first two rotations of the linear transformation.
#[inline(always)]
fn mix_key_and_substitute<const J: usize, const BOX: usize>(rows: &mut Rows, key: &[Word; 4]) {
    let [y0, y1, y2, y3] = substitute::<BOX, _>(mix_key::<J>(rows, key));
    rows.store_rotated::<Y0, J, 13>(y0);
    rows.store_rotated::<Y1, J, 0>(y1);
    rows.store_rotated::<Y2, J, 3>(y2);
    rows.store_rotated::<Y3, J, 0>(y3);
}

#[inline(always)]
fn transform(rows: &mut Rows) {
    each_slice!(mix_odd_words, (rows));
    each_slice!(mix_even_words, (rows));
}

#[inline(always)]
fn mix_odd_words<const J: usize>(rows: &mut Rows) {
    let y2 = rows.load::<Y2, J>();
    rows.store_rotated::<X1, J, 1>(rows.load::<Y1, J>() ^ rows.load::<Y0, J>() ^ y2);
    rows.store_rotated::<X3, J, 7>(rows.load::<Y3, J>() ^ y2 ^ rows.load_shifted::<Y0, J, 3>());
}

#[inline(always)]
fn mix_even_words<const J: usize>(rows: &mut Rows) {
    let x3 = rows.load::<X3, J>();
    rows.store_rotated::<X0, J, 5>(rows.load::<Y0, J>() ^ rows.load::<X1, J>() ^ x3);
    rows.store_rotated::<X2, J, 22>(rows.load::<Y2, J>() ^ x3 ^ rows.load_shifted::<X1, J, 7>());
}

#[inline(always)]
fn substitute_in_place<const J: usize>(rows: &mut Rows, key: &[Word; 4]) {
    let words = substitute::<7, _>(mix_key::<J>(rows, key));
    store_block::<J>(rows, words);
}

#[inline(always)]
fn mix_key_in_place<const J: usize>(rows: &mut Rows, key: &[Word; 4]) {
    let words = mix_key::<J>(rows, key);
    store_block::<J>(rows, words);
}

#[inline(always)]
fn store_block<const J: usize>(rows: &mut Rows, [x0, x1, x2, x3]: [Slice; 4]) {
    rows.store_rotated::<X0, J, 0>(x0);
    rows.store_rotated::<X1, J, 0>(x1);
    rows.store_rotated::<X2, J, 0>(x2);
    rows.store_rotated::<X3, J, 0>(x3);
}

/// The image's entry points.
#[macro_export]
macro_rules! balanced_serpent {
    () => {
        use $crate::balanced::{Balanced, Work};

        $crate::setup!(Balanced, |key, _| Ok(Balanced::with_key(key)));
        $crate::entries! {
            fn encrypt(cipher: &Balanced, work: &mut Work) {
                cipher.encrypt(work);
            }
        }
    };
}
