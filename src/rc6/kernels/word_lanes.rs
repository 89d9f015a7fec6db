//! A block in each lane of four vectors, with up to four such sets side by side.

use core::marker::PhantomData;

use super::{LANES_FROM, one_block};
use crate::direction::Direction;
use crate::low::memory::FixedMultiplies;
use crate::rc6::rounds;
use crate::rc6::spec::Subkeys;
use crate::simd::{Kernel, Simd, dispatch};
use crate::words::{Alu, Block, Native, Register};

#[inline(always)]
pub(crate) fn crypt<D: Direction>(subkeys: &Subkeys, blocks: &mut [Block]) {
    let batch = Batch::<D> { subkeys, blocks, direction: PhantomData };
    if batch.blocks.len() < LANES_FROM {
        return batch.portable();
    }
    let _multiplies = FixedMultiplies::begin();
    dispatch(batch);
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
        for blocks in self.blocks.chunks_mut(4 * S::LANES) {
            match blocks {
                _ if blocks.len() < LANES_FROM => {
                    Batch::<D> { subkeys: self.subkeys, blocks, direction: PhantomData }.portable()
                }
                _ if blocks.len() <= S::LANES => pass::<S, D, 1>(simd, self.subkeys, blocks),
                _ if blocks.len() <= 2 * S::LANES => pass::<S, D, 2>(simd, self.subkeys, blocks),
                _ if blocks.len() <= 3 * S::LANES => pass::<S, D, 3>(simd, self.subkeys, blocks),
                _ => pass::<S, D, 4>(simd, self.subkeys, blocks),
            }
        }
    }

    fn portable(self) {
        for block in self.blocks {
            one_block::native::<D>(self.subkeys, block);
        }
    }
}

/// Up to `WAYS * R::LANES` blocks.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn pass<R: Register<Lanes: Alu>, D: Direction, const WAYS: usize>(
    register: R,
    subkeys: &Subkeys,
    blocks: &mut [Block],
) {
    let mut words: [_; WAYS] =
        generate!(|way| register.load_words(blocks.get(way * R::LANES..).unwrap_or_default()));
    rounds::crypt::<_, D, WAYS>(Native(register), subkeys, &mut words);
    for (way, &words) in words.iter().enumerate() {
        register.store_words(words, blocks.get_mut(way * R::LANES..).unwrap_or_default());
    }
}
