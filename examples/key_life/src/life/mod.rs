//! The stages of a key's life. Each file is a snippet of `docs/firmware.md`, and none knows the board.

pub mod boot;
pub mod factory;
pub mod replacement;
pub mod session;
