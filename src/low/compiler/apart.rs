//! Keeping the frames of generic code small in a debug build.

use crate::low::memory::stack::HAS_ROOM;

/// Calls `step` in a frame of its own where nothing is optimised, and lets it be inlined elsewhere.
/// Wrap the closure in `inlined!`.
///
/// Generic code is compiled with its user's settings, which no `cfg` of this crate shows. At
/// opt-level 0, all that is inlined into one function adds up in its frame. Only an optimiser sees
/// through the pointer here. Firmware, whose compiled code the lab examines, makes a plain call.
#[inline(always)]
pub(crate) fn apart<F: FnOnce() -> T, T>(step: F) -> T {
    #[inline]
    fn call<F: FnOnce() -> T, T>(step: F) -> T {
        step()
    }

    if const { HAS_ROOM } { (call as fn(F) -> T)(step) } else { step() }
}
