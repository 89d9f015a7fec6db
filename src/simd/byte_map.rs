//! Maps of bytes that are linear over XOR, applied to every byte of a vector.

use super::{Simd, Vector};
use crate::words::{Block, Word};

/// A map in both of the forms that processors apply.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct ByteMap {
    /// The images of the low nibbles, and of the high ones.
    nibbles: [Block; 2],
    /// For GFNI: byte `7 - i` selects the bits whose sum is bit `i` of the image.
    pub(crate) matrix: u64,
}

impl ByteMap {
    /// The map that takes bit `i` to `images[i]`.
    pub const fn new(images: [u8; 8]) -> Self {
        let mut map = Self { nibbles: [[0; 16]; 2], matrix: 0 };
        let mut i = 0;
        while i < 8 * 16 {
            let (bit, k) = (i / 16, i % 16);
            if k >> (bit % 4) & 1 == 1 {
                map.nibbles[bit / 4][k] ^= images[bit];
            }
            if k < 8 {
                map.matrix |= (images[bit] as u64 >> k & 1) << (8 * (7 - k) + bit);
            }
            i += 1;
        }
        map
    }
}

/// [`Simd::sum_maps`] with shuffles, on two rows at a time so that the sums fit 16 registers.
#[inline(always)]
pub(crate) fn sum_by_shuffles<S: Simd>(
    simd: S,
    maps: &[[ByteMap; 4]],
    bytes: impl Fn(usize) -> S::Lanes,
    sums: &mut [[S::Lanes; 4]; 4],
) {
    simd.enter(inlined!(move || {
        let (low, len) = (simd.splat_byte(15), maps.len() / 4);
        for (half, results) in sums.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let (first, second) = maps[2 * half * len..].split_at(len);
            let mut sums: [[_; 4]; 2] = registers!(|_| registers!(|_| simd.splat(0)));
            for (i, maps) in first.iter().zip(second).enumerate() {
                let (bytes, maps) = (bytes(i), [maps.0, maps.1]);
                let nibbles = [bytes & low, bytes.shr(4) & low];
                unrolled!(|k| {
                    let (sum, [low, high]) = (&mut sums[k / 4][k % 4], &maps[k / 4][k % 4].nibbles);
                    *sum = *sum
                        ^ simd.broadcast(low).shuffle(nibbles[0])
                        ^ simd.broadcast(high).shuffle(nibbles[1]);
                });
            }
            *results = sums;
        }
    }));
}
