//! Stack space for keystream and tweaks.

use crate::engine::wipe;

/// The most bytes that [`with_scratch`] lends: one pass of the widest bitsliced kernel.
pub(super) const MAX_LEN: usize = if cfg!(target_os = "none") { 512 } else { 8192 };

/// Aligned, so that no vector straddles two cache lines.
#[cfg_attr(not(target_os = "none"), repr(align(64)))]
struct Buffer<const LEN: usize>([u8; LEN]);

/// Lends `wanted` bytes, or [`MAX_LEN`] if that is less, and wipes them afterwards.
///
/// There are several sizes so that a short message does not pay for clearing a long buffer.
pub(super) fn with_scratch(wanted: usize, work: &mut dyn FnMut(&mut [u8])) {
    let len = wanted.min(MAX_LEN);
    if len <= MAX_LEN / 32 {
        lend::<{ MAX_LEN / 32 }>(len, work);
    } else if len <= MAX_LEN / 4 {
        lend::<{ MAX_LEN / 4 }>(len, work);
    } else if len <= MAX_LEN / 2 {
        lend::<{ MAX_LEN / 2 }>(len, work);
    } else {
        lend::<MAX_LEN>(len, work);
    }
}

#[inline(never)]
fn lend<const LEN: usize>(len: usize, work: &mut dyn FnMut(&mut [u8])) {
    let mut buffer = Buffer([0; LEN]);
    let bytes = &mut buffer.0[..len];
    work(bytes);
    wipe(bytes, 0);
}
