//! Loads and stores of vectors at any address.
//!
//! With debug assertions, the intrinsics and `read_unaligned` check their pointers. At opt-levels s
//! and z they then stay calls, which copy each vector through the stack, round keys included.

#[repr(C, packed)]
struct Unaligned<V>(V);

/// # Safety
///
/// `from` is valid for reads of a `V`, of which any bits are valid.
#[inline(always)]
pub(super) unsafe fn read<V: Copy>(from: *const impl Sized) -> V {
    // SAFETY: the caller vouches for the bytes, and the struct needs no alignment.
    unsafe { (*from.cast::<Unaligned<V>>()).0 }
}

/// # Safety
///
/// `to` is valid for writes of a `V`.
#[inline(always)]
pub(super) unsafe fn write<V: Copy>(to: *mut impl Sized, vector: V) {
    // SAFETY: the caller vouches for the bytes, and the struct needs no alignment.
    unsafe { (*to.cast::<Unaligned<V>>()).0 = vector }
}
