//! The AES instructions, and the cipher on registers that are already loaded.

use core::ops::Range;

use super::{AesInstructions, Simd, Vector};
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::words::{Block, Register};

/// The register that `A` works on.
pub(crate) type Lanes<A> = <<A as Aes>::Simd as Register>::Lanes;

/// AES rounds on each segment of a vector, and the proof that this processor has them.
///
/// To decrypt, they are the rounds of the equivalent inverse cipher.
pub(crate) trait Aes: Copy {
    type Simd: Simd;

    /// Whether the instructions add a key before their other steps, and not after. If so, an XOR
    /// before a round is free, and so is a key of zeros.
    const ADDS_KEY_FIRST: bool = false;

    fn simd(self) -> Self::Simd;

    /// ShiftRows, SubBytes, MixColumns, and then the key.
    fn round<D: Direction>(self, state: Lanes<Self>, key: Lanes<Self>) -> Lanes<Self>;

    /// The same without MixColumns.
    fn last_round<D: Direction>(self, state: Lanes<Self>, key: Lanes<Self>) -> Lanes<Self>;

    /// Moves each of `blocks` up by a segment, and fills the first from `before`, whose segments
    /// are equal.
    #[inline(always)]
    fn shift_in(self, before: Lanes<Self>, _blocks: Lanes<Self>) -> Lanes<Self> {
        const { assert!(Self::Simd::SEGMENTS == 1) };
        before
    }

    /// InvMixColumns.
    #[inline(always)]
    fn unmix_columns(self, state: Lanes<Self>) -> Lanes<Self> {
        let zero = self.simd().splat(0);
        self.round::<Decrypt>(self.last_round::<Encrypt>(state, zero), zero)
    }
}

/// Work for the AES instructions. Mark `run` `#[inline(always)]`.
pub(crate) trait AesKernel {
    fn run<A: Aes>(self, aes: A);
}

/// The keys of one direction in the order of use, with room for 14 rounds.
pub(crate) type Keys = [Block; 15];

/// An expanded key for 16-byte blocks, and the instructions that can use it.
///
/// Kernels borrow it, since a copy would load whole what was just stored in pieces, which is slow.
///
/// It is `pub` only because a sealed method returns it. Other crates cannot name it.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "it is secret")]
pub struct RoundKeys<'a> {
    pub(crate) instructions: AesInstructions,
    /// Indexed by `D::DECRYPTS`.
    pub(crate) keys: &'a [Keys; 2],
    /// From 10 to 14.
    pub(crate) rounds: usize,
}

impl<'a> RoundKeys<'a> {
    /// The keys for a kernel that has work of its own among the rounds. It can put that work into
    /// the last ten, where there is no branch.
    #[inline(always)]
    pub(crate) fn split<D: Direction>(self) -> SplitKeys<'a> {
        let [first, rest @ ..] = &self.keys[usize::from(D::DECRYPTS)];
        let (extra, rest) = rest.split_at(self.rounds.clamp(10, 14) - 10);
        let [middle @ .., last] = &rest.as_chunks::<10>().0[0];
        SplitKeys { first, extra, middle, last }
    }

    /// Runs the cipher on `N` registers of blocks side by side.
    #[inline(always)]
    pub(crate) fn crypt<A: Aes, D: Direction, const N: usize>(
        self,
        aes: A,
        mut state: [Lanes<A>; N],
    ) -> [Lanes<A>; N] {
        let keys = &self.keys[usize::from(D::DECRYPTS)];
        let rounds = self.rounds.clamp(10, 14);
        // In place: a block of zeros becomes the key itself, which no copy may leave on the stack.
        add_first_key(aes, &keys[0], &mut state);
        // Were the rounds written out, the compiler would load all keys early and spill the state.
        for round in 1..rounds {
            middle_round::<A, D, N>(aes, [&keys[round - 1], &keys[round]], &mut state);
        }
        last_round::<A, D, N>(aes, [&keys[rounds - 1], &keys[rounds]], &mut state);
        state
    }

    /// Runs the cipher on one block, which goes to the rounds and back in a register. Where the
    /// caller chains blocks, that saves a store and a load between each and the next.
    #[inline(always)]
    pub(crate) fn crypt_block<D: Direction>(self, block: Block) -> Block {
        let keys = &self.keys[usize::from(D::DECRYPTS)];
        self.instructions.crypt_block::<D>(keys, self.rounds, block)
    }
}

