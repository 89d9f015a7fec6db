//! The kernels, a file for each layout of the data. Each has a round loop of its own, because the
//! layouts merge or skip different steps. `reference` is the plain form that they are tested against.
//!
//! | Type | With AES instructions | With vectors only | Without vectors |
//! |---|---|---|---|
//! | `Rijndael` | `instructions` | `sliced/bit_planes` | `sliced/fixsliced` |
//! | `Table` | `tables` | the same | the same |
//! | `Bitsliced` | `sliced/bit_planes` | `sliced/bit_planes` | `sliced/fixsliced` |
//! | `Compact` | `on_the_fly` | the same | the same |
//! | `Masked` | `masked/vector`, or `masked/circuit` if short | the same | `masked/circuit` |
//! | `Hardened` | `masked/circuit` | the same | the same |
//! | `MaskedTable` | `masked/table` | the same | the same |
//!
//! With AES instructions and 16-byte blocks, `modes` run their own `fused` kernels.

pub(super) mod instructions;
pub(super) mod on_the_fly;
pub(super) mod shuffles;
pub(super) mod sliced;
pub(super) mod tables;
