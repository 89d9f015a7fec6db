// The body of `fill_range` in thumb2_chacha.rs, which fills in the names in single braces.
//
// Registers   r0-r7: words 0-7      r8, r9: words 8, 9 or 10, 11      r10-r12, lr: words 12-15
// Stack       0: words 8, 9      8: end      12: state      16: block      20: words 10, 11
//
// No rotation takes an instruction. Words 4-7 and 12-15 are left as their last XOR made them,
// and each instruction that reads one rotates it on the way in.

// The first `done` of its eight steps have been taken already.
.macro quarter_round a, b, c, d, done=0
    .if \done < 1
    add \a, \a, \b, ror #{b}
    .endif
    .if \done < 2
    eor \d, \a, \d, ror #{d}
    .endif
    add \c, \c, \d, ror #16
    eor \b, \c, \b, ror #{b}
    add \a, \a, \b, ror #20
    eor \d, \a, \d, ror #16
    add \c, \c, \d, ror #{d}
    eor \b, \c, \b, ror #20
.endm

.macro add_constant word, constant
    movw r10, #(\constant & 0xffff)
    movt r10, #(\constant >> 16)
    add \word, r10
.endm

8:  push {{r4-r11, lr}}
    sub sp, #28
    strd r2, r0, [sp, #8]
    mov r11, r0
    mov r12, r1

2:  // One block. The state is in r11, and the block's address in r12.
    str r12, [sp, #16]
    ldm r11, {{r0-r12, lr}}
    eor r10, r0
    quarter_round r0, r4, r8, r10, 2
    // Each round starts with the pair of words that the round before it ended with.
    quarter_round r2, r7, r8, r11, 2
    quarter_round r3, r4, r9, r12
    strd r8, r9, [sp]
    // On Cortex-M3, an interrupted `ldrd` corrupts a base that it loads first (erratum 602117).
    ldr r9, [sp, #12]
    ldrd r8, r9, [r9, #{word_10}]
    quarter_round r0, r5, r8, lr
    quarter_round r1, r6, r9, r10, 1

    .set .Lrounds_left, {later_double_rounds}
    .rept {later_double_rounds}
    // The columns.
    quarter_round r2, r6, r8, r12
    quarter_round r3, r7, r9, lr
    strd r8, r9, [sp, #20]
    ldrd r8, r9, [sp]
    quarter_round r0, r4, r8, r10
    quarter_round r1, r5, r9, r11
    // The diagonals.
    quarter_round r2, r7, r8, r11
    quarter_round r3, r4, r9, r12
    strd r8, r9, [sp]
    .set .Lrounds_left, .Lrounds_left - 1
    .if .Lrounds_left == 0
    // Words 13 and 14 are finished. Storing them frees two registers for the addresses.
    ror r8, r11, #{d}
    ror r9, r12, #{d}
    ldrd r11, r12, [sp, #12]
    strd r8, r9, [r12, #52]
    .endif
    ldrd r8, r9, [sp, #20]
    quarter_round r0, r5, r8, lr
    quarter_round r1, r6, r9, r10
    .endr

    // Add the input, whose last three words are zero, and step the counter.
    ror lr, lr, #{d}
    str lr, [r12, #60]
    ldr lr, [r11, #{counter}]
    add r10, lr, r10, ror #{d}
    str r10, [r12, #48]
    add lr, lr, #1
    str lr, [r11, #{counter}]

    add_constant r0, {constant_0}
    add_constant r1, {constant_1}
    add_constant r2, {constant_2}
    add_constant r3, {constant_3}
    stm r12!, {{r0-r3}}

    add lr, r11, #{key}
    ldm lr!, {{r0-r3}}
    add r0, r0, r4, ror #{b}
    add r1, r1, r5, ror #{b}
    add r2, r2, r6, ror #{b}
    add r3, r3, r7, ror #{b}

    ldm lr, {{r4-r7}}
    add r6, r8
    add r7, r9
    ldm sp, {{r8-r10}}
    add r4, r8
    add r5, r9
    stm r12, {{r0-r7}}

    add r12, r12, #48
    cmp r12, r10
    bne 2b

    // With the output, the stacked words would give half of the key. Cover them.
    strd r11, r12, [sp]
    strd r11, r12, [sp, #20]
    add sp, #28
    pop {{r4-r11, pc}}

    // This is a block, as in frames/mod.rs. Its last round holds masks at other rotations than they
    // are drawn at, and no choice of the compiler's can bring those out.
9:  .pushsection .aes_finalists.blocks,"",%progbits
    .word 8b, 9b
    .popsection

.purgem quarter_round
.purgem add_constant
