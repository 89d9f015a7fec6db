//! The AES instructions, and the cipher on registers that are already loaded.

use super::{AesInstructions, Simd};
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

impl RoundKeys<'_> {
    /// Runs the cipher on `N` registers of blocks side by side.
    #[inline(always)]
    pub(crate) fn crypt<A: Aes, D: Direction, const N: usize>(
        self,
        aes: A,
        state: [Lanes<A>; N],
    ) -> [Lanes<A>; N] {
        crypt::<A, D, N>(aes, &self.keys[usize::from(D::DECRYPTS)], self.rounds, state)
    }

    /// Runs the cipher on one block, which goes to the rounds and back in a register. Where the
    /// caller chains blocks, that saves a store and a load between each and the next.
    #[inline(always)]
    pub(crate) fn crypt_block<D: Direction>(self, block: Block) -> Block {
        self.instructions.crypt_block::<D>(&self.keys[usize::from(D::DECRYPTS)], self.rounds, block)
    }
}

#[inline(always)]
fn crypt<A: Aes, D: Direction, const N: usize>(
    aes: A,
    keys: &Keys,
    rounds: usize,
    mut state: [Lanes<A>; N],
) -> [Lanes<A>; N] {
    if !A::ADDS_KEY_FIRST {
        for x in &mut state {
            *x = *x ^ aes.simd().broadcast(&keys[0]);
        }
    }
    // In place: a block of zeros is now the key itself, and a small build keeps it on the stack.
    run_rounds::<A, D, N>(aes, keys, rounds, &mut state);
    state
}

/// All but the XOR with the first key, which is here only if the instructions add keys first.
#[inline(always)]
pub(crate) fn run_rounds<A: Aes, D: Direction, const N: usize>(
    aes: A,
    keys: &Keys,
    rounds: usize,
    state: &mut [Lanes<A>; N],
) {
    let simd = aes.simd();
    // Constant bounds let the compiler unroll the rounds, and test only for the last five.
    let mut last = keys.len() - 1;
    for round in 1..keys.len() - 1 {
        if round >= 10 && round == rounds {
            last = round;
            break;
        }
        let (before, after) = (simd.broadcast(&keys[round - 1]), simd.broadcast(&keys[round]));
        for x in &mut *state {
            *x = match A::ADDS_KEY_FIRST {
                true => aes.round::<D>(*x ^ before, simd.splat(0)),
                false => aes.round::<D>(*x, after),
            };
        }
    }
    let (before, after) = (simd.broadcast(&keys[last - 1]), simd.broadcast(&keys[last]));
    for x in state {
        *x = aes.last_round::<D>(if A::ADDS_KEY_FIRST { *x ^ before } else { *x }, after);
    }
}

/// The most blocks in a [`Pass`]: eight registers, which hide the latency of a round.
pub(crate) const MOST_IN_A_PASS: usize = 8 * 4;

/// Work on as many blocks as fit in `N` registers. Mark `pass` `#[inline(always)]`.
pub(crate) trait Pass<A: Aes> {
    fn pass<const N: usize>(&mut self, aes: A, blocks: &mut [Block]);

    /// Takes `blocks` through passes of eight registers, and the rest through a shorter one.
    #[inline(always)]
    fn passes(&mut self, aes: A, blocks: &mut [Block]) {
        for blocks in blocks.chunks_mut(8 * A::Simd::SEGMENTS) {
            match blocks.len().div_ceil(A::Simd::SEGMENTS) {
                1 | 2 => self.pass::<2>(aes, blocks),
                3 | 4 => self.pass::<4>(aes, blocks),
                _ => self.pass::<8>(aes, blocks),
            }
        }
    }
}
