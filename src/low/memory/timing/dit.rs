//! AArch64's bit for data-independent timing.
//!
//! The `aarch64-dit` crate writes the bit even when it is set, and has no barrier after that.
//! The instructions are given as numbers, since their names need target features. No block is
//! `nomem`, so that the loads and stores of secrets stay between them.

use core::arch::asm;

cpufeatures::new!(has_dit, "dit");
cpufeatures::new!(has_speculation_barrier, "sb");

pub(super) struct Setting {
    must_clear: bool,
}

impl Setting {
    #[inline(always)]
    pub fn apply() -> Self {
        // SAFETY: the processor has the bit.
        let must_clear = has_dit::get() && unsafe { !is_set() };
        if must_clear {
            // SAFETY: the same.
            unsafe { set() };
        }
        Self { must_clear }
    }
}

impl Drop for Setting {
    #[inline(always)]
    fn drop(&mut self) {
        if self.must_clear {
            // SAFETY: this is `msr DIT, #0`. The processor has the bit, which changes only timing.
            unsafe { asm!(".inst 0xd503405f", options(nostack, preserves_flags)) };
        }
    }
}

/// # Safety
///
/// The processor has the bit.
#[inline(always)]
unsafe fn is_set() -> bool {
    let register: u64;
    // SAFETY: this only reads the register DIT, which exists.
    unsafe { asm!("mrs {}, s3_3_c4_c2_5", out(reg) register, options(nostack, preserves_flags)) };
    register >> 24 & 1 == 1
}

/// Sets the bit, and keeps later instructions from running ahead without it, as Apple asks.
///
/// # Safety
///
/// The processor has the bit.
#[inline]
unsafe fn set() {
    // SAFETY: these are `msr DIT, #1` and `sb`, which the processor has. They change only timing.
    unsafe {
        asm!(".inst 0xd503415f", options(nostack, preserves_flags));
        if has_speculation_barrier::get() {
            asm!(".inst 0xd50330ff", options(nostack, preserves_flags));
        } else {
            asm!("dsb nsh", "isb", options(nostack, preserves_flags));
        }
    }
}
