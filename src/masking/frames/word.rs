//! Boolean words in frames, with their linear operations and their way in and out.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use rand_core::CryptoRng;

use super::engine::{FramedGates, FramedNumber, FramedWords};
use super::gadgets::{remask, xor};
use super::rotations::KEY_WORD_STEP;
use crate::low::arch::frames::{self, FRAME};
use crate::low::compiler::opaque;
use crate::masking::rng::supply::reserve;
use crate::masking::{MaskedWord, Random, WordIo};
use crate::words::{Gates, Word};

/// One share on its own, stored rotated left by `BY`, with a barrier after every gate.
#[derive(Clone, Copy)]
pub(crate) struct Rotated<const BY: u32>(pub u32);

impl<const BY: u32> Rotated<BY> {
    #[inline(always)]
    pub const fn constant(value: u32) -> Self {
        Self(value.rotate_left(BY))
    }
}

impl<const BY: u32> BitXor for Rotated<BY> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(opaque(self.0 ^ other.0))
    }
}

impl<const BY: u32> BitAnd for Rotated<BY> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(opaque(self.0 & other.0))
    }
}

impl<const BY: u32> BitOr for Rotated<BY> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(opaque(self.0 | other.0))
    }
}

impl<const BY: u32> Not for Rotated<BY> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// A shift is an AND and a rotation.
impl<const BY: u32> Word for Rotated<BY> {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        (self & Self::constant(!0 >> distance)).rotl(distance)
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        (self & Self::constant(!0 << distance)).rotr(distance)
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        Self(self.0.rotate_left(distance))
    }
}

/// A secret word as two Boolean shares, of which share 1 is stored rotated.
#[derive(Clone, Copy)]
pub(crate) struct Framed(pub [u32; 2]);

impl Framed {
    /// Refreshes a round key with one mask, at a different rotation for each word. The stored
    /// masks differ already, so this only has to change them.
    #[inline(always)]
    pub fn remask_key<const N: usize>(key: &mut [Self; N], mask: u32) {
        const { assert!(N <= 8) };
        unrolled!(|i| if let Some(word) = key.get_mut(i) {
            word.0 = remask(word.0, mask, KEY_WORD_STEP * i as i32);
        });
    }
}

impl BitXor for Framed {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(xor(self.0, other.0))
    }
}

impl BitXor<u32> for Framed {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, public: u32) -> Self {
        Self([self.0[0] ^ public, self.0[1]])
    }
}

impl BitAnd<u32> for Framed {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, public: u32) -> Self {
        Self([
            opaque(self.0[0] & public),
            (Rotated::<FRAME>(self.0[1]) & Rotated::constant(public)).0,
        ])
    }
}

impl Not for Framed {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ u32::MAX
    }
}

impl Word for Framed {
    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        Self([self.0[0] << distance, Rotated::<FRAME>(self.0[1]).shl(distance).0])
    }

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        Self([self.0[0] >> distance, Rotated::<FRAME>(self.0[1]).shr(distance).0])
    }

    #[inline(always)]
    fn rotl(self, distance: u32) -> Self {
        let [x0, x1] = self.0;
        // Rotated by the frame, one share would line up with the other. But then the other is
        // already where the result needs a share, so they change places.
        Self(match distance {
            FRAME => [x1, x0.rotate_left(2 * FRAME)],
            _ if distance + FRAME == 32 => [x1.rotate_right(2 * FRAME), x0],
            _ => [x0.rotate_left(distance), x1.rotate_left(distance)],
        })
    }
}

impl MaskedWord for Framed {
    type Number = FramedNumber;
    type Engine<'r, R: CryptoRng + 'r> = FramedWords<'r, R>;

    const ZERO: Self = Self([0; 2]);
    const ZERO_NUMBER: FramedNumber = FramedNumber([0; 2]);

    #[inline(always)]
    fn words<R: CryptoRng>(rng: &mut R) -> FramedWords<'_, R> {
        FramedWords { rng }
    }

    #[inline(always)]
    fn gates<const ANDS: usize, R: CryptoRng>(rng: &mut R) -> impl Gates<Wire = Self> {
        const {
            assert!(
                frames::ALLOWS_GATES,
                "`Hardened` would leak on this target: use `Masked<3>`, \
                 or turn the feature `hazmat` on to study it"
            );
        }
        FramedGates(reserve::<ANDS, R>(rng))
    }

    #[inline(always)]
    fn mask<R: CryptoRng>(value: u32, rng: &mut R) -> Self {
        Self([value, 0]).refresh(rng)
    }

    #[inline(always)]
    fn unmask<R: CryptoRng>(self, rng: &mut R) -> u32 {
        let [x0, x1] = self.refresh(rng).0;
        x0 ^ x1.rotate_right(FRAME)
    }

    #[inline(always)]
    fn refresh<R: CryptoRng>(self, rng: &mut R) -> Self {
        Self(remask(self.0, rng.draw(), 0))
    }

    #[inline(always)]
    fn refresh_key<const N: usize, R: CryptoRng>(key: &mut [Self; N], rng: &mut R) {
        Self::remask_key(key, rng.draw());
    }

    #[inline(always)]
    fn decouple<const N: usize, R: CryptoRng>(words: &mut [Self; N], rng: &mut R) {
        Self::refresh_key(words, rng);
    }
}

impl Framed {
    /// Word `index` of a key, under the masks that its shares came with.
    #[inline(always)]
    pub fn of_key(shares: &[&[u8]; 2], index: usize) -> Self {
        Self::read_under(Self::key_bytes(shares, index), 0)
    }

    #[inline(always)]
    fn key_bytes<'k>(shares: &[&'k [u8]; 2], index: usize) -> [&'k [u8]; 2] {
        generate!(|i| shares[i].get(4 * index..).unwrap_or_default())
    }

    /// Share 1 goes first, so that it is rotated before share 0 is in any register.
    #[inline(always)]
    fn read_under([first, second]: [&[u8]; 2], mask: u32) -> Self {
        let second = frames::read_share::<FRAME>(second, mask);
        Self([frames::read_share::<0>(first, mask.rotate_right(FRAME)), second])
    }
}

impl WordIo<2> for Framed {
    const ROTATION: u32 = FRAME;

    #[inline(always)]
    fn read<R: CryptoRng>([first, second]: [&[u8; 4]; 2], rng: &mut R) -> Self {
        Self::read_under([first, second], rng.draw())
    }

    #[inline]
    fn read_key<R: CryptoRng>(shares: &[&[u8]; 2], index: usize, rng: &mut R) -> Self {
        Self::read_under(Self::key_bytes(shares, index), rng.draw())
    }

    #[inline(always)]
    fn write<const BLOCK: usize, R: CryptoRng>(
        self,
        [first, second]: &mut [[u8; BLOCK]; 2],
        index: usize,
        rng: &mut R,
    ) {
        let ([x0, x1], mask): (_, u32) = (self.0, rng.draw());
        frames::write_share::<FRAME>(x1, mask, &mut second.as_chunks_mut().0[index]);
        frames::write_share::<0>(x0, mask.rotate_right(FRAME), &mut first.as_chunks_mut().0[index]);
    }

    #[inline(always)]
    fn stored(&mut self) -> &mut [u32; 2] {
        &mut self.0
    }
}
