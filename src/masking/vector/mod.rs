//! Masked batches on vector registers.
//!
//! Each share has registers of its own, and each lane has masks of its own. The gadgets are those
//! of the scalar code. Nothing here is generic over the generator, which only fills a [`Pool`].

mod batch;
mod engine;
#[cfg(feature = "lab")]
pub(crate) mod lab;
mod lanes;
mod passes;
pub(crate) mod pool;
mod stored_keys;
#[cfg(test)]
mod tests;
mod word;

pub(crate) use batch::{Batch, Form};
pub(crate) use engine::VectorMasking;
pub(crate) use lanes::Lanes;
pub(crate) use passes::{IS_AVAILABLE, VectorScheme, crypt};
pub(crate) use word::{VectorNumber, VectorWord, share_by_share};
