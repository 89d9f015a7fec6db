//! The kernels, a file for each layout of the data, and the choice among them.
//!
//! The crossovers were measured on a Skylake Xeon.
//!
//! | Type | One block | A batch, with vectors | A batch, without |
//! |---|---|---|---|
//! | `Rc6` | `one_block` | `word_lanes` | `one_block` |
//! | `Table` | `one_block` | the same | the same |
//! | `Bitsliced` | `one_block`, on gates | `bit_planes` | `bit_planes` |
//! | `Masked` | `masked` | `masked/vector` | `masked` |
//! | `Hardened` | `masked` | the same | the same |

#[cfg(feature = "hazmat")]
pub(super) mod any_word_size;
pub(super) mod bit_planes;
pub(super) mod one_block;
pub(super) mod word_lanes;

/// Fewer blocks than this are quicker one by one than padded into bit planes.
const PLANES_FROM: usize = 20;

/// Fewer blocks than this stay out of vectors, because merely entering them can lower the clock.
const LANES_FROM: usize = 3;
