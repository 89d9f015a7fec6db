//! Every `unsafe` block of the crate, and all its assembly.

// Only x86-64 with every feature has a caller for each operation.
#![cfg_attr(
    not(all(
        target_arch = "x86_64",
        target_os = "linux",
        feature = "cipher",
        feature = "getrandom",
        feature = "hazmat"
    )),
    allow(dead_code, unused_imports, unused_macros)
)]

#[macro_use]
pub(crate) mod compiler;

pub(crate) mod arch;
#[macro_use]
pub(crate) mod memory;
