//! The usual layout: a block in each lane of four vectors.

use super::key_schedule::RoundKeys;
use super::rounds::{self, Set, State};
use super::{ROUNDS, sboxes, single, ternary};
use crate::engine::{Block, Plain, Simd, generate};

/// `SETS` independent sets of four registers, which hide each other's latency.
struct Lanes<'a, S: Simd, const SETS: usize> {
    simd: S,
    sets: [[S::Lanes; 4]; SETS],
    keys: &'a RoundKeys,
}

impl<S: Simd, const SETS: usize> State for Lanes<'_, S, SETS> {
    type Word = S::Lanes;

    #[inline(always)]
    fn substitute<const BOX: usize, const INVERSE: bool>(x: Set<Self>) -> Set<Self> {
        if S::TERNARY {
            ternary::apply::<BOX, INVERSE, _>(x)
        } else {
            sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), x)
        }
    }

    #[inline(always)]
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>) {
        let key = generate(
            #[inline(always)]
            |i| self.simd.splat(self.keys[n][i]),
        );
        for set in &mut self.sets {
            *set = step(*set, key);
        }
    }
}

/// Any number of blocks.
#[inline(always)]
pub(super) fn batch<const INVERSE: bool, S: Simd>(simd: S, keys: &RoundKeys, blocks: &mut [Block]) {
    let mut rest = blocks;
    while !rest.is_empty() {
        rest = match rest {
            [block] => return single::run::<INVERSE>(keys, block),
            _ if rest.len() <= S::LANES => pass::<INVERSE, S, 1>(simd, keys, rest),
            // Without a rotation instruction, two sets already keep the processor busy.
            _ if const { S::ROTATES } && rest.len() > 3 * S::LANES => {
                pass::<INVERSE, S, 4>(simd, keys, rest)
            }
            _ => pass::<INVERSE, S, 2>(simd, keys, rest),
        };
    }
}

/// Takes up to `SETS * S::LANES` blocks through the rounds, and returns the rest.
#[inline(always)]
fn pass<'b, const INVERSE: bool, S: Simd, const SETS: usize>(
    simd: S,
    keys: &RoundKeys,
    blocks: &'b mut [Block],
) -> &'b mut [Block] {
    let (group, rest) = blocks.split_at_mut(blocks.len().min(SETS * S::LANES));
    simd.enter(
        #[inline(always)]
        move || {
            let sets = generate(
                #[inline(always)]
                |i| simd.load_words(group.get(i * S::LANES..).unwrap_or_default()),
            );
            let mut state = Lanes::<S, SETS> { simd, sets, keys };
            rounds::unrolled::<INVERSE, _>(&mut state, ROUNDS);
            for i in 0..SETS {
                simd.store_words(state.sets[i], group.get_mut(i * S::LANES..).unwrap_or_default());
            }
        },
    );
    rest
}
