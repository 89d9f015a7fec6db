//! Accesses to the caller's shares, in portable code. Transitions are the compiler's.

use super::shares::Unit;
use crate::low::compiler::opaque;

/// XORs a unit, rotated left by `BY + offset`, into `sum`.
#[inline(always)]
pub(super) fn read<const BY: u32, U: Unit>(from: &U, offset: u32, sum: u32) -> u32 {
    opaque(sum ^ opaque(from.widen()).rotate_left(BY + offset))
}

/// Stores the low bits of `share ^ mask`, rotated right by `BY + offset`.
#[inline(always)]
pub(super) fn write<const BY: u32, U: Unit>(share: u32, mask: u32, offset: u32, to: &mut U) {
    *to = U::narrow(opaque(share ^ mask).rotate_right(BY + offset));
}
