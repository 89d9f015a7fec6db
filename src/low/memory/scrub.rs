//! Wiping the frames in which a key was set up.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::FixedTiming;
use super::secret::zero;
use super::stack::HAS_ROOM;

/// Runs `job` in a frame of its own, and then wipes what the compiler spilled there, even if `job`
/// panics.
///
/// It also holds a `FixedTiming`. Firmware has no stack to spare, so there this wipes nothing.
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

    let _timing = FixedTiming::begin();
    if !HAS_ROOM {
        return job();
    }
    let _spills = Spills;
    in_own_frame(job);
}

/// Returns what `make` does, and then wipes the frame in which it ran.
///
/// [`Secret::build`](super::Secret::build) wipes its own copy, but whether the compiler makes
/// others depends on the opt-level and on the width of the registers. Like [`scrubbed`], this does
/// nothing on firmware.
#[inline(always)]
pub(crate) fn without_copies<T>(make: impl FnOnce() -> T) -> T {
    without_copies_of::<T, T>(make)
}

/// [`without_copies`], for a `make` whose frames can hold as much as `Copies`.
#[inline(always)]
pub(crate) fn without_copies_of<Copies, T>(make: impl FnOnce() -> T) -> T {
    /// Wipes on drop, which comes after the result has reached the caller. A `let` would copy it.
    struct Frame<T>(PhantomData<T>);

    impl<T> Drop for Frame<T> {
        #[inline(always)]
        fn drop(&mut self) {
            wipe_frame_of::<T>();
        }
    }

    if !HAS_ROOM {
        return make();
    }
    let _frame = Frame::<Copies>(PhantomData);
    in_own_frame(make)
}

/// How much stack the functions that a key schedule calls can spill to.
#[derive(Clone, Copy)]
pub(crate) enum Spills {
    /// Under [`FEW_SPILLS`] bytes when optimised, on x86-64 and AArch64.
    Few,
    Many,
}

const FEW_SPILLS: usize = 640;

/// [`without_copies`], which for [`Spills::Few`] measures the frame and wipes little more than that.
#[inline(always)]
pub(crate) fn set_up_key<T>(spills: Spills, make: impl FnOnce() -> T) -> T {
    struct Frame<T> {
        /// An address below the frame, or zero if that is not known.
        floor: usize,
        result: PhantomData<T>,
    }

    impl<T> Drop for Frame<T> {
        #[inline(always)]
        fn drop(&mut self) {
            match below_this_frame().wrapping_sub(self.floor) {
                0..=256 => zeroize::zeroize_stack::<{ 256 + FEW_SPILLS }>(),
                257..=1408 => zeroize::zeroize_stack::<{ 1408 + FEW_SPILLS }>(),
                _ => wipe_frame_of::<T>(),
            }
        }
    }

    const IS_MEASURED: bool = HAS_ROOM
        && cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
        && !cfg!(aes_finalists_unoptimised);

    let _timing = FixedTiming::begin();
    if !IS_MEASURED || matches!(spills, Spills::Many) {
        return without_copies(make);
    }
    let mut frame = Frame::<T> { floor: 0, result: PhantomData };
    below_a_gap::<96, T>(inlined!(|| {
        frame.floor = below_this_frame();
        make()
    }))
}

/// An address just below the frame of the function that calls this.
#[inline(never)]
fn below_this_frame() -> usize {
    let local = 0_u8;
    core::hint::black_box(&raw const local).addr()
}

#[inline(never)]
fn wipe_frame_of<T>() {
    // Rijndael's frame at opt-level z, with four copies, sets the margin.
    let mut frame = const { MaybeUninit::<(T, [u8; 3072])>::uninit() };
    zero(&mut frame);
}

/// Runs `job` at least `GAP` bytes further down the stack.
///
/// The calls that lead to a wipe have frames too, and those have padding that nothing writes. They
/// come to lie on this gap, and not on the top of `job`'s frame.
#[inline(never)]
pub(super) fn below_a_gap<const GAP: usize, T>(job: impl FnOnce() -> T) -> T {
    let gap = MaybeUninit::<[u8; GAP]>::uninit();
    core::hint::black_box(&gap);
    in_own_frame(job)
}

#[inline(never)]
fn in_own_frame<T>(job: impl FnOnce() -> T) -> T {
    job()
}
