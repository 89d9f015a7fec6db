//! Ways to watch compiled code from inside its own process.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod stack;
#[cfg(feature = "trap")]
pub mod trap;

pub use stack::Stack;
