//! Stack space that costs nothing to set up.

use core::mem::MaybeUninit;

/// Aligned, so that no vector straddles two cache lines.
#[cfg_attr(not(target_os = "none"), repr(align(64)))]
struct Buffer<const LEN: usize>([u8; LEN]);

/// Lends `LEN` bytes of arbitrary value.
#[inline(always)]
pub(crate) fn with_buffer<const LEN: usize>(work: impl FnOnce(&mut [u8; LEN])) {
    let mut buffer = MaybeUninit::<Buffer<LEN>>::uninit();

    #[cfg(all(not(miri), any(target_arch = "x86_64", target_arch = "aarch64")))]
    // SAFETY: the template holds no instruction. It may write through the pointer, and stands
    // for code that fills the buffer with whatever bytes the stack holds there.
    unsafe {
        core::arch::asm!("/* {0} */", in(reg) buffer.as_mut_ptr(), options(nostack, preserves_flags));
    }
    #[cfg(not(all(not(miri), any(target_arch = "x86_64", target_arch = "aarch64"))))]
    buffer.write(Buffer([0; LEN]));

    // SAFETY: the buffer was filled above, and any bytes are a valid value.
    work(&mut unsafe { buffer.assume_init_mut() }.0);
}