/// The keys of one direction, in the order of use.
pub(crate) struct SplitKeys<'a> {
    pub first: &'a Block,
    /// For the rounds that only keys of more than 128 bits have.
    pub extra: &'a [Block],
    pub middle: &'a [Block; 9],
    pub last: &'a Block,
}

/// Instructions that add keys first leave this to the first round.
#[inline(always)]
fn add_first_key<A: Aes, const N: usize>(aes: A, key: &Block, state: &mut [Lanes<A>; N]) {
    if !A::ADDS_KEY_FIRST {
        for x in state {
            *x = *x ^ aes.simd().broadcast(key);
        }
    }
}

/// Takes the keys before and after the round, and adds the one that the instructions can.
#[inline(always)]
fn middle_round<A: Aes, D: Direction, const N: usize>(
    aes: A,
    [before, after]: [&Block; 2],
    state: &mut [Lanes<A>; N],
) {
    let simd = aes.simd();
    let key = simd.broadcast(if A::ADDS_KEY_FIRST { before } else { after });
    for x in state {
        *x = match A::ADDS_KEY_FIRST {
            true => aes.round::<D>(*x ^ key, simd.splat(0)),
            false => aes.round::<D>(*x, key),
        };
    }
}

#[inline(always)]
fn last_round<A: Aes, D: Direction, const N: usize>(
    aes: A,
    [before, after]: [&Block; 2],
    state: &mut [Lanes<A>; N],
) {
    let (before, after) = (aes.simd().broadcast(before), aes.simd().broadcast(after));
    for x in state {
        *x = aes.last_round::<D>(if A::ADDS_KEY_FIRST { *x ^ before } else { *x }, after);
    }
}

/// All but the XOR with the first key, which is here only if the instructions add keys first.
#[inline(always)]
pub(crate) fn run_rounds<A: Aes, D: Direction, const N: usize>(
    aes: A,
    keys: &Keys,
    rounds: usize,
    state: &mut [Lanes<A>; N],
) {
    // Constant bounds let the compiler unroll the rounds, and test only for the last five.
    let mut last = keys.len() - 1;
    for round in 1..keys.len() - 1 {
        if round >= 10 && round == rounds {
            last = round;
            break;
        }
        middle_round::<A, D, N>(aes, [&keys[round - 1], &keys[round]], state);
    }
    last_round::<A, D, N>(aes, [&keys[last - 1], &keys[last]], state);
}

/// Work on as many blocks as fit in `N` registers. Mark `pass` `#[inline(always)]`.
pub(crate) trait Pass<A: Aes> {
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]);

    /// Takes `blocks` through passes of eight registers, which hide the latency of a round, and
    /// the rest through one that may be shorter.
    #[inline(always)]
    fn passes(&mut self, aes: A, mut blocks: &mut [Block]) {
        let segments = A::Simd::SEGMENTS;
        while let Some(full) = blocks.split_off_mut(..8 * segments) {
            self.pass::<8>(aes, full);
        }
        if blocks.len() > 4 * segments {
            self.pass::<8>(aes, blocks);
        } else if blocks.len() > 2 * segments {
            self.pass::<4>(aes, blocks);
        } else if !blocks.is_empty() {
            self.pass::<2>(aes, blocks);
        }
    }
}

/// Calls `work` with the index and the range of blocks of each of the `N` registers of a pass that
/// `len` blocks reach.
#[inline(always)]
pub(crate) fn each_register<A: Aes, const N: usize>(
    len: usize,
    mut work: impl FnMut(usize, Range<usize>),
) {
    let segments = A::Simd::SEGMENTS;
    unrolled!(|i| {
        let start = i * segments;
        if i < N && len >= start + segments {
            work(i, start..start + segments);
        } else if i < N && segments > 1 && len > start {
            work(i, start..len);
        }
    });
}

/// The blocks of a pass, and then zeros.
#[inline(always)]
pub(crate) fn load_pass<A: Aes, const N: usize>(aes: A, blocks: &[Block]) -> [Lanes<A>; N] {
    let mut state = [aes.simd().splat(0); N];
    each_register::<A, N>(blocks.len(), inlined!(|i, at| state[i] = aes.simd().load(&blocks[at])));
    state
}

/// The inverse of [`load_pass`].
#[inline(always)]
pub(crate) fn store_pass<A: Aes, const N: usize>(state: [Lanes<A>; N], blocks: &mut [Block]) {
    each_register::<A, N>(blocks.len(), inlined!(|i, at| state[i].store(&mut blocks[at])));
}
