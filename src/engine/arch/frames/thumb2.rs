//! The steps in Thumb-2 assembly. `steps.rs` says what each computes.
//!
//! `orr t, n, n` puts the harmless `n` in `t`, in both operand latches, in the shifter and in the
//! result latch. A load or a store of a word of zeros on the stack does the same for the buses,
//! and a product of a mask for the multiplier. Without `.w`, the assembler may swap operands.

use super::{ByteEntries, FRAME, WordEntries};

/// `asm!` with `{F}` for the rotation. The lab's builds also record the block's addresses.
macro_rules! block {
    ($($line:literal)*; $($operands:tt)*) => {
        #[cfg(not(aes_finalists_lab))]
        core::arch::asm!($($line,)* F = const FRAME, $($operands)*);
        #[cfg(aes_finalists_lab)]
        core::arch::asm!(
            "8:", $($line,)* "9:",
            ".pushsection .aes_finalists.blocks,\"\",%progbits", ".word 8b, 9b", ".popsection",
            F = const FRAME, $($operands)*
        );
    };
}

#[inline(always)]
pub(crate) fn read_word(bytes: &[u8; 4]) -> u32 {
    let share;
    // SAFETY: the block reads only through its two references, and Thumb-2 allows any alignment.
    unsafe {
        block!(
            "ldr {t}, [{zero}]"
            "orr.w {t}, {t}, {t}"
            "ldr {t}, [{from}]"
            "mov.w {t}, {t}, ror #(32 - {F}) % 32"
            "orr.w {t}, {t}, {t}"
            "ldr {u}, [{zero}]";
            t = out(reg) share, u = lateout(reg) _, from = in(reg) bytes, zero = in(reg) &mut 0u32,
            options(readonly, nostack, preserves_flags),
        );
    }
    share
}

#[inline(always)]
pub(crate) fn read_byte(byte: &u8) -> u32 {
    let share;
    // SAFETY: the block reads only through its two references.
    unsafe {
        block!(
            "ldr {t}, [{zero}]"
            "orr.w {t}, {t}, {t}"
            "ldrb {t}, [{from}]"
            "mov.w {t}, {t}, ror #(32 - {F}) % 32"
            "orr.w {t}, {t}, {t}"
            "ldr {u}, [{zero}]";
            t = out(reg) share, u = lateout(reg) _, from = in(reg) byte, zero = in(reg) &mut 0u32,
            options(readonly, nostack, preserves_flags),
        );
    }
    share
}

#[inline(always)]
pub(crate) fn write_word(share: u32, bytes: &mut [u8; 4]) {
    // SAFETY: the block writes only through its two references, and Thumb-2 allows any alignment.
    unsafe {
        block!(
            "str {spare}, [{spare}]"
            "orr.w {t}, {spare}, {spare}"
            "mov.w {t}, {share}, ror #{F}"
            "str {t}, [{to}]"
            "str {spare}, [{spare}]"
            "orr.w {t}, {spare}, {spare}";
            t = out(reg) _, share = in(reg) share, to = in(reg) bytes, spare = in(reg) &mut 0u32,
            options(nostack, preserves_flags),
        );
    }
}

