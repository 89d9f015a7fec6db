//! Closures that are always inlined.
//!
//! A closure that the compiler leaves as a function has no processor features, so each intrinsic
//! in it would become a call. At opt-levels s and z it would also hide constant arguments.
//!
//! At opt-level 0 they stay functions. Intrinsics are calls there anyway, and each inlined copy
//! would get stack slots of its own, which add up to hundreds of KiB in a kernel. The
//! longest steps of kernels stay functions there too, by the same attribute.

/// Marks a closure `#[inline(always)]`.
macro_rules! inlined {
    ($($closure:tt)*) => {{
        #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
        $($closure)*
    }};
}

/// An array whose item `i` is given by an inlined closure.
macro_rules! generate {
    ($($closure:tt)*) => {
        $crate::low::compiler::generate(#[cfg_attr(not(aes_finalists_unoptimised), inline(always))] $($closure)*)
    };
}

/// `generate!` for a few vectors, which stay in registers at every opt-level.
macro_rules! registers {
    ($($closure:tt)*) => {
        $crate::low::compiler::generate_unrolled(inlined!($($closure)*))
    };
}

/// Calls an inlined closure with 0 to 7. At opt-levels s and z a loop would stay a loop, and the
/// distances and addresses that depend on its counter would be computed.
macro_rules! unrolled {
    ($($closure:tt)*) => {
        $crate::low::compiler::eight_times(inlined!($($closure)*))
    };
}
