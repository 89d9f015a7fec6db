//! Accesses to the caller's shares, in RV32I.
//!
//! These blocks leave interrupts on, because touching `mstatus` traps in user mode. They need no
//! mask: while share 1 is unrotated its share 0 is in no register, so a handler may save them in any
//! order. Share 1 passes through `ra` and `t6` and share 0 through neither, so a second trap does not
//! save one over the other.
//!
//! Only a byte has an offset. `sll` of zeros clears the operand latches, the shifter and the result
//! latch.

use super::shares::{BLANK_LINE, Unit};

#[inline(always)]
pub(super) fn read<const BY: u32, U: Unit>(from: &U, offset: u32, mut sum: u32) -> u32 {
    // SAFETY: the block reads only through its three references, and each access is aligned.
    unsafe {
        block!(
            "lw {t}, 0({line})"
            "lw {t}, 0({zeros})"
            "lw {t}, 4({zeros})"
            "sll ra, {t}, {t}"
            ".if {by} == 0 && {size} == 4"
            "lw {t}, 0({from})"
            ".elseif {by} == 0"
            "lbu {t}, 0({from})"
            "sll {t}, {t}, {left}"
            ".else"
            ".if {size} == 4"
            "lw ra, 0({from})"
            ".else"
            "lbu ra, 0({from})"
            ".endif"
            "sll {t}, ra, {left}"
            "neg t6, {left}"
            "srl ra, ra, t6"
            "or {t}, {t}, ra"
            ".endif"
            "xor {sum}, {sum}, {t}"
            "lw {t}, 0({line})"
            "lw {t}, 0({zeros})"
            "lw {t}, 4({zeros})"
            "sll ra, {t}, {t}";
            sum = inout(reg) sum, t = out(reg) _, from = in(reg) from,
            left = in(reg) BY + offset, line = in(reg) &BLANK_LINE, zeros = in(reg) &mut [0u32; 2],
            by = const BY, size = const size_of::<U>(), out("ra") _, out("t6") _,
            options(readonly, nostack),
        );
    }
    sum
}

#[inline(always)]
pub(super) fn write<const BY: u32, U: Unit>(share: u32, mask: u32, offset: u32, to: &mut U) {
    // SAFETY: the block writes only through its two references, and each access is aligned.
    unsafe {
        block!(
            "sw zero, 0({spare})"
            "sw zero, 4({spare})"
            "sll ra, zero, zero"
            "sll t6, zero, zero"
            "xor {t}, {t}, {mask}"
            ".if {by} == 0 && {size} == 4"
            "sw {t}, 0({to})"
            ".elseif {by} == 0"
            "srl {t}, {t}, {right}"
            "sb {t}, 0({to})"
            ".else"
            "neg t6, {right}"
            "srl ra, {t}, {right}"
            "sll t6, {t}, t6"
            "or ra, ra, t6"
            ".if {size} == 4"
            "sw ra, 0({to})"
            ".else"
            "sb ra, 0({to})"
            ".endif"
            ".endif"
            "sll ra, zero, zero"
            "sll t6, zero, zero"
            "sll {t}, zero, zero"
            "sw zero, 0({spare})"
            "sw zero, 4({spare})";
            t = inout(reg) share => _, mask = in(reg) mask, to = in(reg) to,
            right = in(reg) BY + offset, spare = in(reg) &mut [0u32; 2],
            by = const BY, size = const size_of::<U>(), out("ra") _, out("t6") _,
            options(nostack),
        );
    }
}
