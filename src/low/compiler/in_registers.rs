//! Keeping a small generator's state out of memory.

use core::mem::ManuallyDrop;

/// Calls `f` on `value`, which is moved to a local meanwhile if it is no larger than three words.
///
/// Behind a reference, a generator that reads from a pool has its cursor stored at every draw,
/// because the barriers in between might not return. In a local, the cursor stays in a register.
/// Without this, a block of `rc6::Hardened` with such a generator takes 19% more cycles on the
/// emulated Cortex-M4. `MaskRng` is too large to move, and lends several masks at once instead.
#[inline(always)]
pub(crate) fn in_registers<T, U>(value: &mut T, f: impl FnOnce(&mut T) -> U) -> U {
    struct Loan<'a, T> {
        home: &'a mut T,
        local: ManuallyDrop<T>,
    }

    impl<T> Drop for Loan<'_, T> {
        #[inline(always)]
        fn drop(&mut self) {
            // SAFETY: `local` is not used again, and `home` holds only the stale copy of it.
            unsafe { core::ptr::write(self.home, ManuallyDrop::take(&mut self.local)) };
        }
    }

    if const { size_of::<T>() > 3 * size_of::<usize>() } {
        return f(value);
    }
    // SAFETY: nothing can reach `value` until the loan moves it back, on return or unwinding.
    let local = ManuallyDrop::new(unsafe { core::ptr::read(value) });
    let mut loan = Loan { home: value, local };
    f(&mut loan.local)
}
