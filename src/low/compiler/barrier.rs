//! Hiding a value from the optimiser.

/// Returns `value`, which the compiler must compute in full and can assume nothing about.
///
/// This stops it from reassociating a mask away, and from turning a selection mask into a
/// branch. The block is not `pure`, so barriers also keep their order. It costs no instruction.
#[inline(always)]
#[allow(unreachable_code, reason = "one of the two forms returns")]
pub(crate) fn opaque(value: u32) -> u32 {
    #[cfg(all(
        not(miri),
        any(
            target_arch = "x86",
            target_arch = "x86_64",
            target_arch = "arm",
            target_arch = "aarch64",
            target_arch = "riscv32",
            target_arch = "riscv64",
            target_arch = "loongarch64",
            target_arch = "s390x",
        )
    ))]
    #[allow(asm_sub_register, reason = "the template is a comment")]
    // SAFETY: the template holds no instruction.
    unsafe {
        let mut value = value;
        core::arch::asm!("/* {0} */", inout(reg) value, options(nomem, nostack, preserves_flags));
        return value;
    }
    // Without inline assembly, this is the best effort that the language offers.
    // SAFETY: a reference is valid and aligned for reading.
    unsafe { core::ptr::read_volatile(&value) }
}

/// Loads one whole word: the compiler may not move the load, or merge it with a neighbour's.
#[inline(always)]
pub(crate) fn read_alone(word: &u32) -> u32 {
    // SAFETY: a reference is valid and aligned for reading.
    unsafe { core::ptr::read_volatile(word) }
}

/// The same for a store.
#[inline(always)]
pub(crate) fn write_alone(place: &mut u32, word: u32) {
    // SAFETY: a mutable reference is valid and aligned for writing.
    unsafe { core::ptr::write_volatile(place, word) };
}
