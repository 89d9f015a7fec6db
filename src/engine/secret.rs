//! Storage that is wiped when it is dropped.

use core::fmt;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

/// A value that reads as zeros once dropped, padding included, and that `Debug` hides.
#[repr(transparent)]
pub(crate) struct Secret<T: Copy>(MaybeUninit<T>);

impl<T: Copy> Secret<T> {
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }

    /// Fills `blank` in place and hands out a copy.
    ///
    /// A move would leave the filled value behind on the stack. The copy goes straight to
    /// the caller's return slot, and the original is wiped.
    #[inline(always)]
    pub fn build(blank: T, fill: impl FnOnce(&mut T)) -> Self {
        let mut filled = Self::new(blank);
        fill(&mut filled);
        filled.clone()
    }
}

impl<T: Copy> Clone for Secret<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<T: Copy> Deref for Secret<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `new` initialised the value, and only `drop` overwrites it.
        unsafe { self.0.assume_init_ref() }
    }
}

impl<T: Copy> DerefMut for Secret<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`.
        unsafe { self.0.assume_init_mut() }
    }
}

impl<T: Copy> Drop for Secret<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the pointer covers one `MaybeUninit<T>`, which may hold any bytes.
        unsafe { self.0.as_mut_ptr().write_bytes(0, 1) };
        zeroize::optimization_barrier(&self.0);
    }
}

impl<T: Copy> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Overwrites `items` with `blank`, at the speed of `memset` and without being optimised away.
#[inline(always)]
pub(crate) fn wipe<T: Copy>(items: &mut [T], blank: T) {
    items.fill(blank);
    zeroize::optimization_barrier(items);
}
