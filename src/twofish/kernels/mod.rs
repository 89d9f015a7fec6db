//! The kernels, a file for each layout of the data, and the choice among them.
//!
//! The crossovers were measured on a Skylake Xeon.
//!
//! | Type | A few blocks | A batch |
//! |---|---|---|
//! | `Twofish`, with vectors | `few_blocks` | `byte_planes` |
//! | `Twofish` without, and `Bitsliced` | `nibble_sliced` | `bit_planes` |
//! | `Table` | `tables` | the same |
//! | `Compact` | `on_the_fly` | the same |
//! | `Masked` | `masked/circuit` | `masked/vector`, if there are vectors |
//! | `Hardened` | `masked/hardened` | the same |
//! | `MaskedTable` | `masked/table` | the same |

pub(super) mod bit_planes;
pub(super) mod byte_planes;
pub(super) mod fastest;
pub(super) mod few_blocks;
pub(super) mod nibble_sliced;
pub(super) mod on_the_fly;
pub(super) mod plane_mixing;
pub(super) mod tables;

use core::marker::PhantomData;

use super::key_schedule::Schedule;
use crate::direction::Direction;
use crate::simd::{Kernel, Simd, dispatch_planes};
use crate::words::{Block, PlaneWords, Portable, Register, Scalar};

use self::nibble_sliced::run_lanes;

/// One pass over bit planes takes about as long as this many passes over lanes.
const LANE_PASSES: usize = 5;

/// A batch with gates alone.
#[inline(always)]
pub(crate) fn crypt_by_gates<D: Direction>(schedule: &Schedule, blocks: &mut [Block]) {
    dispatch_planes(Run::<D> { schedule, blocks, direction: PhantomData });
}

struct Run<'a, D> {
    schedule: &'a Schedule,
    blocks: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for Run<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        run::<S, D>(simd, self.schedule, self.blocks);
    }

    fn portable(self) {
        run::<_, D>(Portable, self.schedule, self.blocks);
    }
}

#[inline(always)]
fn run<R: Register, D: Direction>(register: R, schedule: &Schedule, blocks: &mut [Block]) {
    // Two lanes in a `u64` rotate so slowly that one at a time is quicker.
    let lanes = if R::LANES > 2 { R::LANES } else { 1 };
    for blocks in blocks.chunks_mut(PlaneWords::<R>::BLOCKS) {
        if blocks.len() > LANE_PASSES * lanes {
            bit_planes::run(register, schedule, blocks, D::ANY);
        } else if const { R::LANES > 2 } {
            run_lanes::<R, D>(register, schedule, blocks);
        } else {
            run_lanes::<_, D>(Scalar, schedule, blocks);
        }
    }
}
