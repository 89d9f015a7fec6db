//! The kernels, a file for each layout of the data, and the choice among them.
//!
//! The crossovers were measured on a Skylake Xeon.
//!
//! | Type | One block, and batches without vectors | A batch on AVX-512 | A batch on other vectors |
//! |---|---|---|---|
//! | `Serpent` | `one_block` | `word_lanes` | `even_odd_bits`, or `word_lanes` if short |
//! | `Table` | `one_block` | the same | the same |
//! | `Bitsliced` | `one_block` | `word_lanes` | `word_lanes` |
//! | `Compact` | `on_the_fly` | the same | the same |
//! | `Masked` | `masked` | `masked/vector` | `masked/vector` |
//! | `Hardened` | `masked` | the same | the same |

pub(super) mod even_odd_bits;
pub(super) mod on_the_fly;
pub(super) mod one_block;
pub(super) mod word_lanes;

use core::marker::PhantomData;

use super::key_schedule::RoundKeys;
use crate::direction::Direction;
use crate::simd::{Kernel, Simd, dispatch};
use crate::words::Block;

/// Up to this many registers of blocks do not repay changing to even and odd bits, and spreading
/// the round keys.
const MOST_REGISTERS_IN_LANES: usize = 5;

/// A batch on the fastest kernel for its length and this processor.
#[inline(always)]
pub(crate) fn crypt_fastest<D: Direction>(keys: &RoundKeys, blocks: &mut [Block]) {
    dispatch(Batch::<D>(keys, blocks, PhantomData));
}

struct Batch<'a, D: Direction>(&'a RoundKeys, &'a mut [Block], PhantomData<D>);

impl<D: Direction> Kernel for Batch<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let Self(keys, blocks, _) = self;
        if const { !S::ROTATES } && blocks.len() > MOST_REGISTERS_IN_LANES * S::LANES {
            even_odd_bits::batch::<D, S>(simd, keys, blocks);
        } else {
            word_lanes::batch::<D, S>(simd, keys, blocks);
        }
    }

    #[inline(always)]
    fn portable(self) {
        one_block::serial::<D>(self.0, self.1);
    }
}
