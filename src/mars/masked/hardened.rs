//! Masked look-ups in frames, at fixed addresses.
//!
//! As in `circuit`, the index becomes a *one-hot* code, of which the entry is a linear function. But
//! no frame could keep two shares apart if a bit were spread over a word, so the code comes from
//! rotations by a secret. The low five bits of the index turn a single one to their lane. The others
//! turn a comb with a one in every 8 or 16 lanes. Word `r` of the code is the AND of the first
//! with the comb rotated by `r`, so its lane `j` stands for the entry `32 * (j - r) + j`.

use rand_core::CryptoRng;

use super::MaskedSbox;
use crate::low::arch::for_each_four;
use crate::mars::sbox::diagonals::{Diagonals, Matrix};
use crate::mars::spec::{FIRST_PATTERN, SBOX, WordTable};
use crate::masking::frames::Framed;
use crate::masking::{MaskedEngine, MaskedWord};
use crate::words::{Gates, Word, Words};

/// `S0` and `S1`, in the order of their codes.
static HALVES: Diagonals = Diagonals::new(&in_code_order(8));

/// `S`, in the order of its code.
static WHOLE: Diagonals = Diagonals::new(&in_code_order(16));

/// How often the comb moves by one lane under the same masks. It is less than the frame.
const RUN: usize = 8;

/// The S-box as consecutive tables, each for a code of `words` words.
const fn in_code_order(words: usize) -> WordTable {
    let (mut entries, mut place) = ([0; 512], 0);
    while place < 512 {
        let (word, lane) = (place / 32, place % 32);
        let row = word / words * words + (32 + lane - word) % words;
        entries[place] = SBOX.0[32 * row + lane];
        place += 1;
    }
    WordTable(entries)
}

pub(crate) struct Rotations;

impl MaskedSbox for Rotations {
    type Word = Framed;

    #[inline(always)]
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R)) {
        f(&Self, rng);
    }

    #[inline(always)]
    fn entry<R: CryptoRng>(&self, index: Framed, rng: &mut R) -> Framed {
        look_up(WHOLE.whole(), 0x0001_0001, index, rng)
    }

    #[inline(always)]
    fn half_entry<R: CryptoRng>(&self, half: usize, index: Framed, rng: &mut R) -> Framed {
        look_up(HALVES.half(half), 0x0101_0101, index, rng)
    }

    #[inline(always)]
    fn pattern(&self, key: Framed, engine: &mut impl MaskedEngine<Word = Framed>) -> Framed {
        self.entry(pattern_index(key, engine), engine.rng())
    }
}

/// Where the S-box has the pattern that `key` chooses. Gates would spread the two bits.
#[inline(always)]
pub(super) fn pattern_index(key: Framed, engine: &mut impl MaskedEngine<Word = Framed>) -> Framed {
    let (choice, first) = ((key & 3).refresh(engine.rng()), engine.constant_word(FIRST_PATTERN));
    engine.add_words(choice, first)
}

/// `comb` has a one in every `matrices.len()` lanes.
#[inline(never)]
fn look_up<R: CryptoRng>(matrices: &[Matrix], comb: u32, index: Framed, rng: &mut R) -> Framed {
    let index = index.refresh(rng);
    let (lane, mut comb) = (turn(1, index, rng), turn(comb, index.rotr(5), rng));
    // The sums start masked, or a lone bit of the code would move past the AND that made it.
    let mut sums = [Framed::mask(0, rng), Framed::mask(0, rng)];
    for run in matrices.as_chunks::<RUN>().0 {
        comb = comb.refresh(rng);
        add_products(&mut sums, run, &encode(lane, comb, rng));
        comb = comb.rotl(RUN as u32);
    }
    let [even, odd] = sums;
    even ^ odd.refresh(rng).rotl(1)
}

/// A public word, rotated left by a secret. It is masked first, or its shares would be the
/// rotation's own mask at a secret distance.
#[inline(always)]
fn turn<R: CryptoRng>(word: u32, amount: Framed, rng: &mut R) -> Framed {
    let word = Framed::mask(word, rng);
    Framed::words(rng).rotl_by(word, amount)
}

/// The next words of the code.
#[inline(always)]
fn encode<R: CryptoRng>(lane: Framed, comb: Framed, rng: &mut R) -> [Framed; RUN] {
    let (gates, mut code) = (&mut Framed::gates::<RUN, R>(rng), [Framed::ZERO; RUN]);
    unrolled!(|r| code[r] = gates.and(lane, comb.rotl(r as u32)));
    code
}

/// Horner's rule, on the even and the odd diagonals apart: neither sum then moves by the frame.
/// A matrix turns both full circle, so the next can carry on from them.
#[inline(never)]
fn add_products(sums: &mut [Framed; 2], matrices: &[Matrix; RUN], code: &[Framed; RUN]) {
    let [mut even, mut odd] = *sums;
    for (matrix, &word) in matrices.iter().zip(code) {
        for_each_four(
            matrix,
            inlined!(|[a, b, c, d]: [u32; 4]| {
                odd = odd.rotl(2) ^ (word & a);
                even = even.rotl(2) ^ (word & b);
                odd = odd.rotl(2) ^ (word & c);
                even = even.rotl(2) ^ (word & d);
            }),
        );
    }
    *sums = [even, odd];
}
