//! New masks for the subkeys where they are stored, on the scalar registers.

use super::pool::Cursor;
use crate::low::compiler::{read_alone, write_alone};
use crate::masking::gadgets::draws;
use crate::masking::{Arithmetic, Boolean, Random, Share};

#[inline(never)]
pub(super) fn refresh_boolean<const N: usize>(keys: &mut [Boolean<N>], masks: &mut Cursor) {
    masks.for_each(
        keys,
        draws::refresh(N),
        inlined!(|key, masks| {
            refresh_in_place(&mut key.0, masks, inlined!(|a, b, r| (a.xor(r), b.xor(r))));
        }),
    );
}

#[inline(never)]
pub(super) fn refresh_arithmetic<const N: usize>(keys: &mut [Arithmetic<N>], masks: &mut Cursor) {
    masks.for_each(
        keys,
        draws::refresh(N),
        inlined!(|key, masks| {
            refresh_in_place(&mut key.0, masks, inlined!(|a, b, r| (a.add(r), b.sub(r))));
        }),
    );
}

/// The refresh of `gadgets`, one share at a time. By value, two shares of 32 bits would travel
/// in one 64-bit register.
#[inline(always)]
fn refresh_in_place<const N: usize>(
    shares: &mut [u32; N],
    masks: &mut Cursor,
    add_mask: impl Fn(u32, u32, u32) -> (u32, u32),
) {
    for i in 0..N {
        for j in i + 1..N {
            let r = masks.draw();
            let (a, b) = add_mask(read_alone(&shares[i]), read_alone(&shares[j]), r);
            write_alone(&mut shares[i], a);
            write_alone(&mut shares[j], b);
        }
    }
}
