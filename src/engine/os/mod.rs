//! What the compiler and the operating system must be told: barriers, wiping, stack and `fork`.

pub(super) mod barrier;
pub(super) mod clean_stack;
// Any Unix that is not listed is taken to fork. Those listed do not, or lack `pthread_atfork`.
#[cfg_attr(
    any(
        not(all(unix, feature = "getrandom")),
        target_os = "emscripten",
        target_os = "espidf",
        target_os = "horizon",
        target_os = "l4re",
        target_os = "lynxos178",
        target_os = "managarm",
        target_os = "nuttx",
        target_os = "qurt",
        target_os = "rtems",
        target_os = "vita",
        target_os = "vxworks",
    ),
    path = "no_fork.rs"
)]
pub(crate) mod fork;
mod registers;
pub(super) mod secret;
pub(crate) mod stack;
pub(super) mod timing;
