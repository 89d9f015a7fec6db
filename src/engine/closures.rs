//! Closures that are always inlined.
//!
//! A closure that the compiler leaves as a function has no processor features, so each intrinsic
//! in it would become a call. At opt-levels s and z it would also hide constant arguments.

/// Marks a closure `#[inline(always)]`.
macro_rules! inlined {
    ($($closure:tt)*) => {{
        #[inline(always)]
        $($closure)*
    }};
}

/// An array whose item `i` is given by an inlined closure.
macro_rules! generate {
    ($($closure:tt)*) => {
        $crate::engine::generate(#[inline(always)] $($closure)*)
    };
}

/// Calls an inlined closure with 0 to 7. At opt-levels s and z a loop would stay a loop, and the
/// distances and addresses that depend on its counter would be computed.
macro_rules! unrolled {
    ($($closure:tt)*) => {
        $crate::engine::eight_times(#[inline(always)] $($closure)*)
    };
}
