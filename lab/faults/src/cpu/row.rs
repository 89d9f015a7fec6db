//! One word of each of `N` trials.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of lanes, one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Lanes(pub u64);

impl Lanes {
    pub const NONE: Self = Self(0);

    pub const fn only(lane: usize) -> Self {
        Self(1 << lane)
    }

    pub const fn first(count: usize) -> Self {
        Self(u64::MAX >> (64 - count))
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

/// Its loops compile to vector instructions.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Row<const N: usize>(pub [u32; N]);

impl<const N: usize> Row<N> {
    pub const ZERO: Self = Self([0; N]);

    #[inline(always)]
    pub fn all(word: u32) -> Self {
        Self([word; N])
    }

    #[inline(always)]
    pub fn map(mut self, f: impl Fn(u32) -> u32) -> Self {
        for word in &mut self.0 {
            *word = f(*word);
        }
        self
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, f: impl Fn(u32, u32) -> u32) -> Self {
        for lane in 0..N {
            self.0[lane] = f(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn plus(self, word: u32) -> Self {
        self.map(|it| it.wrapping_add(word))
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The lanes that are not zero.
    #[inline(always)]
    pub fn set_lanes(self) -> Lanes {
        if self.is_zero() {
            return Lanes::NONE;
        }
        Lanes((0..N).fold(0, |lanes, lane| lanes | u64::from(self.0[lane] != 0) << lane))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident)*) => {$(
        impl<const N: usize> $trait for Row<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $trait::$method)
            }
        }
    )*};
}

operators!(BitAnd bitand BitOr bitor BitXor bitxor);

impl<const N: usize> Not for Row<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(Not::not)
    }
}
