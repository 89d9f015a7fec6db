//! MARS's operations on four registers of masked words. One byte of all those words fills a
//! register, which is what a look-up takes.

use super::byte_planes::{LookUp, MAPS};
use crate::masking::gadgets::draws;
use crate::masking::vector::{VectorMasking, VectorWord, share_by_share};
use crate::masking::{Boolean, gadgets};
use crate::simd::scan::{bytes_to_words, words_to_bytes};
use crate::simd::{ByteMap, Simd};
use crate::words::bit_swaps::swap_rows;
use crate::words::{Word, Words};

pub(super) type Four<S, const N: usize> = [VectorWord<S, N>; 4];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Plus,
    Minus,
}

/// Each method is a function of its own, and leaves its result in its first operand.
pub(super) struct InPlace<'a, 'p, S: Simd, const N: usize> {
    engine: &'a mut VectorMasking<'p, S, N>,
    look_up: LookUp<S, N>,
}

impl<'a, 'p, S: Simd, const N: usize> InPlace<'a, 'p, S, N> {
    #[inline(always)]
    pub fn new(engine: &'a mut VectorMasking<'p, S, N>) -> Self {
        Self { look_up: LookUp::new(engine.zero()), engine }
    }

    pub fn copy(&self, a: &mut Four<S, N>, b: &Four<S, N>) {
        self.engine.simd.enter(inlined!(move || *a = *b));
    }

    pub fn xor(&self, a: &mut Four<S, N>, b: &Four<S, N>) {
        self.engine.simd.enter(inlined!(move || *a = generate!(|row| a[row] ^ b[row])));
    }

    pub fn rotl(&self, a: &mut Four<S, N>, distance: u32) {
        self.engine.simd.enter(inlined!(move || *a = generate!(|row| a[row].rotl(distance))));
    }

    pub fn subkey(&mut self, a: &mut Four<S, N>, key: &Boolean<N>) {
        self.engine.enter(inlined!(move |e| {
            e.expect_refreshes(a.len());
            *a = generate!(|_| e.key(key));
        }));
    }

    /// Adds or subtracts. `a - b` is `!(!a + b)`.
    pub fn combine(&mut self, a: &mut Four<S, N>, sign: Sign, b: &Four<S, N>) {
        if sign == Sign::Minus {
            self.not(a);
        }
        if const { N == 2 } {
            self.row_by_row(a, b, inlined!(|e, a, b| VectorWord(gadgets::add(a.0, b.0, e))));
        } else {
            self.add_sliced(a, b);
        }
        if sign == Sign::Minus {
            self.not(a);
        }
    }

    pub fn mul(&mut self, a: &mut Four<S, N>, b: &Four<S, N>) {
        self.row_by_row(
            a,
            b,
            inlined!(|e, a, b| {
                let (a, b) = (e.to_number(a), e.to_number(b));
                let product = e.mul(a, b);
                e.to_word(product)
            }),
        );
    }

    pub fn rotl_by(&mut self, word: &mut Four<S, N>, amount: &Four<S, N>) {
        self.row_by_row(word, amount, inlined!(|e, word, amount| e.rotl_by(word, amount)));
    }

    /// `S` of the low nine bits of `index`.
    pub fn entry(&mut self, entry: &mut Four<S, N>, index: &Four<S, N>) {
        let bytes = self.bytes_of(index);
        self.look_up(entry, &MAPS, [&bytes[0], &bytes[1]]);
    }

    /// `S0`, `S1`, `S0` and `S1` of the word's bytes, from the least significant.
    pub fn byte_entries(&mut self, entries: &mut [Four<S, N>; 4], word: &Four<S, N>) {
        let (bytes, (halves, _)) = (self.bytes_of(word), MAPS.as_chunks::<32>());
        for (i, entry) in entries.iter_mut().enumerate() {
            self.look_up(entry, &halves[i % 2], [&bytes[i]; 2]);
        }
    }

    fn look_up<const LEN: usize>(
        &mut self,
        entry: &mut Four<S, N>,
        table: &[[ByteMap; 4]; LEN],
        index: [&VectorWord<S, N>; 2],
    ) {
        let look_up = &mut self.look_up;
        self.engine.enter(inlined!(move |e| {
            look_up.run(e, entry, table, index);
            share_by_share(entry, inlined!(|bytes| *bytes = bytes_to_words(*bytes)));
        }));
    }

    fn bytes_of(&self, word: &Four<S, N>) -> Four<S, N> {
        let simd = self.engine.simd;
        simd.enter(inlined!(move || {
            let mut word = *word;
            share_by_share(&mut word, inlined!(|words| *words = words_to_bytes(simd, *words)));
            word
        }))
    }

    fn not(&self, a: &mut Four<S, N>) {
        self.engine.simd.enter(inlined!(move || {
            for word in a {
                *word = !*word;
            }
        }));
    }

    #[inline(always)]
    fn row_by_row(
        &mut self,
        a: &mut Four<S, N>,
        b: &Four<S, N>,
        gadget: impl Fn(
            &mut VectorMasking<S, N>,
            VectorWord<S, N>,
            VectorWord<S, N>,
        ) -> VectorWord<S, N>,
    ) {
        self.engine.enter(inlined!(move |e| {
            for (a, &b) in a.iter_mut().zip(b) {
                // With two shares every gadget is inlined, and a product draws the most.
                const PRODUCT: usize =
                    2 * draws::to_arithmetic(2) + draws::mul(2) + draws::to_boolean(2);
                e.expect_ands(if N == 2 { PRODUCT } else { 0 });
                *a = gadget(e, *a, b);
            }
        }));
    }

    /// With more than two shares, the ANDs that `add_rows` saves repay slicing the words.
    fn add_sliced(&mut self, a: &mut Four<S, N>, b: &Four<S, N>) {
        self.engine.enter(inlined!(move |e| {
            let addend = &mut { *b };
            slice(e.simd, addend);
            slice(e.simd, a);
            let mut sum = generate!(|row| a[row].0);
            gadgets::add_rows::<_, N, 4>(&mut sum, &generate!(|row| addend[row].0), e);
            *a = generate!(|row| VectorWord(sum[row]));
            slice(e.simd, a);
        }));
    }
}

/// Gives row `i` the bits whose position is `i` modulo 4, or takes that back.
#[inline(always)]
fn slice<S: Simd, const N: usize>(simd: S, words: &mut Four<S, N>) {
    simd.enter(inlined!(move || {
        share_by_share(
            words,
            inlined!(|rows| {
                swap_rows::<1, _, 4>(rows, simd.splat(0x5555_5555));
                swap_rows::<2, _, 4>(rows, simd.splat(0x3333_3333));
            }),
        );
    }));
}
