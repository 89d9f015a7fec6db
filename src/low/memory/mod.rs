//! Memory that holds secrets: wiping it, the stack, and `fork`.

pub(crate) mod casts;
mod clean_stack;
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
mod masked_copy;
#[macro_use]
mod moves;
mod registers;
mod scrub;
mod secret;
pub(crate) mod stack;
mod timing;

pub use clean_stack::with_clean_stack;
pub(crate) use masked_copy::MaskedCopy;
pub(crate) use moves::Vacated;
pub(crate) use scrub::{Spills, scrubbed, set_up_key, without_copies, without_copies_of};
pub(crate) use secret::{Secret, WipeOnDrop, build_in_return_slot, wipe};
pub(crate) use timing::{FixedMultiplies, FixedTiming};
