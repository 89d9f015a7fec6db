//! The wire of scalar circuits.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::engine::{Bits, Word, opaque};
use crate::masking::frames::Rotated;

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
    /// How far to the left the bits are rotated.
    const ROTATION: u32;

    fn from_bits(bits: u32) -> Self;

    fn bits(self) -> u32;

    /// The bits that `mask` selects, rotated left by `distance`. The barrier in the AND keeps the
    /// compiler from moving the others too.
    #[inline(always)]
    fn moved(self, mask: u32, distance: u32) -> u32 {
        (self & Self::constant(mask)).rotl(distance).bits()
    }

    #[inline(always)]
    fn constant(value: u32) -> Self {
        Self::from_bits(value.rotate_left(Self::ROTATION))
    }
}

impl Stored for Plane {
    const ROTATION: u32 = 0;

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
    const ROTATION: u32 = BY;

    #[inline(always)]
    fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0
    }
}
