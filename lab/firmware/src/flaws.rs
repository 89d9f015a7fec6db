//! Routines with one planted flaw each. `lab/src/leakage/controls.rs` says what must find it.
//!
//! They are assembly, so that no compiler can move a flaw or add another. Like a gadget, each gets
//! two shares at r0 and the pool at r1. The word at `[r0, #16]` is zero.

#[macro_export]
macro_rules! flaws {
    () => {
        core::arch::global_asm!(
            r#"
            .section .entry.flaws, "ax", %progbits

            .macro routine name
                .global \name
                .thumb_func
                \name:
            .endm
            .macro clear_bus
                ldr r12, [r0, #16]
            .endm
            .macro clear_latches
                orr.w r12, r12, r12
            .endm
            .macro load_both
                ldr r2, [r0]; clear_bus; ldr r3, [r0, #4]; clear_bus
            .endm
            .macro mark start, end
                .pushsection .aes_finalists.blocks, "", %progbits
                .word \start, \end
                .popsection
            .endm

            routine same_register
                ldr r2, [r0]; clear_bus; ldr r2, [r0, #4]; bx lr
            routine same_bus
                ldr r3, [r0, #4]; clear_bus; ldr r2, [r0]; str r3, [r0, #32]; bx lr
            routine successive_loads
                ldr r2, [r0]; str r0, [r0, #32]; ldr r3, [r0, #4]; bx lr
            routine neighbouring_bytes
                ldrb r2, [r0]; ldrb r3, [r0, #5]; bx lr
            routine successive_stores
                load_both; str r2, [r0, #32]; clear_bus; str r3, [r0, #36]; bx lr
            routine same_word
                load_both; str r2, [r0, #32]; str r12, [r0, #36]; str r3, [r0, #32]; bx lr
            routine first_operands
                load_both; and.w r1, r2, r12; and.w r1, r3, r12; bx lr
            routine second_operands
                load_both; and.w r1, r12, r2; and.w r1, r12, r3, ror #9; bx lr
            routine successive_results
                load_both; orr.w r2, r2, r12; orr.w r3, r12, r3; bx lr
            routine successive_shifts
                load_both; and.w r1, r12, r2; mov.w r1, #0; and.w r1, r12, r3; bx lr
            routine successive_factors
                load_both; mul r1, r2, r12; clear_latches; mul r1, r3, r12; bx lr
            routine packed_shares
                load_both; pkhbt r1, r2, r3, lsl #16; bx lr
            routine separated_shares
                load_both; bx lr

            // Share 0 leaves the block only as its AND with a mask.
            routine biased_pair
            2:  clear_bus; clear_latches; mov.w r2, #0
                ldr r2, [r0]; ldr r1, [r1]; and.w r2, r2, r1
                clear_bus; clear_latches
            3:  mark 2b, 3b
                ldr r3, [r0, #4]; bx lr

            // More words lie between the shares than the pair test's window holds.
            routine distant_shares
                ldr r2, [r0]; movw r3, #2000
            2:  ldr r12, [r1], #4; subs r3, #1; bne 2b
                ldr r3, [r0, #4]; bx lr

            routine marked_block
            2:  clear_bus; mov.w r2, #0
                ldr r2, [r0]; clear_bus; ldr r2, [r0, #4]
                clear_bus; mov.w r2, #0
            3:  mark 2b, 3b
                ldr r3, [r0, #4]; bx lr
            "#
        );
    };
}
