//! The pool, and the forms of the gadgets that the ciphers' tests have too few shares to reach.

use std::collections::BTreeSet;
use std::vec::Vec;

use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::pool::{Cursor, Pool, Refills};
use super::{VectorMasking, VectorWord};
use crate::masking::{Boolean, Random};
use crate::simd::{Kernel, Simd, Vector, dispatch};
use crate::words::{Words, read_words};

/// Draws in every way from a pool whose words count up by `step`. Returns whether any came twice.
fn repeats_a_word(refills: Refills, step: u32) -> bool {
    let mut count = 0;
    let pool = &mut Pool::new(refills, |bytes: &mut [u8]| {
        for word in bytes.as_chunks_mut().0 {
            count += step;
            *word = u32::to_le_bytes(count);
        }
    });
    let mut words = Vec::new();
    for _ in 0..2 {
        let masks = &mut Cursor::new(pool);
        for turn in 0..500 {
            masks.reserve(turn * 37 % 9000);
            for _ in 0..turn % 9 {
                words.extend(masks.take_blocks(1 << (turn % 3)).iter().flat_map(read_words));
            }
            let singles = &mut [0; 7][..turn % 8];
            masks.for_each(singles, 1, |word, masks| *word = u32::from_le(masks.draw()));
            words.extend(&*singles);
        }
    }
    BTreeSet::from_iter(&words).len() < words.len()
}

#[test]
fn no_mask_is_drawn_twice() {
    for refills in [Refills::Whole, Refills::Half] {
        assert!(!repeats_a_word(refills, 1));
        assert!(repeats_a_word(refills, 0));
    }
}

#[test]
fn gadgets_on_many_shares_compute_what_they_should() {
    struct Checks;

    impl Kernel for Checks {
        type Output = ();

        fn vector<S: Simd>(self, simd: S) {
            check::<_, 11>(simd.narrow().narrow());
        }

        fn portable(self) {}
    }

    dispatch(Checks);
}

fn check<S: Simd, const N: usize>(simd: S) {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (a, b) = (rng.next_u32(), rng.next_u32());
    let keys = [a, b].map(|value| Boolean::<N>::mask(value, rng));
    let pool = &mut Pool::new(Refills::Whole, |bytes: &mut [u8]| rng.fill_bytes(bytes));
    let e = &mut VectorMasking::<S, N>::new(simd, pool);
    let expect = |word: VectorWord<S, N>, expected: u32| {
        let mut blocks = [[0; 16]];
        word.unmask().store(&mut blocks);
        assert_eq!(read_words(&blocks[0]), [expected; 4]);
    };

    let [x, y] = keys.each_ref().map(|key| e.key(key));
    expect(e.rotr_by(x, y), a.rotate_right(b));
    let [x, y] = [x, y].map(|word| e.to_number(word));
    let product = e.mul(x, y);
    expect(e.to_word(product), a.wrapping_mul(b));
}
