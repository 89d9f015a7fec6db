//! One block in general-purpose registers.

use crate::direction::Direction;
use crate::serpent::key_schedule::RoundKeys;
use crate::serpent::rounds::{self, Set, State};
use crate::serpent::sbox::fewest_gates;
use crate::serpent::spec::ROUNDS;
use crate::words::{Block, Plain, read_words, write_words};

struct Single<'a> {
    words: [u32; 4],
    keys: &'a RoundKeys,
}

impl State for Single<'_> {
    type Word = u32;

    #[inline(always)]
    fn substitute<const BOX: usize, D: Direction>(x: Set<Self>) -> Set<Self> {
        fewest_gates::apply::<BOX, D, _>(&mut Plain::new(), x)
    }

    #[inline(always)]
    fn update(&mut self, n: usize, step: impl Fn(Set<Self>, Set<Self>) -> Set<Self>) {
        self.words = step(self.words, self.keys[n]);
    }
}

/// The first `rounds` rounds.
#[inline(always)]
pub(crate) fn run_rounds<D: Direction>(keys: &RoundKeys, rounds: usize, block: &mut Block) {
    let mut state = Single { words: read_words(block), keys };
    rounds::unrolled::<D, _>(&mut state, rounds);
    write_words(state.words, block);
}

#[inline(never)]
pub(crate) fn run<D: Direction>(keys: &RoundKeys, block: &mut Block) {
    run_rounds::<D>(keys, ROUNDS, block);
}

/// Any number of blocks, one after another.
#[inline(always)]
pub(crate) fn serial<D: Direction>(keys: &RoundKeys, blocks: &mut [Block]) {
    for block in blocks {
        run::<D>(keys, block);
    }
}
