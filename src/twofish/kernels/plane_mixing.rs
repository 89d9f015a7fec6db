//! The MDS matrix on bit planes. A byte is eight of them, the least significant first.

use crate::low::compiler::{generate, generate_unrolled};
use crate::twofish::spec::MDS_POLYNOMIAL;
use crate::words::Wire;

/// The MDS matrix, in the form that [`mds`](crate::twofish::spec::mds) shows.
#[inline(always)]
pub(crate) fn mds<W: Wire>([y0, y1, y2, y3]: [[W; 8]; 4]) -> [[W; 8]; 4] {
    let (inner, outer) = (xor(y1, y2), xor(y0, y3));
    let all = xor(inner, outer);
    [row(all, y1, y0), row(all, inner, y3), row(all, outer, y2), row(all, xor(y0, y2), y1)]
}

/// `all + middle / x + (all - left_out) / x²`.
#[inline(always)]
fn row<W: Wire>(all: [W; 8], middle: [W; 8], left_out: [W; 8]) -> [W; 8] {
    xor(all, halve(xor(middle, halve(xor(all, left_out)))))
}

#[inline(always)]
fn halve<W: Wire>(byte: [W; 8]) -> [W; 8] {
    planes(inlined!(|i| match i {
        7 => byte[0],
        _ if MDS_POLYNOMIAL >> (i + 1) & 1 == 1 => byte[i + 1] ^ byte[0],
        _ => byte[i + 1],
    }))
}

#[inline(always)]
pub(crate) fn xor<W: Wire>(a: [W; 8], b: [W; 8]) -> [W; 8] {
    planes(inlined!(|i| a[i] ^ b[i]))
}

/// Scalar planes keep their loop, for small firmware.
#[inline(always)]
fn planes<W: Wire>(plane: impl FnMut(usize) -> W) -> [W; 8] {
    if const { size_of::<W>() >= 16 } { generate_unrolled(plane) } else { generate(plane) }
}
