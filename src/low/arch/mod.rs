//! Everything that belongs to one architecture. `arm` and `frames` choose their own forms.
//!
//! `target` gives `dispatch`, `AesInstructions` and `VectorOnly`. The file `portable.rs` serves
//! those that have no vector back end.

#[macro_use]
mod operators;
pub(crate) mod arm;
pub(crate) mod frames;

#[cfg_attr(all(target_arch = "x86_64", target_feature = "sse2"), path = "x86_64/mod.rs")]
#[cfg_attr(
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
    path = "aarch64/mod.rs"
)]
#[cfg_attr(
    not(any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
    )),
    path = "portable.rs"
)]
mod target;

pub(crate) use arm::{SELECTS, for_each_four, select_word};
#[cfg(feature = "gcm")]
pub(crate) use target::carryless::Multipliers;
pub(crate) use target::{AesInstructions, VectorOnly, dispatch};
#[cfg(all(feature = "lab", target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use target::{levels, select_level};
