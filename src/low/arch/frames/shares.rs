//! The caller's shares, on their way into a frame and out of it.
//!
//! Flash has a bus of its own and is read a line at a time, a Cortex-M7 has a bus for even words
//! and one for odd words, and a line or a word may hold bytes of both shares. So every single access
//! lies between harmless ones on each of those buses. An unaligned word would be several accesses,
//! or a fault, so it goes byte by byte.
//!
//! The fresh mask is applied inside the block. Compiled code thus never holds a share as the caller
//! has it. Bytes are moved to their place there too, or a cipher's move by one bit would add up with
//! that to the frame. `BY` is the rotation of the share's frame, in which the masks are too.

use super::access;

/// The bit of a word at which each byte starts.
const BYTE_OFFSETS: [u32; 4] = [0, 8, 16, 24];

/// `mask`, XORed with the first four of `bytes` as a little-endian word that is padded with zeros.
#[inline(never)]
pub(crate) fn read_share<const BY: u32>(bytes: &[u8], mask: u32) -> u32 {
    let word = bytes.as_ptr().cast::<u32>();
    if bytes.len() >= 4 && word.is_aligned() {
        // SAFETY: the word is aligned and lies within `bytes`, and any bits are valid.
        return access::read::<BY, u32>(unsafe { &*word }, 0, mask);
    }
    let add = |sum, (byte, offset)| access::read::<BY, u8>(byte, offset, sum);
    bytes.iter().zip(BYTE_OFFSETS).fold(mask, add)
}

/// Writes `share ^ mask` as a little-endian word.
#[inline(never)]
pub(crate) fn write_share<const BY: u32>(share: u32, mask: u32, bytes: &mut [u8; 4]) {
    let word = bytes.as_mut_ptr().cast::<u32>();
    if word.is_aligned() {
        // SAFETY: the word is aligned and is all of `bytes`, and any bits are valid.
        return access::write::<BY, u32>(share, mask, 0, unsafe { &mut *word });
    }
    for (byte, offset) in bytes.iter_mut().zip(BYTE_OFFSETS) {
        access::write::<BY, u8>(share, mask, offset, byte);
    }
}

/// What one access moves: a byte or a little-endian word.
#[allow(dead_code, reason = "the blocks need only the size")]
pub(super) trait Unit: Copy {
    fn widen(self) -> u32;

    fn narrow(word: u32) -> Self;
}

impl Unit for u8 {
    #[inline(always)]
    fn widen(self) -> u32 {
        self.into()
    }

    #[inline(always)]
    fn narrow(word: u32) -> u8 {
        word as u8
    }
}

impl Unit for u32 {
    #[inline(always)]
    fn widen(self) -> u32 {
        u32::from_le(self)
    }

    #[inline(always)]
    fn narrow(word: u32) -> u32 {
        word.to_le()
    }
}

/// As wide as the widest line of flash.
#[repr(C, align(32))]
#[allow(dead_code, reason = "only blocks read it")]
pub(super) struct Line([u32; 8]);

/// A line of flash that holds no share.
#[allow(dead_code, reason = "only blocks read it")]
pub(super) static BLANK_LINE: Line = Line([0; 8]);

#[cfg(test)]
mod tests {
    use super::*;

    #[repr(align(4))]
    struct Aligned([u8; 8]);

    const MASK: u32 = 0x9e37_79b9;

    #[test]
    fn any_length_is_read_at_any_alignment() {
        let source = Aligned([1, 2, 3, 4, 5, 6, 7, 8]);
        for start in 0..4 {
            for end in start..=8 {
                let bytes = &source.0[start..end];
                let word = bytes.iter().take(4).rfold(0, |word, &byte| word << 8 | u32::from(byte));
                assert_eq!(read_share::<0>(bytes, MASK), word ^ MASK);
                assert_eq!(read_share::<9>(bytes, MASK), word.rotate_left(9) ^ MASK);
            }
        }
    }

    #[test]
    fn a_word_is_written_at_any_alignment() {
        for start in 0..4 {
            let (mut written, mut expected) = (Aligned([0; 8]), [0; 8]);
            let share = 0x0403_0201u32.rotate_left(9) ^ MASK;
            write_share::<9>(share, MASK, written.0[start..].first_chunk_mut().unwrap());
            expected[start..][..4].copy_from_slice(&[1, 2, 3, 4]);
            assert_eq!(written.0, expected);
        }
    }
}
