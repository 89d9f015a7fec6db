//! The kernels, a file for each layout of the data, and the choice among them.
//!
//! The crossovers were measured on a Skylake Xeon.
//!
//! | Type | One block | A batch |
//! |---|---|---|
//! | `Mars`, on AVX-512 with VBMI | `word_permute` | `byte_planes`, or `word_permute` if short |
//! | `Mars`, on other AVX-512 | `word_permute` | `word_permute` |
//! | `Mars`, on other vectors | `unmasked` with `sbox/rows` | `byte_planes` |
//! | `Mars`, on Cortex-M4 and M7 | `unmasked` with `sbox/selects` | `bit_planes` |
//! | `Mars` elsewhere, and `Bitsliced` | `unmasked` with `sbox/diagonals` | `bit_planes` |
//! | `Table` | `unmasked`, indexing the S-box | the same |
//! | `Masked` | `masked/circuit` | `masked/vector`, if there are vectors |
//! | `Hardened` | `masked/hardened` | the same |
//! | `MaskedTable` | `masked/table` | the same |

pub(super) mod bit_planes;
pub(super) mod by_gates;
pub(super) mod byte_planes;
pub(super) mod fastest;
pub(super) mod unmasked;
pub(super) mod word_lanes;
pub(super) mod word_permute;

use crate::simd::Simd;
use crate::words::{Block, Register};

/// The number of single blocks that take as long as a pass over byte planes.
const fn byte_planes_from<S: Simd>() -> usize {
    S::SEGMENTS + 1
}

/// Fewer blocks than this are quicker with word permutations than padded into byte planes.
const BYTE_PERMUTES_FROM: usize = 33;

/// The number of single blocks that take as long as a pass over bit planes. Wider planes cost
/// more to slice, and their single blocks scan the S-box faster.
const fn planes_from<R: Register>() -> usize {
    match R::LANES {
        1 => 15,
        2..=4 => 21,
        8 => 29,
        _ => 38,
    }
}

/// Splits off the blocks past the last whole batch, if they are too few to be worth padding.
#[inline(always)]
fn split_leftovers(
    blocks: &mut [Block],
    batch: usize,
    crossover: usize,
) -> (&mut [Block], &mut [Block]) {
    let leftovers = blocks.len() % batch;
    blocks.split_at_mut(blocks.len() - if leftovers < crossover { leftovers } else { 0 })
}
