//! Storage that is wiped when it is dropped.

use core::fmt;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use super::scrubbed;

/// A value that reads as zeros once dropped, padding included, and that `Debug` hides.
#[repr(transparent)]
pub(crate) struct Secret<T: Copy>(MaybeUninit<T>);

impl<T: Copy> Secret<T> {
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub const fn new(value: T) -> Self {
        // Unoptimised, the usual way takes four copies, and a value may have 4 KiB.
        if const { cfg!(aes_finalists_unoptimised) } {
            // SAFETY: `Self` has the layout of `T`, which is `Copy`.
            return unsafe { (&raw const value).cast::<Self>().read() };
        }
        Self(MaybeUninit::new(value))
    }

    /// Fills `blank` in place and hands out a copy.
    ///
    /// A move would leave the filled value behind on the stack. The copy goes straight to
    /// the caller's return slot, and the original is wiped.
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn build(blank: T, fill: impl FnOnce(&mut T)) -> Self {
        let mut filled = Self::new(blank);
        fill(&mut filled);
        filled.clone()
    }

    /// [`build`](Self::build), for a `fill` that runs out of registers. See [`scrubbed`].
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
    pub fn build_scrubbed(blank: T, fill: impl FnOnce(&mut T)) -> Self {
        Self::build(blank, inlined!(|value| scrubbed(|| fill(value))))
    }

    /// [`build`](Self::build), for [`without_copies`](super::without_copies) to clean up after.
    /// With nothing to wipe here, the compiler usually has `fill` write straight to the return slot.
    #[inline(always)]
    pub fn build_directly(blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) -> Self {
        #[inline(never)]
        fn write<T>(
            place: &mut MaybeUninit<T>,
            blank: impl FnOnce() -> T,
            fill: impl FnOnce(&mut T),
        ) {
            fill(write_blank(place, blank));
        }

        /// Small builds make copies of the blank, which would push `fill` below what is wiped.
        #[inline(never)]
        fn write_blank<T>(place: &mut MaybeUninit<T>, blank: impl FnOnce() -> T) -> &mut T {
            place.write(blank())
        }

        if !super::stack::HAS_ROOM {
            return Self::build(blank(), fill);
        }
        let mut value = MaybeUninit::uninit();
        write(&mut value, blank, fill);
        Self(value)
    }
}

/// [`Secret::build`] for a small stack. One call writes the whole value and nothing is wiped
/// after it, so the optimiser has that call write straight to the return slot.
#[inline(always)]
pub(crate) fn build_in_return_slot<T>(blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) -> T {
    struct DropOnPanic<'a, T>(&'a mut T);

    impl<T> Drop for DropOnPanic<'_, T> {
        fn drop(&mut self) {
            // SAFETY: the value lies in a `MaybeUninit`, which after a panic is never read.
            unsafe { core::ptr::drop_in_place(self.0) };
        }
    }

    #[inline(never)]
    fn write<T>(place: &mut MaybeUninit<T>, blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) {
        let guard = DropOnPanic(place.write(blank()));
        fill(guard.0);
        core::mem::forget(guard);
    }

    let mut value = MaybeUninit::uninit();
    write(&mut value, blank, fill);
    // SAFETY: `write` has returned, so it has initialised the value and not dropped it.
    unsafe { value.assume_init() }
}

#[inline(always)]
pub(super) fn zero<T>(place: &mut MaybeUninit<T>) {
    // SAFETY: the pointer covers one `MaybeUninit<T>`, which may hold any bytes.
    unsafe { place.as_mut_ptr().write_bytes(0, 1) };
    zeroize::optimization_barrier(place);
}

impl<T: Copy> Clone for Secret<T> {
    #[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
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
        zero(&mut self.0);
    }
}

impl<T: Copy> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Overwrites `items` with `blank`, at the speed of `memset` and without being optimised away.
///
/// If a generator or another crate's cipher runs first, it may panic. Use [`WipeOnDrop`] there.
#[inline(always)]
pub(crate) fn wipe<T: Copy>(items: &mut [T], blank: T) {
    items.fill(blank);
    zeroize::optimization_barrier(items);
}

/// Borrowed items that are wiped when the loan ends, by unwinding too.
pub(crate) struct WipeOnDrop<'a, T: Copy> {
    items: &'a mut [T],
    blank: T,
}

impl<'a, T: Copy> WipeOnDrop<'a, T> {
    #[inline(always)]
    pub fn new(items: &'a mut [T], blank: T) -> Self {
        Self { items, blank }
    }
}

impl<T: Copy> Deref for WipeOnDrop<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.items
    }
}

impl<T: Copy> DerefMut for WipeOnDrop<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.items
    }
}

impl<T: Copy> Drop for WipeOnDrop<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        wipe(self.items, self.blank);
    }
}
