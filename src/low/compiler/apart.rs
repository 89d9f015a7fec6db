//! Keeping the frames of generic code small in a debug build.

use crate::low::memory::stack::HAS_ROOM;

/// Calls `step` in a frame of its own where nothing is optimised, and inlines it elsewhere.
/// Wrap the closure in `inlined!`.
///
/// Generic code is compiled with its user's settings, which no `cfg` of this crate shows. At
/// opt-level 0, all that is inlined into one function adds up in its frame. Only an optimiser sees
/// through the pointers here. Firmware, whose compiled code the lab examines, makes a plain call.
#[inline(always)]
pub(crate) fn apart<F: FnOnce() -> T, T>(step: F) -> T {
    #[inline(always)]
    fn call<F: FnOnce() -> T, T>(step: F) -> T {
        step()
    }

    // Were the pointer a constant in this function, the call would be inlined at opt-level 0 too.
    #[inline]
    fn pointer<F: FnOnce() -> T, T>() -> fn(F) -> T {
        call
    }

    if const { HAS_ROOM } { (pointer as fn() -> fn(F) -> T)()(step) } else { step() }
}
