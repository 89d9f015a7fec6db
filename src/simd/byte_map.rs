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
        let mut bit = 0;
        while bit < 8 {
            let (image, place, mut below) = (images[bit], 1 << (bit % 4), 0);
            while below < place {
                map.nibbles[bit / 4][place + below] = map.nibbles[bit / 4][below] ^ image;
                below += 1;
            }
            // The product has bit `i` of the image at the top of byte `7 - i`.
            let column = (image as u64).wrapping_mul(0x8040_2010_0804_0201) & 0x8080_8080_8080_8080;
            map.matrix |= column >> (7 - bit);
            bit += 1;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_are_the_map() {
        let images = [0x01, 0xff, 0x80, 0x5a, 0xc3, 0x1b, 0x00, 0x96];
        let map = ByteMap::new(images);
        for byte in 0..=u8::MAX {
            let image = (0..8).fold(0, |sum, bit| sum ^ (images[bit] * (byte >> bit & 1)));
            let [low, high] = [byte % 16, byte / 16].map(usize::from);
            assert_eq!(map.nibbles[0][low] ^ map.nibbles[1][high], image);
            for (bit, row) in map.matrix.to_be_bytes().into_iter().enumerate() {
                assert_eq!((row & byte).count_ones() % 2, u32::from(image >> bit & 1));
            }
        }
    }
}
