use core::fmt;
use core::ops::{Add, Mul, Neg, Sub};

use rand_core::CryptoRng;
use zeroize::Zeroize;

use crate::masking::{Boolean, Share, gadgets};

/// A secret 32-bit word held as `SHARES` words whose sum modulo 2³² it is.
///
/// All arithmetic wraps. Like [`Boolean`] it is `Copy`, and takes a plain `u32` to be public.
///
/// ```
/// use aes_finalists::masking::{Arithmetic, MaskRng};
///
/// let rng = &mut MaskRng::from_os()?;
/// let x = Arithmetic::<2>::mask(10, rng);
/// let y = x.mul(x * 2 + 1, rng);
/// assert_eq!(y.to_boolean(rng).unmask(rng), 210);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Arithmetic<const SHARES: usize>(pub(crate) [u32; SHARES]);

impl<const SHARES: usize> Arithmetic<SHARES> {
    /// Takes a word that is already shared.
    #[inline(always)]
    pub const fn from_shares(shares: [u32; SHARES]) -> Self {
        Self(Boolean::from_shares(shares).0)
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
        Self(Boolean::constant(value).0)
    }

    /// Splits `value` into random shares.
    #[inline(always)]
    pub fn mask<R: CryptoRng>(value: u32, rng: &mut R) -> Self {
        let mut word = Self::constant(value);
        for i in 1..SHARES {
            word.0[i] = rng.next_u32();
            word.0[0] = Share::sub(word.0[0], word.0[i]);
        }
        word
    }

    /// Reveals the value. The shares are refreshed first, so partial sums tell nothing of them.
    #[inline(always)]
    #[must_use]
    pub fn unmask<R: CryptoRng>(self, rng: &mut R) -> u32 {
        let shares = self.refresh(rng).0;
        shares[1..].iter().fold(shares[0], |sum, &share| Share::add(sum, share))
    }

    /// The same value under new masks.
    #[inline(always)]
    pub fn refresh<R: CryptoRng>(self, rng: &mut R) -> Self {
        Self(gadgets::refresh_arithmetic(self.0, rng))
    }

    /// The product of two secrets.
    #[inline(always)]
    pub fn mul<R: CryptoRng>(self, other: Self, rng: &mut R) -> Self {
        Self(gadgets::mul(self.0, other.0, rng))
    }

    /// The same value as Boolean shares. This costs about as much as [`Boolean::add`].
    #[inline(always)]
    pub fn to_boolean<R: CryptoRng>(self, rng: &mut R) -> Boolean<SHARES> {
        Boolean(gadgets::to_boolean(self.0, rng))
    }
}

impl<const SHARES: usize> Add for Arithmetic<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(generate!(|i| Share::add(self.0[i], other.0[i])))
    }
}

impl<const SHARES: usize> Sub for Arithmetic<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(generate!(|i| Share::sub(self.0[i], other.0[i])))
    }
}

impl<const SHARES: usize> Neg for Arithmetic<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(gadgets::linear(self.0, u32::wrapping_neg))
    }
}

impl<const SHARES: usize> Add<u32> for Arithmetic<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, public: u32) -> Self {
        self.0[0] = self.0[0].wrapping_add(public);
        self
    }
}

impl<const SHARES: usize> Sub<u32> for Arithmetic<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, public: u32) -> Self {
        self.0[0] = self.0[0].wrapping_sub(public);
        self
    }
}

impl<const SHARES: usize> Mul<u32> for Arithmetic<SHARES> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, public: u32) -> Self {
        Self(gadgets::linear(self.0, |share| share.wrapping_mul(public)))
    }
}

impl<const SHARES: usize> Zeroize for Arithmetic<SHARES> {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

impl<const SHARES: usize> fmt::Debug for Arithmetic<SHARES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Arithmetic<{SHARES}>(..)")
    }
}
