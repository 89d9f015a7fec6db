//! Storage that is wiped when it is dropped, and key setup that leaves nothing on the stack.

use core::fmt;
use core::marker::PhantomData;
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

    /// [`build`](Self::build), for a `fill` that runs out of registers. See [`scrubbed`].
    #[inline(always)]
    pub fn build_scrubbed(blank: T, fill: impl FnOnce(&mut T)) -> Self {
        Self::build(blank, inlined!(|value| scrubbed(|| fill(value))))
    }
}

/// [`Secret::build`] for a value that cannot be copied. If `fill` panics, the value is dropped.
#[inline(always)]
pub(crate) fn build_in_place<T>(blank: T, fill: impl FnOnce(&mut T)) -> T {
    struct Slot<T> {
        value: MaybeUninit<T>,
        is_owner: bool,
    }

    impl<T> Drop for Slot<T> {
        #[inline(always)]
        fn drop(&mut self) {
            if self.is_owner {
                // SAFETY: the value is initialised, and has not been handed out.
                unsafe { self.value.assume_init_drop() };
            }
            zero(&mut self.value);
        }
    }

    let mut slot = Slot { value: MaybeUninit::new(blank), is_owner: true };
    // SAFETY: the slot was just initialised.
    fill(unsafe { slot.value.assume_init_mut() });
    slot.is_owner = false;
    // SAFETY: it still is, and the slot will not drop its value, so the copy is the only owner.
    unsafe { slot.value.assume_init_read() }
}

/// Runs `job` in a frame of its own, and then wipes what the compiler spilled there, even if `job`
/// panics. It also holds a [`FixedTiming`](super::FixedTiming).
///
/// Firmware has no stack to spare, so on a small stack this wipes nothing.
#[inline(always)]
pub(crate) fn scrubbed(job: impl FnOnce()) {
    /// More than any key schedule spills to.
    const DEPTH: usize = 4096;

    struct Spills;

    impl Drop for Spills {
        #[inline(always)]
        fn drop(&mut self) {
            zeroize::zeroize_stack::<DEPTH>();
        }
    }

    let _timing = super::FixedTiming::begin();
    if !super::stack::HAS_ROOM {
        return job();
    }
    let _spills = Spills;
    in_own_frame(job);
}

/// Returns what `make` does, and then wipes the frame in which it ran.
///
/// [`Secret::build`] wipes its own copy, but whether the compiler makes others depends on the
/// opt-level and on the width of the registers. Like [`scrubbed`], this does nothing on firmware.
#[inline(always)]
pub(crate) fn without_copies<T>(make: impl FnOnce() -> T) -> T {
    /// Wipes on drop, which comes after the result has reached the caller. A `let` would copy it.
    struct Frame<T>(PhantomData<T>);

    impl<T> Drop for Frame<T> {
        #[inline(never)]
        fn drop(&mut self) {
            // Rijndael's frame at opt-level z, with four copies, sets the margin.
            zero(&mut MaybeUninit::<(T, [u8; 3072])>::uninit());
        }
    }

    if !super::stack::HAS_ROOM {
        return make();
    }
    let _frame = Frame::<T>(PhantomData);
    in_own_frame(make)
}

#[inline(never)]
pub(super) fn in_own_frame<T>(job: impl FnOnce() -> T) -> T {
    job()
}

#[inline(always)]
fn zero<T>(place: &mut MaybeUninit<T>) {
    // SAFETY: the pointer covers one `MaybeUninit<T>`, which may hold any bytes.
    unsafe { place.as_mut_ptr().write_bytes(0, 1) };
    zeroize::optimization_barrier(place);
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
