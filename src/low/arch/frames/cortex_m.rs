//! Accesses to the caller's shares, in the instructions that every Cortex-M has.
//!
//! `adds` of harmless words clears the operand latches, the shifter, the result latch and the flags.

use super::shares::{BLANK_LINE, Unit};

#[inline(always)]
pub(super) fn read<const BY: u32, U: Unit>(from: &U, offset: u32, mut sum: u32) -> u32 {
    // SAFETY: the block reads only through its three references, each access is aligned, and the
    // mask of interrupts is restored.
    unsafe {
        uninterrupted!(
            "ldr r2, [r3]"
            "ldr r2, [r1]"
            "ldr r2, [r1, #4]"
            "adds r2, r2, r2"
            ".if {size} == 4"
            "ldr r2, [r0]"
            ".else"
            "ldrb r2, [r0]"
            ".endif"
            "rors r2, {by}"
            "eors {sum}, r2"
            "ldr r2, [r3]"
            "ldr r2, [r1]"
            "ldr r2, [r1, #4]"
            "adds r2, r2, r2";
            sum = inout(reg) sum, by = in(reg) 64 - BY - offset, size = const size_of::<U>(),
            in("r0") from, in("r1") &mut [0u32; 2], out("r2") _, in("r3") &BLANK_LINE,
            options(readonly, nostack),
        );
    }
    sum
}

#[inline(always)]
pub(super) fn write<const BY: u32, U: Unit>(share: u32, mask: u32, offset: u32, to: &mut U) {
    // SAFETY: the block writes only through its two references, each access is aligned, and the
    // mask of interrupts is restored.
    unsafe {
        uninterrupted!(
            "str r1, [r1]"
            "str r1, [r1, #4]"
            "eors r2, {mask}"
            "rors r2, r3"
            ".if {size} == 4"
            "str r2, [r0]"
            ".else"
            "strb r2, [r0]"
            ".endif"
            "adds r2, r1, r1"
            "str r1, [r1]"
            "str r1, [r1, #4]";
            mask = in(reg) mask, size = const size_of::<U>(),
            in("r0") to, in("r1") &mut [0u32; 2], inout("r2") share => _, in("r3") BY + offset,
            options(nostack),
        );
    }
}
