.section .entry.flaws, "ax", %progbits
// Whole-program assembly does not inherit the target's extensions.
.option arch, +m, +zicsr

.macro routine name
    .global \name
    .type \name, %function
    \name:
.endm
.macro clear_bus
    lw t0, 16(a0)
.endm
.macro clear_latches
    or t0, t0, t0
.endm
.macro load_both
    lw a2, 0(a0); clear_bus; lw a3, 4(a0); clear_bus
.endm
.macro mark start, end
    .pushsection .aes_finalists.blocks, "", %progbits
    .word \start, \end
    .popsection
.endm

routine same_register
    lw a2, 0(a0); clear_bus; lw a2, 4(a0); ret
routine same_bus
    lw a3, 4(a0); clear_bus; lw a2, 0(a0); sw a3, 36(a0); ret
routine successive_loads
    lw a2, 0(a0); sw a0, 32(a0); lw a3, 4(a0); ret
routine neighbouring_bytes
    lbu a2, 0(a0); lbu a3, 5(a0); ret
routine successive_stores
    load_both; lw t0, 20(a0); sw a2, 32(a0); clear_bus; sw a3, 36(a0); ret
routine same_word
    load_both; sw a2, 32(a0); sw t0, 36(a0); sw a3, 32(a0); ret
routine first_operands
    load_both; and t1, a2, t0; and t1, a3, t0; ret
routine second_operands
    load_both; and t1, t0, a2; and t1, t0, a3; ret
routine successive_results
    load_both; or a2, a2, t0; or a3, t0, a3; ret
routine successive_shifts
    load_both; slli a2, a2, 1; clear_latches; slli a3, a3, 1; ret
routine successive_factors
    load_both; mul t1, a2, t0; clear_latches; mul t1, a3, t0; ret
// A load from the stack clears every bus but that of flash.
routine successive_flash_words
    lw a2, 0(a0); lw t0, -4(sp); lw a3, 4(a0); ret
// Both words are zero, but at some alignments their lines hold the shares.
routine straddled_flash_lines
    lw a2, 64(a0); lw a3, 80(a0); ret
routine same_bank
    lw a2, 60(a0); clear_bus; lw a3, 76(a0); ret
routine packed_shares
    load_both; slli a2, a2, 16; clear_latches; andi a3, a3, 0x7ff; clear_latches
    or t1, a2, a3; ret
routine separated_shares
    load_both; ret

// Share 0 leaves the block only as its AND with a mask.
routine biased_pair
2:  clear_bus; clear_latches; li a2, 0
    lw a2, 0(a0); lw a1, 0(a1); and a2, a2, a1
    clear_bus; clear_latches
3:  mark 2b, 3b
    lw a3, 4(a0); ret

// More words lie between the shares than the pair test's window holds.
routine distant_shares
    lw a2, 0(a0); li a3, 2000
2:  lw t0, 0(a1); addi a1, a1, 4; addi a3, a3, -1; bnez a3, 2b
    lw a3, 4(a0); ret

routine marked_block
2:  clear_bus; lw t0, 20(a0); li a2, 0
    lw a2, 0(a0); clear_bus; lw a2, 4(a0)
    clear_bus; lw t0, 20(a0); li a2, 0
3:  mark 2b, 3b
    lw a3, 4(a0); ret

routine saved_in_turn
    load_both; ret
routine saved_over_a_share
    lw a2, 0(a0); sw a2, -76(sp); clear_bus; lw t0, 20(a0); li a2, 0; lw a3, 4(a0); ret
routine masked_too_long
    lw a2, 0(a0); csrrci t1, mstatus, 8
    .rept 63; nop; .endr
    csrw mstatus, t1; ret
routine left_masked
    lw a2, 0(a0); csrci mstatus, 8; ret
routine always_unmasked
    lw a2, 0(a0); csrci mstatus, 8; csrsi mstatus, 8; ret
