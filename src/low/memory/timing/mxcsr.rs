//! The remedy from Intel's article *MXCSR Configuration Dependent Timing*.
//!
//! On Intel cores that do not report `MCDT_NO`, some operands delay `pmuludq` and `pmulld` by a
//! cycle, unless MXCSR holds one value. That value is the default with every exception flag raised,
//! so floating-point code means the same under it.

use core::arch::asm;
use core::arch::x86_64::__cpuid_count;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

const STEADY: u32 = 0x1fbf;

pub(super) struct Setting {
    old: Option<u32>,
}

impl Setting {
    #[inline(always)]
    pub fn apply() -> Self {
        Self { old: if is_affected() { replace() } else { None } }
    }
}

impl Drop for Setting {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(old) = &self.old {
            // SAFETY: this reads four bytes, which are the caller's own setting.
            unsafe { asm!("lfence", "ldmxcsr [{}]", in(reg) old, options(nostack)) };
        }
    }
}

/// Loads [`STEADY`], and returns the old value if that was another.
fn replace() -> Option<u32> {
    let mut old = 0;
    // SAFETY: this writes the four bytes of `old`.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut old, options(nostack, preserves_flags)) };
    if old == STEADY {
        return None;
    }
    // SAFETY: the control bits are those that Rust assumes. Without `preserves_flags`, a block may
    // change the exception flags.
    unsafe { asm!("ldmxcsr [{}]", "lfence", in(reg) &STEADY, options(nostack)) };
    Some(old)
}

#[inline(always)]
fn is_affected() -> bool {
    const UNKNOWN: u8 = u8::MAX;
    static AFFECTED: AtomicU8 = AtomicU8::new(UNKNOWN);

    match AFFECTED.load(Relaxed) {
        0 => false,
        UNKNOWN => {
            let is_affected = detect();
            AFFECTED.store(is_affected.into(), Relaxed);
            is_affected
        }
        _ => true,
    }
}

#[cold]
#[allow(unused_unsafe, reason = "Rust 1.89 needs it")]
fn detect() -> bool {
    const MCDT_NO: u32 = 1 << 5;

    // An enclave runs on Intel, and may not ask more.
    if cfg!(target_env = "sgx") {
        return true;
    }
    // SAFETY: outside an enclave, every x86-64 processor has the instruction.
    let cpuid = |leaf, subleaf| unsafe { __cpuid_count(leaf, subleaf) };
    let first = cpuid(0, 0);
    let vendor = [first.ebx, first.edx, first.ecx].map(u32::to_le_bytes);
    let is_exempt = first.eax >= 7 && cpuid(7, 0).eax >= 2 && cpuid(7, 2).edx & MCDT_NO != 0;
    vendor.as_flattened() == b"GenuineIntel" && !is_exempt
}
