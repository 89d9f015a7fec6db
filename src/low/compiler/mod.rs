//! What the compiler must be told: what to inline, and what it may not see through.

#[macro_use]
mod closures;
#[macro_use]
mod recognise;
mod apart;
mod arrays;
mod barrier;
mod bounded;
mod in_registers;

pub(crate) use apart::apart;
pub(crate) use arrays::{eight_times, generate, generate_unrolled};
pub(crate) use barrier::{in_one_piece, opaque, read_alone, write_alone};
pub(crate) use bounded::Bounded;
pub(crate) use in_registers::in_registers;
pub(crate) use recognise::{Recognisable, recognise};
