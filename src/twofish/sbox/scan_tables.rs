//! The four keyed S-boxes as tables that vectors scan.
//!
//! The tables hold each S-box's output divided by `x²`. That turns the MDS matrix, as
//! [`mds`](crate::twofish::spec::mds) writes it, into sums of bytes and multiplications by `x`.

use crate::simd::Simd;
use crate::simd::scan::{Scan, ScanTable};
use crate::twofish::spec::MDS_POLYNOMIAL;

pub(crate) type Sboxes = [ScanTable; 4];

/// `x bytes + addend`, plus [`MDS_POLYNOMIAL`], which is quicker to add than to leave out.
#[inline(always)]
pub(crate) fn double<S: Simd>(simd: S, bytes: S::Lanes, addend: S::Lanes) -> S::Lanes {
    bytes.double_plus::<{ MDS_POLYNOMIAL as i32 }>(simd.splat_byte(MDS_POLYNOMIAL)) ^ addend
}

/// What two calls of [`double`], one after the other, add too much.
#[inline(always)]
pub(crate) fn excess<S: Simd>(simd: S) -> S::Lanes {
    simd.splat_byte(MDS_POLYNOMIAL << 1 ^ MDS_POLYNOMIAL)
}

/// Multiplies byte planes of table entries by the MDS matrix.
#[inline(always)]
pub(crate) fn mds_planes<S: Simd>(simd: S, [z0, z1, z2, z3]: [S::Lanes; 4]) -> [S::Lanes; 4] {
    let (inner, outer) = (z1 ^ z2, z0 ^ z3);
    let all = inner ^ outer;
    let (doubled, last) = (double(simd, all, simd.splat(0)), all ^ excess(simd));
    [
        double(simd, doubled ^ z1, last ^ z0),
        double(simd, doubled ^ inner, last ^ z3),
        double(simd, doubled ^ outer, last ^ z2),
        double(simd, doubled ^ z0 ^ z2, last ^ z1),
    ]
}
