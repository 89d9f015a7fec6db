//! Clearing the registers that a call need not preserve.
//!
//! What stays in them reaches the stack at the next signal, or the first call into a shared library.

#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
#[inline(never)]
pub(super) fn clear() {
    use core::arch::asm;

    cpufeatures::new!(has_avx, "avx");
    cpufeatures::new!(has_avx512, "avx512f", "avx512vl");

    // SAFETY: the processor has each instruction, and every register that they write is declared.
    unsafe {
        if has_avx512::get() {
            asm!(
                ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                r"vpxord xmm\n, xmm\n, xmm\n",
                ".endr",
                clobber_abi("sysv64"),
                options(nomem, nostack),
            );
        }
        if has_avx::get() {
            asm!("vzeroall", clobber_abi("sysv64"), options(nomem, nostack));
        }
        asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
            r"xorps xmm\n, xmm\n",
            ".endr",
            ".irp name, eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d",
            r"xor \name, \name",
            ".endr",
            clobber_abi("sysv64"),
            options(nomem, nostack),
        );
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", not(miri)))]
#[inline(never)]
pub(super) fn clear() {
    // SAFETY: every register that this writes is declared. The clobbers include all of v8 to v15.
    unsafe {
        core::arch::asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
            r"movi v\n\().2d, #0",
            r"mov x\n, xzr",
            ".endr",
            ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            r"movi v\n\().2d, #0",
            ".endr",
            "mov x16, xzr",
            "mov x17, xzr",
            clobber_abi("C"),
            options(nomem, nostack),
        );
    }
}

#[cfg(any(
    miri,
    not(any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon"),
    ))
))]
#[inline(always)]
pub(super) fn clear() {}
