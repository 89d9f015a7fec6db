//! The steps in portable code. The barriers keep each value masked; transitions are the compiler's.

use super::{ByteEntries, FRAME, WordEntries};
use crate::low::compiler::opaque;

#[inline(always)]
fn unrotate(share: u32) -> u32 {
    opaque(share.rotate_right(FRAME))
}

/// The sum of two arithmetic shares 1.
#[inline(always)]
pub(crate) fn add(a: u32, b: u32) -> u32 {
    opaque(unrotate(a).wrapping_add(unrotate(b))).rotate_left(FRAME)
}

/// The difference of two arithmetic shares 1.
#[inline(always)]
pub(crate) fn sub(a: u32, b: u32) -> u32 {
    opaque(unrotate(a).wrapping_sub(unrotate(b))).rotate_left(FRAME)
}

/// Goubin's conversion (2001): the secret less a fresh mask `s`, from its Boolean shares
/// `[x0, x1 ^ s]`. `covered` is `s ^ cover`, and `cover` is another mask.
#[inline(always)]
pub(crate) fn to_arithmetic([x0, x1]: [u32; 2], covered: u32, cover: u32) -> u32 {
    let psi = |a: u32, b: u32| opaque(opaque(a ^ b).wrapping_sub(b));
    let masked = opaque(x0 ^ unrotate(x1));
    opaque(opaque(psi(masked, unrotate(cover)) ^ masked) ^ psi(masked, unrotate(covered)))
}

/// The product of two arithmetic sharings, less `mask`. `cover` is an unrotated mask.
#[inline(always)]
pub(crate) fn mul([a0, a1]: [u32; 2], [b0, b1]: [u32; 2], mask: u32, cover: u32) -> u32 {
    let covered = opaque(b0.wrapping_add(opaque(cover.wrapping_add(unrotate(b1)))));
    let times_b = |sum: u32, a: u32| {
        let sum = opaque(sum.wrapping_add(opaque(a.wrapping_mul(covered))));
        opaque(sum.wrapping_sub(opaque(a.wrapping_mul(cover))))
    };
    times_b(times_b(unrotate(mask).wrapping_neg(), a0), unrotate(a1))
}

/// Adds an unrotated `mask` to both Boolean shares, and rotates them right by `k0 + k1`.
#[inline(always)]
pub(crate) fn rotate_right([x0, x1]: [u32; 2], [k0, k1]: [u32; 2], mask: u32) -> [u32; 2] {
    let k1 = unrotate(k1);
    let rotate = |share: u32| opaque(opaque(opaque(share).rotate_right(k0)).rotate_right(k1));
    [rotate(x0 ^ mask), rotate(x1 ^ mask.rotate_left(FRAME))]
}

/// Looks byte `i` of `x0 ^ x1` up in `tables[i]`, and XORs the entries into `sum`, which is
/// passed rotated and returned unrotated. The shares meet in one byte at a time.
#[inline(always)]
pub(crate) fn look_up_bytes(tables: [&ByteEntries; 4], [x0, x1]: [u32; 2], sum: u32) -> u32 {
    let (x1, mut sum) = (unrotate(x1), unrotate(sum));
    for (table, shift) in tables.into_iter().zip([0, 8, 16, 24]) {
        let index = (opaque(opaque(x0 & 0xff << shift) ^ x1) >> shift) as u8;
        let entry = table.entries.as_flattened()[usize::from(index)];
        sum = opaque(sum ^ u32::from(entry) << shift);
    }
    sum
}

/// Looks the low nine bits of `x0 ^ x1` up, and XORs the entry into `sum`, which is passed rotated
/// and returned unrotated.
#[inline(always)]
pub(crate) fn look_up_word(table: &WordEntries, [x0, x1]: [u32; 2], sum: u32) -> u32 {
    opaque(table.entries[opaque(x0 ^ unrotate(x1)) as usize % 512] ^ unrotate(sum))
}
