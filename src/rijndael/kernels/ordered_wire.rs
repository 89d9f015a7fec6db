//! The wire of scalar circuits.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::engine::{Word, opaque};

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