#[inline(always)]
pub(crate) fn add(a: u32, b: u32) -> u32 {
    let result;
    // SAFETY: the block touches only its operands.
    unsafe {
        block!(
            "orr.w {t}, {a}, {a}"
            "mov.w {t}, {a}, ror #{F}"
            "add.w {t}, {t}, {b}, ror #{F}"
            "mov.w {t}, {t}, ror #(32 - {F}) % 32"
            "orr.w {t}, {t}, {t}";
            t = out(reg) result, a = in(reg) a, b = in(reg) b,
            options(nomem, nostack, preserves_flags),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn sub(a: u32, b: u32) -> u32 {
    let result;
    // SAFETY: the block touches only its operands.
    unsafe {
        block!(
            "orr.w {t}, {a}, {a}"
            "mov.w {t}, {a}, ror #{F}"
            "sub.w {t}, {t}, {b}, ror #{F}"
            "mov.w {t}, {t}, ror #(32 - {F}) % 32"
            "orr.w {t}, {t}, {t}";
            t = out(reg) result, a = in(reg) a, b = in(reg) b,
            options(nomem, nostack, preserves_flags),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn to_arithmetic([x0, x1]: [u32; 2], covered: u32, cover: u32) -> u32 {
    let result;
    // SAFETY: the block touches only its operands.
    unsafe {
        block!(
            // `y` has the result's mask, so it may never meet the result.
            "orr.w {y}, {g}, {g}"
            "eor.w {y}, {x0}, {x1}, ror #{F}"
            "eor.w {t}, {y}, {r}"
            "sub.w {t}, {t}, {r}"
            "eor.w {t}, {t}, {y}"
            "eor.w {y}, {y}, {g}, ror #{F}"
            "sub.w {y}, {y}, {g}, ror #{F}"
            "eor.w {t}, {t}, {y}"
            "orr.w {y}, {g}, {g}";
            t = out(reg) result, y = out(reg) _,
            x0 = in(reg) x0, x1 = in(reg) x1, g = in(reg) covered, r = in(reg) cover,
            options(nomem, nostack, preserves_flags),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn mul([a0, a1]: [u32; 2], [b0, b1]: [u32; 2], mask: u32, cover: u32) -> u32 {
    let result;
    // SAFETY: the block touches only its operands.
    unsafe {
        block!(
            "mul {c}, {s}, {s}"
            "orr.w {t}, {s}, {s}"
            // `t` is `b + r`.
            "add.w {t}, {r}, {b1}, ror #{F}"
            "add.w {t}, {b0}, {t}"
            "mul {c}, {a0}, {t}"
            "sub.w {c}, {c}, {s}, ror #{F}"
            "mul {h}, {s}, {s}"
            "mls {c}, {a0}, {r}, {c}"
            "mul {h}, {s}, {s}"
            "mov.w {h}, {a1}, ror #{F}"
            "mla {c}, {h}, {t}, {c}"
            "mul {t}, {s}, {s}"
            "mls {c}, {h}, {r}, {c}"
            "mla {h}, {s}, {s}, {s}"
            "orr.w {t}, {s}, {s}";
            c = out(reg) result, h = out(reg) _, t = out(reg) _, s = in(reg) mask, r = in(reg) cover,
            a0 = in(reg) a0, a1 = in(reg) a1, b0 = in(reg) b0, b1 = in(reg) b1,
            options(nomem, nostack, preserves_flags),
        );
    }
    result
}

#[inline(always)]
pub(crate) fn rotate_right([mut x0, mut x1]: [u32; 2], [k0, k1]: [u32; 2], mask: u32) -> [u32; 2] {
    // SAFETY: the block touches only its operands.
    unsafe {
        block!(
            // The remasked shares line up with the result for some amounts, so they stay inside.
            "orr.w {x0}, {x0}, {x0}"
            "eor.w {x0}, {x0}, {s}"
            "ror.w {x0}, {x0}, {k0}"
            "orr.w {x1}, {x1}, {x1}"
            "eor.w {x1}, {x1}, {s}, ror #(32 - {F}) % 32"
            "ror.w {x1}, {x1}, {k0}"
            "orr.w {t}, {k1}, {k1}"
            "mov.w {t}, {k1}, ror #{F}"
            "ror.w {x0}, {x0}, {t}"
            "ror.w {x1}, {x1}, {t}"
            "orr.w {t}, {k1}, {k1}";
            x0 = inout(reg) x0, x1 = inout(reg) x1, t = out(reg) _,
            s = in(reg) mask, k0 = in(reg) k0, k1 = in(reg) k1,
            options(nomem, nostack, preserves_flags),
        );
    }
    [x0, x1]
}

#[inline(always)]
pub(crate) fn look_up_bytes(tables: [&ByteEntries; 4], [x0, x1]: [u32; 2], mut sum: u32) -> u32 {
    // SAFETY: each index has eight bits, and the guard follows the 256 entries.
    unsafe {
        block!(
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
            table2 = in(reg) tables[2], table3 = in(reg) tables[3],
            options(readonly, nostack, preserves_flags),
        );
    }
    sum
}

#[inline(always)]
pub(crate) fn look_up_word(table: &WordEntries, [x0, x1]: [u32; 2], mut sum: u32) -> u32 {
    // SAFETY: the index has nine bits, and the guard follows the 512 entries.
    unsafe {
        block!(
            "ldr {t}, [{table}, #2048]"
            "orr.w {t}, {t}, {t}"
            "eor.w {t}, {x0}, {x1}, ror #{F}"
            "ubfx {t}, {t}, #0, #9"
            "ldr {t}, [{table}, {t}, lsl #2]"
            "eor.w {c}, {t}, {c}, ror #{F}"
            "ldr {t}, [{table}, #2048]"
            "orr.w {t}, {t}, {t}";
            c = inout(reg) sum, t = out(reg) _, x0 = in(reg) x0, x1 = in(reg) x1, table = in(reg) table,
            options(readonly, nostack, preserves_flags),
        );
    }
    sum
}
