//! Firmware that links the library, and the emulated cores that run it.

pub mod cost;
mod coverage;
pub mod device;
pub mod firmware;
pub mod machine;
mod reference;
mod threads;

pub use coverage::Coverage;
pub use reference::Reference;
pub use threads::Threads;
