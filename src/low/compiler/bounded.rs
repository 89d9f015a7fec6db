//! An index whose range the compiler knows, so that indexing with it needs no check.

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Bounded<const MIN: usize, const MAX: usize>(usize);

impl<const MIN: usize, const MAX: usize> Bounded<MIN, MAX> {
    /// The nearest number in the range.
    #[inline(always)]
    pub const fn new(value: usize) -> Self {
        const { assert!(MIN <= MAX) };
        Self(if value < MIN {
            MIN
        } else if value > MAX {
            MAX
        } else {
            value
        })
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        // SAFETY: only `new` makes one.
        unsafe { core::hint::assert_unchecked(MIN <= self.0 && self.0 <= MAX) };
        self.0
    }
}
