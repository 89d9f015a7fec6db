//! The part that the oscilloscope sees. It handles only shares: a bare plaintext or ciphertext in
//! a trace would fail a t-test without telling anything about the key.

use core::arch::asm;
use core::sync::atomic::{Ordering, compiler_fence};

use crate::board;

/// Runs `job` with the trigger high, after clearing the free stack and the registers.
///
/// Parsing and splitting leave bare data in both. The cipher would save it or overwrite it while
/// the trigger is high, and either shows in a trace.
#[inline(never)]
pub fn around(mut job: &mut dyn FnMut()) {
    // SAFETY: cortex-m-rt puts nothing between `_stack_end` and the stack pointer, aligns both,
    // and no interrupt is enabled. `triggered` gets its reference and an aligned stack.
    // r6 and r7 cannot be operands, so they are saved here; all others are declared as changed.
    unsafe {
        asm!(
            "push {{r6, r7}}",
            "ldr r2, =_stack_end",
            "mov r3, sp",
            "movs r4, #0",
            "2:",
            "stm r2!, {{r4}}",
            "cmp r2, r3",
            "blo 2b",
            // A load, so that the read bus forgets its last value too.
            "subs r2, #4",
            "ldr r4, [r2]",
            ".irp register, r1, r2, r3, r5, r6, r7, r8, r9, r10, r11, r12",
            "mov \\register, r4",
            ".endr",
            "bl {triggered}",
            "pop {{r6, r7}}",
            triggered = sym triggered,
            in("r0") &mut job,
            out("r4") _, out("r5") _, out("r8") _, out("r9") _, out("r10") _, out("r11") _,
            clobber_abi("C"),
        );
    }
}

extern "C" fn triggered(job: &mut &mut dyn FnMut()) {
    board::trigger(true);
    compiler_fence(Ordering::SeqCst);
    job();
    compiler_fence(Ordering::SeqCst);
    board::trigger(false);
}
