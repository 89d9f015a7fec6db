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
    ldr r3, [r0, #4]; clear_bus; ldr r2, [r0]; str r3, [r0, #36]; bx lr
routine successive_loads
    ldr r2, [r0]; str r0, [r0, #32]; ldr r3, [r0, #4]; bx lr
routine neighbouring_bytes
    ldrb r2, [r0]; ldrb r3, [r0, #5]; bx lr
routine successive_stores
    load_both; ldr r12, [r0, #20]; str r2, [r0, #32]; clear_bus; str r3, [r0, #36]; bx lr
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
// A load from the stack clears every bus but that of flash.
routine successive_flash_words
    ldr r2, [r0]; ldr r12, [sp, #-4]; ldr r3, [r0, #4]; bx lr
// Both words are zero, but at some alignments their lines hold the shares.
routine straddled_flash_lines
    ldr r2, [r0, #64]; ldr r3, [r0, #80]; bx lr
routine same_bank
    ldr r2, [r0, #60]; clear_bus; ldr r3, [r0, #76]; bx lr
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
2:  clear_bus; ldr r12, [r0, #20]; mov.w r2, #0
    ldr r2, [r0]; clear_bus; ldr r2, [r0, #4]
    clear_bus; ldr r12, [r0, #20]; mov.w r2, #0
3:  mark 2b, 3b
    ldr r3, [r0, #4]; bx lr

routine saved_in_turn
    load_both; bx lr
routine saved_over_a_share
    ldr r2, [r0]; str r2, [sp, #-20]; clear_bus; ldr r12, [r0, #20]; mov.w r2, #0; ldr r3, [r0, #4]; bx lr
routine only_masked
    mrs r1, primask; cpsid i; load_both; mov.w r2, #0; msr primask, r1; bx lr
routine masked_over_a_share
    ldr r2, [r0]; str r2, [sp, #-20]; clear_bus; ldr r12, [r0, #20]; mov.w r2, #0
    mrs r1, primask; cpsid i; ldr r3, [r0, #4]; mov.w r3, #0; clear_bus; msr primask, r1; bx lr
routine masked_too_long
    ldr r2, [r0]; mrs r1, primask; cpsid i
    .rept 63; nop; .endr
    msr primask, r1; bx lr
routine left_masked
    ldr r2, [r0]; cpsid i; bx lr
routine always_unmasked
    ldr r2, [r0]; cpsid i; cpsie i; bx lr
