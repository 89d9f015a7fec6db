//! The wire of scalar circuits.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::low::compiler::opaque;
use crate::masking::frames::Rotated;
use crate::words::{Bits, Word};

/// 32 bits whose gates run in the order in which they are written.
///
/// Left alone, the compiler regroups long chains of XORs until nearly every value is alive at
/// once, and a core with 13 registers then spends more time on the stack than on gates. Shifts
/// have no barrier, so that Arm can fold them into the next gate.
#[derive(Clone, Copy)]
pub(crate) struct Plane(pub u32);

impl BitXor for Plane {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(opaque(self.0 ^ other.0))
    }
}

impl BitAnd for Plane {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(opaque(self.0 & other.0))
    }
}

impl BitOr for Plane {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(opaque(self.0 | other.0))
    }
}

impl Not for Plane {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Word for Plane {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        Self(self.0 << distance)
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        Self(self.0 >> distance)
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        Self(self.0.rotate_left(distance))
    }
}

/// A plane, or one share of it, whose bits may be stored rotated.
pub(crate) trait Stored: Word + Bits {
    /// The same bits, with no barriers in their operators.
    type Bare: BitOr<Output = Self::Bare>;

    fn from_bits(bits: Self::Bare) -> Self;

    fn bits(self) -> Self::Bare;

    /// A public value, stored as `self` is.
    fn public(self, value: u32) -> Self;

    /// The bits that `mask` selects, rotated left by `distance`. The barrier in the AND keeps the
    /// compiler from moving the others too.
    #[inline(always)]
    fn moved(self, mask: u32, distance: u32) -> Self::Bare {
        (self & self.public(mask)).rotl(distance).bits()
    }
}

impl Stored for Plane {
    type Bare = u32;

    #[inline(always)]
    fn public(self, value: u32) -> Self {
        Self(value)
    }

    /// Without frames, that does no harm.
    #[inline(always)]
    fn moved(self, mask: u32, distance: u32) -> u32 {
        (self.0 & mask).rotate_left(distance)
    }

    #[inline(always)]
    fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0
    }
}

impl<const BY: u32> Stored for Rotated<BY> {
    type Bare = u32;

    #[inline(always)]
    fn public(self, value: u32) -> Self {
        Self::constant(value)
    }

    #[inline(always)]
    fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0
    }
}
