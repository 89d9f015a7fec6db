//! Tests that read the source.

mod layers;
mod list;
