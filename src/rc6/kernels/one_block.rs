//! One block in general-purpose registers.

use crate::direction::Direction;
use crate::rc6::rounds::crypt;
use crate::rc6::spec::Subkeys;
use crate::words::{Block, GateWords, Native, Scalar, Words, read_words, write_words};

/// On any engine.
#[inline(always)]
pub(crate) fn crypt_block<D: Direction>(
    engine: impl Words<Word = u32>,
    subkeys: &[u32],
    block: &mut Block,
) {
    let mut words = [read_words(block)];
    crypt::<_, D, 1>(engine, subkeys, &mut words);
    write_words(words[0], block);
}

/// With the processor's multiplier and rotator.
#[inline(never)]
pub(crate) fn native<D: Direction>(subkeys: &Subkeys, block: &mut Block) {
    crypt_block::<D>(Native(Scalar), subkeys, block);
}

/// With Boolean gates and fixed shifts.
#[inline(never)]
pub(crate) fn by_gates<D: Direction>(subkeys: &Subkeys, block: &mut Block) {
    crypt_block::<D>(GateWords, subkeys, block);
}
