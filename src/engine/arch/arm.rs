//! Instructions of 32-bit Arm that the compiler does not choose, and their portable forms.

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
