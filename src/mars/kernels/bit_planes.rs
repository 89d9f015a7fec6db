//! The engine of bit planes, and batches on it.
//!
//! Every step is a function of its own. Inlined, each would be code for 32 planes, and its
//! copies would overflow the stack of an unoptimised build.

use core::ops::BitXor;

use super::{planes_from, split_leftovers};
use crate::direction::AnyDirection;
use crate::mars::rounds::{
    self, Adder, Engine, Mixer, Mixing, Schedule, decrypt_core, encrypt_core,
};
use crate::mars::sbox::circuit::Circuit;
use crate::mars::spec::{CORE_ROUNDS, Subkeys};
use crate::words::{Block, PlaneWords, Planes, Register, Word, Words};

/// Runs the circuit on whole batches, and on a last one that is full enough to be worth padding.
/// Returns the blocks that are left.
#[inline(always)]
pub(crate) fn crypt<'a, R: Register>(
    register: R,
    keys: &Subkeys,
    direction: AnyDirection,
    blocks: &'a mut [Block],
) -> &'a mut [Block] {
    let (batches, rest) = split_leftovers(blocks, PlaneWords::<R>::BLOCKS, planes_from::<R>());
    for batch in batches.chunks_mut(PlaneWords::<R>::BLOCKS) {
        if const { R::LANES > 8 } {
            pass_in_place(PlaneWords(register), keys, direction, batch);
            continue;
        }
        register.enter(inlined!(move || {
            let mut engine = PlaneWords(register);
            let state = load(engine, batch);
            store(engine, &rounds::crypt(&mut engine, keys, CORE_ROUNDS, direction, state), batch);
        }));
    }
    rest
}

/// [`rounds::crypt`] with a frame for each loop. A word of 512-bit planes is 2 KiB, and in one frame
/// its copies would reach below the stack that `with_clean_stack` wipes.
#[inline(never)]
fn pass_in_place<R: Register>(
    mut engine: PlaneWords<R>,
    keys: &Subkeys,
    direction: AnyDirection,
    batch: &mut [Block],
) {
    let Schedule { first, forward, backward, last } = Schedule::new(keys, CORE_ROUNDS, direction);
    let (register, state) = (engine.0, &mut load(engine, batch));
    register.enter(inlined!(|| {
        rounds::add_keys(&mut engine, state, first);
        if direction.decrypts() {
            state.reverse();
        }
    }));
    register.enter(inlined!(|| *state = rounds::mix(&mut engine, Mixing::Forward, *state)));
    if direction.decrypts() {
        register.enter(inlined!(|| *state = decrypt_core(&mut engine, &[], backward, *state)));
        register.enter(inlined!(|| *state = decrypt_core(&mut engine, forward, &[], *state)));
    } else {
        register.enter(inlined!(|| *state = encrypt_core(&mut engine, forward, &[], *state)));
        register.enter(inlined!(|| *state = encrypt_core(&mut engine, &[], backward, *state)));
    }
    register.enter(inlined!(|| *state = rounds::mix(&mut engine, Mixing::Backward, *state)));
    register.enter(inlined!(|| {
        if direction.decrypts() {
            state.reverse();
        }
        rounds::subtract_keys(&mut engine, state, last);
    }));
    store(engine, state, batch);
}

#[inline(never)]
fn load<R: Register>(engine: PlaneWords<R>, blocks: &[Block]) -> [Sliced<R>; 4] {
    engine.load(blocks).map(|planes| Sliced(planes, engine.0))
}

#[inline(never)]
fn store<R: Register>(engine: PlaneWords<R>, state: &[Sliced<R>; 4], blocks: &mut [Block]) {
    engine.store(&mut state.each_ref().map(|word| word.0), blocks);
}

/// Planes with the register that computes on them.
#[derive(Clone, Copy)]
pub(crate) struct Sliced<R: Register>(Planes<R>, R);

impl<R: Register> BitXor for Sliced<R> {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        self.1.enter(inlined!(|| Self(self.0 ^ other.0, self.1)))
    }
}

impl<R: Register> Adder for PlaneWords<R> {
    type Word = Sliced<R>;

    #[inline]
    fn rotl(word: Sliced<R>, distance: u32) -> Sliced<R> {
        word.1.enter(inlined!(|| Sliced(word.0.rotl(distance), word.1)))
    }

    #[inline]
    fn add(&mut self, a: Sliced<R>, b: Sliced<R>) -> Sliced<R> {
        Sliced(Words::add(self, a.0, b.0), self.0)
    }

    #[inline]
    fn sub(&mut self, a: Sliced<R>, b: Sliced<R>) -> Sliced<R> {
        Sliced(Words::sub(self, a.0, b.0), self.0)
    }
}

impl<R: Register> Mixer for PlaneWords<R> {
    #[inline]
    fn byte_entries(&mut self, word: Sliced<R>) -> [Sliced<R>; 4] {
        let mut entries = [word; 4];
        for (i, entry) in entries.iter_mut().enumerate() {
            Circuit(self.0).look_up(&word.0.0[8 * i..][..8], 256 * (i % 2), &mut entry.0);
        }
        entries
    }
}

impl<R: Register> Engine for PlaneWords<R> {
    type Key = u32;

    #[inline]
    fn subkey(&mut self, key: &u32) -> Sliced<R> {
        Sliced(self.constant(*key), self.0)
    }

    #[inline]
    fn mul(&mut self, a: Sliced<R>, b: Sliced<R>) -> Sliced<R> {
        Sliced(Words::mul(self, a.0, b.0), self.0)
    }

    #[inline]
    fn rotl_by(&mut self, word: Sliced<R>, amount: Sliced<R>) -> Sliced<R> {
        Sliced(Words::rotl_by(self, word.0, amount.0), self.0)
    }

    #[inline]
    fn entry(&mut self, index: Sliced<R>) -> Sliced<R> {
        let mut entry = index;
        Circuit(self.0).look_up(&index.0.0[..9], 0, &mut entry.0);
        entry
    }

    // Optimised, the mixing reuses the core's stack slots. Unoptimised, it would add its own twice.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mix(&mut self, mixing: Mixing, state: [Sliced<R>; 4]) -> [Sliced<R>; 4] {
        rounds::mix(self, mixing, state)
    }
}
