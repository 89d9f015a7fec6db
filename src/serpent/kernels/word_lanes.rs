//! The usual layout: a block in each lane of four vectors.

use core::marker::PhantomData;

use super::one_block;
use crate::direction::Direction;
use crate::serpent::key_schedule::RoundKeys;
use crate::serpent::rounds::{self, Set, State};
use crate::serpent::sbox::{fewest_gates, three_input};
use crate::serpent::spec::ROUNDS;
use crate::simd::{Kernel, Simd, dispatch};
use crate::words::{Block, Plain};

#[inline(always)]
pub(crate) fn crypt<D: Direction>(keys: &RoundKeys, blocks: &mut [Block]) {
    dispatch(Batch::<D>(keys, blocks, PhantomData));
}

struct Batch<'a, D: Direction>(&'a RoundKeys, &'a mut [Block], PhantomData<D>);

impl<D: Direction> Kernel for Batch<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        batch::<D, S>(simd, self.0, self.1);
    }

    #[inline(always)]
    fn portable(self) {
        one_block::serial::<D>(self.0, self.1);
    }
}

/// `SETS` independent sets of four registers, which hide each other's latency.
struct Lanes<'a, S: Simd, const SETS: usize> {
    simd: S,
    sets: [[S::Lanes; 4]; SETS],
    keys: &'a RoundKeys,
}

impl<S: Simd, const SETS: usize> State for Lanes<'_, S, SETS> {
    type Word = S::Lanes;

    #[inline(always)]
    fn substitute<const BOX: usize, D: Direction>(x: Set<Self>) -> Set<Self> {
        if S::TERNARY {
            three_input::apply::<BOX, D, _>(x)
        } else {
            fewest_gates::apply::<BOX, D, _>(&mut Plain::new(), x)
        }
    }

    #[inline(always)]
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>) {
        let key = generate!(|i| self.simd.splat(self.keys[n][i]));
        for set in &mut self.sets {
            *set = step(*set, key);
        }
    }
}

/// Any number of blocks.
#[inline(always)]
pub(crate) fn batch<D: Direction, S: Simd>(simd: S, keys: &RoundKeys, blocks: &mut [Block]) {
    let mut rest = blocks;
    while !rest.is_empty() {
        rest = match rest {
            [block] => return one_block::run::<D>(keys, block),
            _ if rest.len() <= S::LANES => pass::<D, S, 1>(simd, keys, rest),
            // Without a rotation instruction, two sets already keep the processor busy.
            _ if const { S::ROTATES } && rest.len() > 3 * S::LANES => {
                pass::<D, S, 4>(simd, keys, rest)
            }
            _ => pass::<D, S, 2>(simd, keys, rest),
        };
    }
}

/// Takes up to `SETS * S::LANES` blocks through the rounds, and returns the rest.
#[inline(always)]
fn pass<'b, D: Direction, S: Simd, const SETS: usize>(
    simd: S,
    keys: &RoundKeys,
    blocks: &'b mut [Block],
) -> &'b mut [Block] {
    let (group, rest) = blocks.split_at_mut(blocks.len().min(SETS * S::LANES));
    simd.enter(inlined!(move || {
        let sets = generate!(|i| simd.load_words(group.get(i * S::LANES..).unwrap_or_default()));
        let mut state = Lanes::<S, SETS> { simd, sets, keys };
        rounds::unrolled::<D, _>(&mut state, ROUNDS);
        for i in 0..SETS {
            simd.store_words(state.sets[i], group.get_mut(i * S::LANES..).unwrap_or_default());
        }
    }));
    rest
}
