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

/// Returns a block that was put together from words, in a form that is stored at one stroke.
///
/// On x86-64, a load of a whole block that was stored in pieces waits until all earlier work is
/// done. That can take as long as a short message.
#[inline(always)]
#[allow(unreachable_code, reason = "one of the two forms returns")]
pub(crate) fn in_one_piece(block: [u8; 16]) -> [u8; 16] {
    #[cfg(all(not(miri), target_arch = "x86_64", target_feature = "sse2"))]
    // SAFETY: any 16 bytes are valid as either type, and the template holds no instruction.
    unsafe {
        use core::arch::{asm, x86_64::__m128i};

        let mut vector = core::mem::transmute::<[u8; 16], __m128i>(block);
        asm!("/* {0} */", inout(xmm_reg) vector, options(pure, nomem, nostack, preserves_flags));
        return core::mem::transmute::<__m128i, [u8; 16]>(vector);
    }
    block
}
