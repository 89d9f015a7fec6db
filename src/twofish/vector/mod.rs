//! The vector kernels of the default type, which scan the four keyed S-boxes.
//!
//! The tables hold each S-box's output divided by `x²`. That turns the MDS matrix, as
//! [`mds`](super::linear::mds) writes it, into sums of bytes and multiplications by `x`.

pub(super) mod batch;
pub(super) mod pair;
pub(super) mod setup;

use super::linear::MDS_POLYNOMIAL;
use crate::engine::scan::{Scan, ScanTable};
use crate::engine::{Simd, Vector};

pub(super) type Sboxes = [ScanTable; 4];

/// `x² all + x middle + last` in each byte.
#[inline(always)]
fn horner<S: Simd>(simd: S, all: S::Lanes, middle: S::Lanes, last: S::Lanes) -> S::Lanes {
    // The polynomial that both doublings add, and the first one's once more times `x`.
    let excess = simd.splat_byte(MDS_POLYNOMIAL << 1 ^ MDS_POLYNOMIAL);
    double(simd, double(simd, all) ^ middle) ^ last ^ excess
}

/// Multiplies each byte by `x` and adds [`MDS_POLYNOMIAL`], which is quicker than not to add it.
#[inline(always)]
fn double<S: Simd>(simd: S, bytes: S::Lanes) -> S::Lanes {
    bytes.add_bytes(bytes) ^ bytes.unless_top_bit(simd.splat_byte(MDS_POLYNOMIAL))
}

/// Multiplies byte planes of table entries by the MDS matrix.
#[inline(always)]
fn mds_planes<S: Simd>(simd: S, [z0, z1, z2, z3]: [S::Lanes; 4]) -> [S::Lanes; 4] {
    let (inner, outer) = (z1 ^ z2, z0 ^ z3);
    let all = inner ^ outer;
    [
        horner(simd, all, z1, all ^ z0),
        horner(simd, all, inner, all ^ z3),
        horner(simd, all, outer, all ^ z2),
        horner(simd, all, z0 ^ z2, all ^ z1),
    ]
}
