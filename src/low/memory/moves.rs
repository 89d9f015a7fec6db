//! Moves that leave no copy behind.

use core::mem::{MaybeUninit, needs_drop};

/// Evaluates `vacating!(|a, b| Pair { a, b })` with the mutable arguments `a` and `b` moved into it,
/// and then wipes the places that they were moved from.
///
/// A large argument lies in the caller's frame, where a move out of it leaves every byte. Mark the
/// function `#[inline(never)]`, or the place that is wiped may be a copy of that one.
macro_rules! vacating {
    (|$($variable:ident),+| $expression:expr) => {{
        #[allow(unsafe_code, reason = "it belongs to this macro")]
        // SAFETY: each variable outlives this block, and is moved out before anything can unwind.
        let _places = unsafe { ($($crate::low::memory::Vacated::new(&raw mut $variable),)+) };
        $(let $variable = $variable;)+
        $expression
    }};
}

/// A place that is wiped on drop. A type that needs no drop holds no secret, and is left alone.
pub(crate) struct Vacated<T>(*mut T);

impl<T> Vacated<T> {
    /// # Safety
    ///
    /// If `T` needs a drop, then when this is dropped the place is still allocated, and its value
    /// has been moved out.
    #[inline(always)]
    pub unsafe fn new(place: *mut T) -> Self {
        Self(place)
    }
}

impl<T> Drop for Vacated<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if needs_drop::<T>() {
            // SAFETY: by the terms of `new` the place is allocated, and nothing will read it.
            super::secret::zero(unsafe { &mut *self.0.cast::<MaybeUninit<T>>() });
        }
    }
}
