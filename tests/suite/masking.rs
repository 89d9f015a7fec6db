//! The public masked words and `MaskRng`.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{Cursor, Read};

use aes_finalists::Error;
use aes_finalists::masking::{Arithmetic, Boolean, MaskRng};
use proptest::prelude::*;
use rand_core::{Rng, TryCryptoRng, TryRng, utils};

use crate::support::rng::Masks;
use crate::support::runner;

/// The result of each operation on shares, and that on plain words.
fn results<const N: usize>(x: u32, y: u32, rng: &mut Masks) -> Vec<(u32, u32)> {
    let (a, b) = (Boolean::<N>::mask(x, rng), Boolean::<N>::mask(y, rng));
    let booleans = [
        (a ^ b, x ^ y),
        (!a ^ y, !x ^ y),
        (a & y, x & y),
        (a | y, x | y),
        (a << y, x.wrapping_shl(y)),
        (a >> y, x.wrapping_shr(y)),
        (a.rotate_left(y), x.rotate_left(y)),
        (a.rotate_right(y), x.rotate_right(y)),
        (a.and(b, rng), x & y),
        (a.add(b, rng), x.wrapping_add(y)),
        (a.mul(b, rng), x.wrapping_mul(y)),
        (a.rotate_left_by(b, rng), x.rotate_left(y)),
        (a.rotate_right_by(b, rng), x.rotate_right(y)),
        (Arithmetic::mask(x, rng).to_boolean(rng), x),
        (Boolean::from_shares(a.refresh(rng).to_shares()), x),
    ];

    let (a, b) = (a.to_arithmetic(rng), Arithmetic::<N>::mask(y, rng));
    let numbers = [
        (a + b, x.wrapping_add(y)),
        (a - b, x.wrapping_sub(y)),
        (-a + y, y.wrapping_sub(x)),
        (a * y - 1, x.wrapping_mul(y).wrapping_sub(1)),
        (a.mul(b, rng), x.wrapping_mul(y)),
        (Arithmetic::from_shares(a.refresh(rng).to_shares()), x),
    ];
    let booleans = booleans.map(|(masked, plain)| (masked.unmask(rng), plain));
    [&booleans[..], &numbers.map(|(masked, plain)| (masked.unmask(rng), plain))].concat()
}

#[test]
fn words_compute_like_plain_ones() {
    // These counts reach each form of each gadget, on both sides of every switch between forms.
    let counts = [
        results::<2>,
        results::<3>,
        results::<4>,
        results::<5>,
        results::<7>,
        results::<9>,
        results::<11>,
    ];
    // Uniform words almost never have long carry chains.
    let word = || prop_oneof![any::<u32>(), (0..32u32).prop_map(|n| u32::MAX >> n), 0..3u32];
    let outcome = runner(256).run(&(word(), word(), any::<u64>()), |(x, y, seed)| {
        for (form, results) in counts.iter().enumerate() {
            for (index, (masked, plain)) in
                results(x, y, &mut Masks::seeded(seed)).iter().enumerate()
            {
                prop_assert_eq!(
                    masked,
                    plain,
                    "operation {} at entry {} of the counts",
                    index,
                    form
                );
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

fn draws<const N: usize>() -> [usize; 7] {
    let rng = &mut Masks::seeded(0);
    let (x, n) = (Boolean::<N>::mask(1, rng), Arithmetic::<N>::mask(1, rng));
    let mut count = |gadget: &dyn Fn(&mut Masks) -> [u32; N]| {
        rng.take_count();
        gadget(rng);
        rng.take_count()
    };
    [
        count(&|rng| x.refresh(rng).to_shares()),
        count(&|rng| x.and(x, rng).to_shares()),
        count(&|rng| x.add(x, rng).to_shares()),
        count(&|rng| n.mul(n, rng).to_shares()),
        count(&|rng| n.to_boolean(rng).to_shares()),
        count(&|rng| x.to_arithmetic(rng).to_shares()),
        count(&|rng| x.rotate_left_by(x, rng).to_shares()),
    ]
}

#[test]
fn each_gadget_draws_its_fresh_words() {
    assert_eq!(draws::<2>(), [1, 1, 3, 2, 3, 2, 3]);
    assert_eq!(draws::<3>(), [3, 3, 21, 6, 24, 7, 19]);
    assert_eq!(draws::<4>(), [6, 6, 42, 12, 48, 18, 48]);
}

#[test]
fn debug_shows_no_share() {
    assert_eq!(format!("{:?}", Boolean::from_shares([11, 12])), "Boolean<2>(..)");
    assert_eq!(format!("{:?}", Arithmetic::from_shares([11, 12])), "Arithmetic<2>(..)");
    assert_eq!(format!("{:?}", MaskRng::from_os().unwrap()), "MaskRng { .. }");
}

/// A source whose byte `i` is a function of `i`, and that fails where the function does.
struct Source<F>(F, usize);

impl<F: FnMut(usize) -> Option<u8>> TryRng for Source<F> {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), fmt::Error> {
        for byte in bytes {
            *byte = (self.0)(self.1).ok_or(fmt::Error)?;
            self.1 += 1;
        }
        Ok(())
    }
}

impl<F: FnMut(usize) -> Option<u8>> TryCryptoRng for Source<F> {}

fn seeded_from(bytes: impl FnMut(usize) -> Option<u8>) -> Result<MaskRng, Error> {
    MaskRng::from_source(&mut Source(bytes, 0))
}

#[test]
fn failing_and_stuck_sources_are_refused() {
    for good in [0, 31, 63] {
        let error = seeded_from(|i| (i < good).then_some(i as u8)).unwrap_err();
        assert_eq!(error, Error::EntropyFailed);
    }
    for period in (1..=16).chain([32]) {
        let error = seeded_from(|i| Some((i % period) as u8 ^ 0x5a)).unwrap_err();
        assert_eq!(error, Error::EntropyConstant, "period {period}");
    }
    assert_eq!(seeded_from(|_| Some(0)).unwrap_err(), Error::EntropyConstant);
    let sticks_later = |i: usize| Some(i.min(32) as u8);
    assert_eq!(seeded_from(sticks_later).unwrap_err(), Error::EntropyConstant);
}

#[test]
fn a_function_can_be_the_source() {
    let mut host = Cursor::new(Vec::from_iter(0..100));
    let mut masks = MaskRng::from_fn(|bytes| host.read_exact(bytes)).unwrap();
    assert_eq!(host.position(), 64);
    assert_eq!(masks.next_u64(), seeded_from(|i| Some(i as u8)).unwrap().next_u64());

    let ends_early = MaskRng::from_fn(|bytes| host.read_exact(bytes));
    assert_eq!(ends_early.unwrap_err(), Error::EntropyFailed);
    let writes_nothing = MaskRng::from_fn(|_| Ok::<(), ()>(()));
    assert_eq!(writes_nothing.unwrap_err(), Error::EntropyConstant);
}

#[test]
fn every_bit_of_the_seed_changes_the_masks() {
    let flipped = |bit: usize| move |i| Some(i as u8 ^ u8::from(i == bit / 8) << (bit % 8));
    let masks = (0..256).map(|bit| seeded_from(flipped(bit)).unwrap().next_u64());
    assert_eq!(BTreeSet::from_iter(masks).len(), 256);
}

#[test]
fn generators_from_the_system_differ() {
    assert_ne!(MaskRng::from_os().unwrap().next_u64(), MaskRng::from_os().unwrap().next_u64());
}
