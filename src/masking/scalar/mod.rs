//! Words on any number of shares, one block at a time.

mod arithmetic;
mod boolean;
mod engine;

pub use arithmetic::Arithmetic;
pub use boolean::Boolean;
