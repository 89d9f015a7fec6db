//! Gates alone, on a block in each lane: the eight bytes that a round substitutes are sliced.

use crate::direction::Direction;
use crate::low::memory::Secret;
use crate::twofish::key_schedule::{Schedule, Subkeys};
use crate::twofish::rounds::{self, Network};
use crate::twofish::sbox::polynomials::SlicedKey;
use crate::twofish::spec::ROUNDS;
use crate::words::{Bits, Block, Register, Scalar, Word};

#[inline(always)]
pub(crate) fn run_one<D: Direction>(schedule: &Schedule, block: &mut Block) {
    run_lanes::<_, D>(Scalar, schedule, core::slice::from_mut(block));
}

#[inline(always)]
pub(crate) fn run_lanes<R: Register, D: Direction>(
    register: R,
    schedule: &Schedule,
    blocks: &mut [Block],
) {
    register.enter(inlined!(move || {
        let mut sboxes = Secret::new(SlicedKey::BLANK);
        sboxes.fill(schedule.first_layer, |layer| [schedule.sbox[layer]; 2]);
        let mut network = Lanes { register, subkeys: &schedule.subkeys, sboxes: &sboxes };
        for blocks in blocks.chunks_mut(R::LANES) {
            let words = rounds::crypt::<D, _>(&mut network, register.load_words(blocks), ROUNDS);
            register.store_words(words, blocks);
        }
    }));
}

/// The network on one block in each lane.
struct Lanes<'k, R> {
    register: R,
    subkeys: &'k Subkeys,
    sboxes: &'k SlicedKey,
}

impl<R: Register> Network for Lanes<'_, R> {
    type Word = R::Lanes;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [R::Lanes; 2] {
        let [even, odd] = self.subkeys.0[pair];
        [self.register.splat(even), self.register.splat(odd)]
    }

    #[inline(always)]
    fn f(&mut self, a: R::Lanes, b: R::Lanes, round: usize) -> [R::Lanes; 2] {
        let [t0, t1] = self.sboxes.h(self.register, a, b.rotl(8));
        let [k0, k1] = self.subkeys.of_round(round);
        [
            add_three(t0, t1, self.register.splat(k0)),
            add_three(t0, t1.shl(1), self.register.splat(k1)),
        ]
    }
}

/// A carry-save adder, and then Kogge and Stone's.
#[inline(always)]
fn add_three<W: Word + Bits>(a: W, b: W, c: W) -> W {
    let (a, b) = (a ^ b ^ c, (a ^ b).select(c, a).shl(1));
    let (mut carries, mut propagate) = (a & b, a ^ b);
    for distance in [1, 2, 4, 8, 16] {
        carries = carries | propagate & carries.shl(distance);
        propagate = propagate & propagate.shl(distance);
    }
    a ^ b ^ carries.shl(1)
}
