//! Keeping the frames of generic code small in a debug build.

use crate::low::memory::stack::HAS_ROOM;

/// Calls `step` in a frame of its own where nothing is optimised, and inlines it elsewhere.
/// Wrap the closure in `inlined!`.
///
/// Generic code is compiled with its user's settings, which no `cfg` of this crate shows. At
/// opt-level 0, all that is inlined into one function adds up in its frame. Only an optimiser sees
/// through the `dyn` here. Firmware, whose compiled code the lab examines, makes a plain call.
#[inline(always)]
pub(crate) fn apart<F: FnOnce() -> T, T>(step: F) -> T {
    trait Caller<F, T> {
        fn call(&self, step: F) -> T;
    }

    impl<F: FnOnce() -> T, T> Caller<F, T> for () {
        #[inline(always)]
        fn call(&self, step: F) -> T {
            step()
        }
    }

    if const { HAS_ROOM } { (&() as &dyn Caller<F, T>).call(step) } else { step() }
}
