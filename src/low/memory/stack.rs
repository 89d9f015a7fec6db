//! How much stack there is, and buffers on it.

use core::mem::MaybeUninit;

use super::secret::WipeOnDrop;

/// Whether the target is known to give each thread tens of KiB of stack.
///
/// Any other may be firmware or a real-time system, where a task has 3 KiB or so.
pub(crate) const HAS_ROOM: bool = cfg!(any(
    windows,
    target_vendor = "apple",
    target_family = "wasm",
    target_env = "sgx",
    target_os = "aix",
    target_os = "android",
    target_os = "cygwin",
    target_os = "dragonfly",
    target_os = "freebsd",
    target_os = "fuchsia",
    target_os = "haiku",
    target_os = "hurd",
    target_os = "illumos",
    target_os = "linux",
    target_os = "netbsd",
    target_os = "nto",
    target_os = "openbsd",
    target_os = "redox",
    target_os = "solaris",
    target_os = "uefi",
));

/// Aligned, so that no vector straddles two cache lines.
#[repr(C)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(align(64)))]
struct Buffer<const LEN: usize>([u8; LEN]);

/// Lends `wanted` zero bytes, or `LEN` if that is less, and wipes them afterwards, even if `work`
/// panics. A short message does not pay for clearing the rest.
#[inline(always)]
pub(crate) fn with_buffer<const LEN: usize>(wanted: usize, work: impl FnOnce(&mut [u8])) {
    let mut buffer = MaybeUninit::<Buffer<LEN>>::uninit();
    let (start, len) = (buffer.as_mut_ptr().cast::<u8>(), wanted.min(LEN));
    // SAFETY: the bytes lie in `buffer`, which nothing else uses, and are written before they are lent.
    let bytes = unsafe {
        start.write_bytes(0, len);
        core::slice::from_raw_parts_mut(start, len)
    };
    work(&mut WipeOnDrop::new(bytes, 0));
}

/// Whether the crate that instantiates code for `T` is optimised.
///
/// Generic code is compiled with its user's settings, which no `cfg` of this crate shows. Only an
/// optimiser sees through these function pointers, and then all three run in one frame.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "it decides which crate compiles this")]
pub(crate) fn is_optimised<T>() -> bool {
    #[inline]
    fn stack_pointer<T>() -> usize {
        #[allow(unused_mut, unused_assignments, reason = "other processors have no vectors")]
        let mut address = 0;
        #[cfg(all(not(miri), target_arch = "x86_64"))]
        // SAFETY: this only reads a register.
        unsafe {
            core::arch::asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
        }
        #[cfg(all(not(miri), target_arch = "aarch64"))]
        // SAFETY: this only reads a register.
        unsafe {
            core::arch::asm!("mov {}, sp", out(reg) address, options(nomem, nostack, preserves_flags));
        }
        address
    }

    #[inline]
    fn one_call_deeper<T>() -> usize {
        (stack_pointer::<T> as fn() -> usize)()
    }

    (one_call_deeper::<T> as fn() -> usize)() == (stack_pointer::<T> as fn() -> usize)()
}
