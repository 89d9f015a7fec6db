//! The engine of Boolean circuits.

use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, BitXor, Not};

/// Many bits side by side, perhaps masked, with the gates that need no randomness.
pub(crate) trait Wire: Copy + BitXor<Output = Self> + Not<Output = Self> {}

impl<T: Copy + BitXor<Output = T> + Not<Output = T>> Wire for T {}

/// A wire that is not masked, and so has every gate as an operator.
pub(crate) trait Bits: Wire + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// The bits of `set` where `self` has a one, and of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        clear ^ (self & (set ^ clear))
    }
}

impl<T: Wire + BitAnd<Output = T> + BitOr<Output = T>> Bits for T {}

/// The non-linear gates.
pub(crate) trait Gates {
    type Wire: Wire;

    fn and(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire;

    #[inline(always)]
    fn or(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        !self.and(!a, !b)
    }

    /// `a & !b`.
    #[inline(always)]
    fn and_not(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        self.and(a, !b)
    }
}

/// The gates of unmasked wires.
pub(crate) struct Plain<W>(PhantomData<W>);

impl<W> Plain<W> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<W: Bits> Gates for Plain<W> {
    type Wire = W;

    #[inline(always)]
    fn and(&mut self, a: W, b: W) -> W {
        a & b
    }

    #[inline(always)]
    fn or(&mut self, a: W, b: W) -> W {
        a | b
    }
}

/// Counts a circuit's ANDs.
#[cfg(test)]
pub(crate) struct AndCounter(pub usize);

#[cfg(test)]
impl Gates for AndCounter {
    type Wire = u8;

    fn and(&mut self, a: u8, b: u8) -> u8 {
        self.0 += 1;
        a & b
    }
}
