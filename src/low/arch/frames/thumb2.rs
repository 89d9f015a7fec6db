//! The steps in Thumb-2 assembly. `steps.rs` says what each computes.
//!
//! `orr t, n, n` puts the harmless `n` in `t`, in both operand latches, in the shifter and in the
//! result latch. A load of a table's guard does the same for the bus, and a product of a mask for
//! the multiplier. Without `.w`, the assembler may swap operands.
//!
//! The products and rotations remask the shares that they align. An exception that cannot be masked
//! stacks those over old words, among which the partner of a bare share 1 might be.

use core::arch::asm;

use super::{ByteEntries, FRAME, WordEntries};

/// Where a rotated share has the top bits of its number.
const WRAPPED: u32 = (1 << FRAME) - 1;

/// Adds within the frame, so this is no block. The carry out of bit 31 comes back in at bit 0.
#[inline(always)]
pub(crate) fn add(a: u32, b: u32) -> u32 {
    let result;
    // SAFETY: the instructions touch only their operands and the flags.
    unsafe {
        asm!(
            "bic.w {t}, {a}, {wrapped}",
            "adds.w {t}, {t}, {b}",
            "adc.w {top}, {a}, {b}",
            ".if {F}",
            "bfi {t}, {top}, #0, #{F}",
            ".endif",
            t = out(reg) result, top = lateout(reg) _, a = in(reg) a, b = in(reg) b,
            wrapped = in(reg) WRAPPED, F = const FRAME,
            options(nomem, nostack),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn sub(a: u32, b: u32) -> u32 {
    let result;
    // SAFETY: the instructions touch only their operands and the flags.
    unsafe {
        asm!(
            "orr.w {t}, {a}, {wrapped}",
            "subs.w {t}, {t}, {b}",
            "sbc.w {top}, {a}, {b}",
            ".if {F}",
            "bfi {t}, {top}, #0, #{F}",
            ".endif",
            t = out(reg) result, top = lateout(reg) _, a = in(reg) a, b = in(reg) b,
            wrapped = in(reg) WRAPPED, F = const FRAME,
            options(nomem, nostack),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn to_arithmetic([x0, x1]: [u32; 2], covered: u32, cover: u32) -> u32 {
    let result;
    // SAFETY: the block touches only its operands, and restores the mask of interrupts.
    unsafe {
        uninterrupted!(
            // r2 has the result's mask and then the cover's, so it may never meet either.
            "orr.w r2, r3, r3"
            "eor.w r2, r0, r1, ror #{F}"
            "eor.w {t}, r2, {r}, ror #{F}"
            "sub.w {t}, {t}, {r}, ror #{F}"
            "eor.w {t}, {t}, r2"
            "eor.w r2, r2, r3, ror #{F}"
            "sub.w r2, r2, r3, ror #{F}"
            "eor.w {t}, {t}, r2"
            "orr.w r2, r3, r3";
            t = out(reg) result, r = in(reg) cover, F = const FRAME,
            in("r0") x0, in("r1") x1, out("r2") _, in("r3") covered,
            options(nomem, nostack, preserves_flags),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn mul([a0, a1]: [u32; 2], [b0, b1]: [u32; 2], mask: u32, cover: u32) -> u32 {
    let result;
    // SAFETY: the block touches only its operands, and restores the mask of interrupts.
    unsafe {
        uninterrupted!(
            "mul {c}, lr, lr"
            "orr.w r3, lr, lr"
            // The sum starts at `!mask`, which is one less than its negative.
            "mvn.w {c}, lr, ror #{F}"
            // r3 is `b + cover`.
            "add.w r3, {r}, r1, ror #{F}"
            "add.w r3, {b0}, r3"
            // r2 is each share of `a` in turn, with the mask moved from the one to the other.
            "sub.w r2, {a0}, lr"
            "mla {c}, r2, r3, {c}"
            "mul r1, lr, lr"
            "mls {c}, r2, {r}, {c}"
            "mul r2, lr, lr"
            "add.w r2, lr, r0, ror #{F}"
            "mla {c}, r2, r3, {c}"
            "mul r3, lr, lr"
            "mls {c}, r2, {r}, {c}"
            "mla r2, lr, lr, lr"
            "add.w {c}, {c}, #1"
            "orr.w r3, lr, lr";
            c = out(reg) result, r = in(reg) cover, a0 = in(reg) a0, b0 = in(reg) b0, F = const FRAME,
            in("r0") a1, inout("r1") b1 => _, out("r2") _, out("r3") _, in("lr") mask,
            options(nomem, nostack, preserves_flags),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn rotate_right([mut x0, mut x1]: [u32; 2], [k0, k1]: [u32; 2], mask: u32) -> [u32; 2] {
    // SAFETY: the block touches only its operands, and restores the mask of interrupts.
    unsafe {
        uninterrupted!(
            // For some amounts the remasked shares line up with each other, or with the result.
            // So they stay inside, at the two ends of an exception's frame.
            "orr.w r0, r0, r0"
            "eor.w r0, r0, r1"
            "sub.w r2, {k0}, r1"
            "ror.w r0, r0, r2"
            "orr.w lr, lr, lr"
            "eor.w lr, lr, r1, ror #(32 - {F}) % 32"
            "ror.w lr, lr, r2"
            "orr.w r2, r3, r3"
            "add.w r2, r1, r3, ror #{F}"
            "ror.w r0, r0, r2"
            "ror.w lr, lr, r2"
            "orr.w r2, r3, r3";
            k0 = in(reg) k0, F = const FRAME,
            inout("r0") x0, in("r1") mask, out("r2") _, in("r3") k1, inout("lr") x1,
            options(nomem, nostack, preserves_flags),
        );
    }
    [x0, x1]
}

#[inline(always)]
pub(crate) fn look_up_bytes(tables: [&ByteEntries; 4], [x0, x1]: [u32; 2], mut sum: u32) -> u32 {
    // SAFETY: each index has eight bits, and the guard follows the 256 entries.
    unsafe {
        uninterrupted!(
            "ldr {t}, [{table0}, #256]"
            "mov.w {c}, {c}, ror #{F}"
            "and.w {t}, {x0}, #0x000000ff"
            "eor.w {t}, {t}, {x1}, ror #{F}"
            "ubfx {t}, {t}, #0, #8"
            "ldrb {t}, [{table0}, {t}]"
            "eor.w {c}, {c}, {t}, lsl #0"
            "ldr {t}, [{table0}, #256]"
            "and.w {t}, {x0}, #0x0000ff00"
            "eor.w {t}, {t}, {x1}, ror #{F}"
            "ubfx {t}, {t}, #8, #8"
            "ldrb {t}, [{table1}, {t}]"
            "eor.w {c}, {c}, {t}, lsl #8"
            "ldr {t}, [{table0}, #256]"
            "and.w {t}, {x0}, #0x00ff0000"
            "eor.w {t}, {t}, {x1}, ror #{F}"
            "ubfx {t}, {t}, #16, #8"
            "ldrb {t}, [{table2}, {t}]"
            "eor.w {c}, {c}, {t}, lsl #16"
            "ldr {t}, [{table0}, #256]"
            "and.w {t}, {x0}, #0xff000000"
            "eor.w {t}, {t}, {x1}, ror #{F}"
            "ubfx {t}, {t}, #24, #8"
            "ldrb {t}, [{table3}, {t}]"
            "eor.w {c}, {c}, {t}, lsl #24"
            "ldr {t}, [{table0}, #256]"
            "orr.w {t}, {t}, {t}";
            c = inout(reg) sum, t = out(reg) _, x0 = in(reg) x0, x1 = in(reg) x1,
            table0 = in(reg) tables[0], table1 = in(reg) tables[1],
            table2 = in(reg) tables[2], table3 = in(reg) tables[3], F = const FRAME,
            options(readonly, nostack, preserves_flags),
        );
    }
    sum
}

#[inline(always)]
pub(crate) fn look_up_word(table: &WordEntries, [x0, x1]: [u32; 2], mut sum: u32) -> u32 {
    // SAFETY: the index has nine bits, and the guard follows the 512 entries.
    unsafe {
        uninterrupted!(
            "ldr {t}, [{table}, #2048]"
            "orr.w {t}, {t}, {t}"
            "eor.w {t}, {x0}, {x1}, ror #{F}"
            "ubfx {t}, {t}, #0, #9"
            "ldr {t}, [{table}, {t}, lsl #2]"
            "eor.w {c}, {t}, {c}, ror #{F}"
            "ldr {t}, [{table}, #2048]"
            "orr.w {t}, {t}, {t}";
            c = inout(reg) sum, t = out(reg) _, x0 = in(reg) x0, x1 = in(reg) x1, table = in(reg) table,
            F = const FRAME,
            options(readonly, nostack, preserves_flags),
        );
    }
    sum
}
