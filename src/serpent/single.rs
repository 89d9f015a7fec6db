//! One block in general-purpose registers.

use super::key_schedule::RoundKeys;
use super::rounds::{self, Set, State};
use super::{ROUNDS, sboxes};
use crate::engine::{Block, Plain, read_words, write_words};

struct Single<'a> {
    words: [u32; 4],
    keys: &'a RoundKeys,
}

impl State for Single<'_> {
    type Word = u32;

    #[inline(always)]
    fn substitute<const BOX: usize, const INVERSE: bool>(x: Set<Self>) -> Set<Self> {
        sboxes::apply::<BOX, INVERSE, _>(&mut Plain::new(), x)
    }

    #[inline(always)]
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>) {
        self.words = step(self.words, self.keys[n]);
    }
}

/// The first `rounds` rounds.
#[inline(always)]
pub(super) fn run_rounds<const INVERSE: bool>(keys: &RoundKeys, rounds: usize, block: &mut Block) {
    let mut state = Single { words: read_words(block), keys };
    rounds::unrolled::<INVERSE, _>(&mut state, rounds);
    write_words(state.words, block);
}

#[inline(never)]
pub(super) fn run<const INVERSE: bool>(keys: &RoundKeys, block: &mut Block) {
    run_rounds::<INVERSE>(keys, ROUNDS, block);
}

/// Any number of blocks, one after another.
#[inline(always)]
pub(super) fn serial<const INVERSE: bool>(keys: &RoundKeys, blocks: &mut [Block]) {
    for block in blocks {
        run::<INVERSE>(keys, block);
    }
}
