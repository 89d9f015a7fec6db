use core::fmt;
use core::ops::{BitAnd, BitOr, BitXor, BitXorAssign, Not, Shl, Shr};

use rand_core::CryptoRng;
use zeroize::Zeroize;

use crate::masking::gadgets::{self, Rotation};
use crate::masking::{Arithmetic, Share};
use crate::words::Word;

/// A secret 32-bit word held as `SHARES` words whose XOR it is.
///
/// It is `Copy`, like the `u32` that it stands for, so it cannot wipe itself on drop: keep
/// long-lived ones in a [`zeroize::Zeroizing`]. A plain `u32` operand is taken to be public.
/// Shifts and rotations take their distance modulo 32.
///
/// ```
/// use aes_finalists::masking::{Boolean, MaskRng};
///
/// let rng = &mut MaskRng::from_os()?;
/// let a = Boolean::<2>::mask(0b1100, rng);
/// let b = Boolean::<2>::mask(0b1010, rng);
/// assert_eq!((a.and(b, rng) ^ 1).unmask(rng), 0b1001);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// One share would be no masking, and does not compile:
///
/// ```compile_fail,E0080
/// aes_finalists::masking::Boolean::<1>::from_shares([7]);
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Boolean<const SHARES: usize>(pub(crate) [u32; SHARES]);

impl<const SHARES: usize> Boolean<SHARES> {
    /// Takes a word that is already shared.
    #[inline(always)]
    pub const fn from_shares(shares: [u32; SHARES]) -> Self {
        const { assert!(SHARES >= 2, "masking needs at least two shares") };
        Self(shares)
    }

    /// The shares, for storage or for another masked implementation.
    #[inline(always)]
    #[must_use]
    pub const fn to_shares(self) -> [u32; SHARES] {
        self.0
    }

    /// A public value, with no masks.
    #[inline(always)]
    pub(crate) const fn constant(value: u32) -> Self {
        let mut word = Self::from_shares([0; SHARES]);
        word.0[0] = value;
        word
    }

    /// Splits `value` into random shares.
    #[inline(always)]
    pub fn mask<R: CryptoRng>(value: u32, rng: &mut R) -> Self {
        let mut word = Self::constant(value);
        for i in 1..SHARES {
            word.0[i] = rng.next_u32();
            word.0[0] = word.0[0].xor(word.0[i]);
        }
        word
    }

    /// Reveals the value. The shares are refreshed first, so partial sums tell nothing of them.
    #[inline(always)]
    #[must_use]
    pub fn unmask<R: CryptoRng>(self, rng: &mut R) -> u32 {
        let shares = self.refresh(rng).0;
        shares[1..].iter().fold(shares[0], |sum, &share| sum.xor(share))
    }

    /// The same value under new masks.
    #[inline(always)]
    pub fn refresh<R: CryptoRng>(self, rng: &mut R) -> Self {
        Self(gadgets::refresh_boolean(self.0, rng))
    }

    /// Bitwise AND. For OR, use `!(!a).and(!b, rng)`.
    #[inline(always)]
    pub fn and<R: CryptoRng>(self, other: Self, rng: &mut R) -> Self {
        Self(gadgets::and(self.0, other.0, rng))
    }

    /// The sum modulo 2³². For a difference, use `!(!a).add(b, rng)`.
    #[inline(always)]
    pub fn add<R: CryptoRng>(self, other: Self, rng: &mut R) -> Self {
        Self(gadgets::add(self.0, other.0, rng))
    }

    /// The product modulo 2³², by way of arithmetic shares.
    #[inline]
    pub fn mul<R: CryptoRng>(self, other: Self, rng: &mut R) -> Self {
        self.to_arithmetic(rng).mul(other.to_arithmetic(rng), rng).to_boolean(rng)
    }

    /// Rotates left by a public distance.
    #[inline(always)]
    pub fn rotate_left(self, distance: u32) -> Self {
        self.linear(|share| share.rotate_left(distance))
    }

    /// Rotates right by a public distance.
    #[inline(always)]
    pub fn rotate_right(self, distance: u32) -> Self {
        self.linear(|share| share.rotate_right(distance))
    }

    /// Rotates left by the low five bits of a secret amount.
    #[inline(always)]
    pub fn rotate_left_by<R: CryptoRng>(self, amount: Self, rng: &mut R) -> Self {
        Self(gadgets::rotate_by_boolean(self.0, amount.0, Rotation::Left, rng))
    }

    /// Rotates right by the low five bits of a secret amount.
    #[inline(always)]
    pub fn rotate_right_by<R: CryptoRng>(self, amount: Self, rng: &mut R) -> Self {
        Self(gadgets::rotate_by_boolean(self.0, amount.0, Rotation::Right, rng))
    }

    /// `rotate_left_by` for an amount that needs no conversion.
    #[inline(always)]
    pub(crate) fn rotate_left_by_arithmetic<R: CryptoRng>(
        self,
        amount: Arithmetic<SHARES>,
        rng: &mut R,
    ) -> Self {
        Self(gadgets::rotate_by_arithmetic(self.0, amount.0, Rotation::Left, rng))
    }

    /// The same value as arithmetic shares. With two shares this is about as cheap as `and`.
    #[inline(always)]
    pub fn to_arithmetic<R: CryptoRng>(self, rng: &mut R) -> Arithmetic<SHARES> {
        Arithmetic(gadgets::to_arithmetic(self.0, rng))
    }

    /// Applies a public function that is linear over XOR to each share.
    #[inline(always)]
    pub(crate) fn linear(self, f: impl Fn(u32) -> u32) -> Self {
        Self(gadgets::linear(self.0, f))
    }

    /// All ones if bit `index` is set, else zero.
    #[inline(always)]
    pub(crate) fn spread(self, index: u32) -> Self {
        Self(generate!(|i| self.0[i].spread(index)))
    }
}

impl<const SHARES: usize> BitXor for Boolean<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(gadgets::xor(self.0, other.0))
    }
}

impl<const SHARES: usize> BitXorAssign for Boolean<SHARES> {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl<const SHARES: usize> BitXor<u32> for Boolean<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, public: u32) -> Self {
        self.0[0] ^= public;
        self
    }
}

impl<const SHARES: usize> BitAnd<u32> for Boolean<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, public: u32) -> Self {
        self.linear(|share| share & public)
    }
}

impl<const SHARES: usize> BitOr<u32> for Boolean<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, public: u32) -> Self {
        (self & !public) ^ public
    }
}

impl<const SHARES: usize> Not for Boolean<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ u32::MAX
    }
}

impl<const SHARES: usize> Shl<u32> for Boolean<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self.linear(|share| share.wrapping_shl(distance))
    }
}

impl<const SHARES: usize> Shr<u32> for Boolean<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self.linear(|share| share.wrapping_shr(distance))
    }
}

impl<const SHARES: usize> Word for Boolean<SHARES> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        self << distance
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        self >> distance
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        self.rotate_left(distance)
    }
}

impl<const SHARES: usize> Zeroize for Boolean<SHARES> {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

impl<const SHARES: usize> fmt::Debug for Boolean<SHARES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Boolean<{SHARES}>(..)")
    }
}
