//! A block in each bit of 128 registers, with circuits that add, multiply and rotate.

use core::marker::PhantomData;

use super::{PLANES_FROM, one_block};
use crate::direction::Direction;
use crate::rc6::rounds;
use crate::rc6::spec::Subkeys;
use crate::simd::{Kernel, Simd, dispatch_planes};
use crate::words::{Block, PlaneWords, Portable, Register};

#[inline(always)]
pub(crate) fn crypt<D: Direction>(subkeys: &Subkeys, blocks: &mut [Block]) {
    dispatch_planes(Batch::<D> { subkeys, blocks, direction: PhantomData });
}

struct Batch<'a, D: Direction> {
    subkeys: &'a Subkeys,
    blocks: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for Batch<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        for blocks in self.blocks.chunks_mut(PlaneWords::<S>::BLOCKS) {
            if blocks.len() <= PlaneWords::<S::Narrow>::BLOCKS {
                pass::<_, D>(simd.narrow(), self.subkeys, blocks);
            } else {
                pass::<_, D>(simd, self.subkeys, blocks);
            }
        }
    }

    fn portable(self) {
        for blocks in self.blocks.chunks_mut(PlaneWords::<Portable>::BLOCKS) {
            pass::<_, D>(Portable, self.subkeys, blocks);
        }
    }
}

/// Up to one full set of planes.
#[inline(never)]
fn pass<R: Register, D: Direction>(register: R, subkeys: &Subkeys, blocks: &mut [Block]) {
    if blocks.len() < PLANES_FROM {
        return blocks.iter_mut().for_each(|block| one_block::by_gates::<D>(subkeys, block));
    }
    register.enter(inlined!(|| {
        let engine = PlaneWords(register);
        let mut state = [engine.load(blocks)];
        rounds::crypt::<_, D, 1>(engine, subkeys, &mut state);
        engine.store(&mut state[0], blocks);
    }));
}
