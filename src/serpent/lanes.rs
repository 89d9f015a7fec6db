//! The usual layout: a block in each lane of four registers, scalar or vector.

use super::key_schedule::RoundKeys;
use super::rounds::{self, Set, State};
use super::{ROUNDS, sboxes, ternary};
use crate::engine::{Block, Plain, Register, Scalar, Simd, generate};

/// A kind of register, with the S-box circuits that suit it.
pub(super) trait Circuits: Register {
    #[inline(always)]
    fn substitute<const BOX: usize, const INVERSE: bool>(x: [Self::Lanes; 4]) -> [Self::Lanes; 4] {
        sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), x)
    }
}

impl Circuits for Scalar {}

impl<S: Simd> Circuits for S {
    #[inline(always)]
    fn substitute<const BOX: usize, const INVERSE: bool>(x: [S::Lanes; 4]) -> [S::Lanes; 4] {
        if S::TERNARY {
            ternary::apply::<BOX, INVERSE, _>(x)
        } else {
            sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), x)
        }
    }
}

/// `SETS` independent sets of four registers, which hide each other's latency.
struct Lanes<'a, R: Register, const SETS: usize> {
    register: R,
    sets: [[R::Lanes; 4]; SETS],
    keys: &'a RoundKeys,
}

impl<R: Circuits, const SETS: usize> State for Lanes<'_, R, SETS> {
    type Word = R::Lanes;

    #[inline(always)]
    fn substitute<const BOX: usize, const INVERSE: bool>(x: Set<Self>) -> Set<Self> {
        R::substitute::<BOX, INVERSE>(x)
    }

    #[inline(always)]
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>) {
        let key = generate(
            #[inline(always)]
            |i| self.register.splat(self.keys[n][i]),
        );
        for set in &mut self.sets {
            *set = step(*set, key);
        }
    }
}

/// Runs `rounds` rounds on up to `SETS * R::LANES` blocks.
#[inline(always)]
pub(super) fn run<const INVERSE: bool, R: Circuits, const SETS: usize>(
    register: R,
    keys: &RoundKeys,
    rounds: usize,
    blocks: &mut [Block],
) {
    let sets = generate(
        #[inline(always)]
        |i| register.load_words(blocks.get(i * R::LANES..).unwrap_or_default()),
    );
    let mut state = Lanes::<R, SETS> { register, sets, keys };
    rounds::unrolled::<INVERSE, _>(&mut state, rounds);
    for i in 0..SETS {
        register.store_words(state.sets[i], blocks.get_mut(i * R::LANES..).unwrap_or_default());
    }
}

/// One block in general-purpose registers.
#[inline(never)]
pub(super) fn single<const INVERSE: bool>(keys: &RoundKeys, block: &mut Block) {
    run::<INVERSE, _, 1>(Scalar, keys, ROUNDS, core::slice::from_mut(block));
}

/// Any number of blocks, one after another.
#[inline(always)]
pub(super) fn serial<const INVERSE: bool>(keys: &RoundKeys, blocks: &mut [Block]) {
    for block in blocks {
        single::<INVERSE>(keys, block);
    }
}

/// Any number of blocks, two sets of vectors at a time.
#[inline(always)]
pub(super) fn batch<const INVERSE: bool, S: Simd>(simd: S, keys: &RoundKeys, blocks: &mut [Block]) {
    for group in blocks.chunks_mut(2 * S::LANES) {
        if group.len() > S::LANES {
            simd.enter(
                #[inline(always)]
                move || run::<INVERSE, S, 2>(simd, keys, ROUNDS, group),
            );
        } else {
            few::<INVERSE, S>(simd, keys, group);
        }
    }
}

/// No more blocks than one set of vectors holds.
#[inline(always)]
pub(super) fn few<const INVERSE: bool, S: Simd>(simd: S, keys: &RoundKeys, blocks: &mut [Block]) {
    match blocks {
        [] => {}
        [block] => single::<INVERSE>(keys, block),
        _ => simd.enter(
            #[inline(always)]
            move || run::<INVERSE, S, 1>(simd, keys, ROUNDS, blocks),
        ),
    }
}
