//! The processor settings on which the timing of instructions depends.
//!
//! Each is a guard that restores the old setting on drop. Where a processor has no such setting,
//! the guard is empty and costs nothing.

#[cfg(all(target_arch = "aarch64", not(miri)))]
use dit::Setting as Dit;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
use mxcsr::Setting as Mxcsr;

#[cfg(all(target_arch = "aarch64", not(miri)))]
mod dit;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
mod mxcsr;

#[cfg(not(all(target_arch = "aarch64", not(miri))))]
type Dit = Absent;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(miri))))]
type Mxcsr = Absent;

struct Absent;

impl Absent {
    #[inline(always)]
    fn apply() -> Self {
        Self
    }
}

/// While it lives, AArch64's DIT bit is set. Every public call that handles secrets holds one.
/// Inside another, it costs a read of the bit.
#[must_use]
pub(crate) struct FixedTiming {
    _setting: Dit,
}

impl FixedTiming {
    #[inline(always)]
    pub fn begin() -> Self {
        Self { _setting: Dit::apply() }
    }
}

/// While it lives, Intel's vector multiplications take the same time for all operands.
#[must_use]
pub(crate) struct FixedMultiplies {
    _setting: Mxcsr,
}

impl FixedMultiplies {
    #[inline(always)]
    pub fn begin() -> Self {
        Self { _setting: Mxcsr::apply() }
    }
}
