//! Instructions of 32-bit Arm that the compiler does not choose, and their portable forms.

#[cfg(all(aes_finalists_thumb2, not(aes_finalists_reserved_r9), not(miri)))]
pub(crate) mod chacha;

/// Reads four words with one instruction. Left alone, the compiler takes three or four.
#[cfg(all(target_arch = "arm", not(miri)))]
#[inline(always)]
pub(crate) fn for_each_four(rows: &[[u32; 4]; 8], mut f: impl FnMut([u32; 4])) {
    let mut next = rows.as_ptr();
    for _ in rows {
        let (a, b, c, d);
        // SAFETY: each of the eight passes reads one aligned item of `rows`, and steps past it.
        unsafe {
            core::arch::asm!(
                "ldmia {0}!, {{r0-r3}}",
                inout(reg) next, out("r0") a, out("r1") b, out("r2") c, out("r3") d,
                options(readonly, nostack, preserves_flags),
            );
        }
        f([a, b, c, d]);
    }
}

#[cfg(not(all(target_arch = "arm", not(miri))))]
#[inline(always)]
pub(crate) fn for_each_four(rows: &[[u32; 4]; 8], f: impl FnMut([u32; 4])) {
    rows.iter().copied().for_each(f);
}

/// Whether [`select_word`] takes one instruction for each word.
pub(crate) const SELECTS: bool = cfg!(aes_finalists_dsp);

/// Reads all the words, and keeps the one that the low six bits of `index` name.
///
/// Each byte of a counter overflows at one row of four words, which sets the flags that `sel` obeys.
#[cfg(all(aes_finalists_dsp, not(miri)))]
#[inline(always)]
pub(crate) fn select_word(words: &[u32; 64], index: u32) -> u32 {
    let word;
    // SAFETY: the sixteen loads read four aligned items of `words` each.
    unsafe {
        core::arch::asm!(
            "ubfx {count}, {index}, #2, #4",
            "orr {count}, {count}, {count}, lsl #8",
            "orr {count}, {count}, {count}, lsl #16",
            "mvn {count}, {count}",
            "uadd8 {count}, {count}, {ones}",
            "ldmia {next}!, {{r4, r5, r8, r10}}",
            ".rept 15",
            "ldmia {next}!, {{r0-r3}}",
            "uadd8 {count}, {count}, {ones}",
            "sel r4, r0, r4",
            "sel r5, r1, r5",
            "sel r8, r2, r8",
            "sel r10, r3, r10",
            ".endr",
            "sbfx r0, {index}, #0, #1",
            "uadd8 r0, r0, r0",
            "sel r4, r5, r4",
            "sel r8, r10, r8",
            "sbfx r0, {index}, #1, #1",
            "uadd8 r0, r0, r0",
            "sel r4, r8, r4",
            next = inout(reg) words.as_ptr() => _,
            index = in(reg) index,
            ones = in(reg) 0x0101_0101,
            count = out(reg) _,
            out("r0") _, out("r1") _, out("r2") _, out("r3") _,
            out("r4") word, out("r5") _, out("r8") _, out("r10") _,
            options(readonly, nostack),
        );
    }
    word
}

#[cfg(not(all(aes_finalists_dsp, not(miri))))]
#[inline(always)]
pub(crate) fn select_word(words: &[u32; 64], index: u32) -> u32 {
    let here = |i: u32| crate::words::GateWords::spread_top_bit(((index % 64) ^ i).wrapping_sub(1));
    words.iter().zip(0..).fold(0, |kept, (word, i)| kept | word & here(i))
}
