//! Stack space for keystream and tweaks.

use crate::low::memory::stack;

/// The most bytes that [`with_scratch`] lends: one pass of the widest bitsliced kernel.
pub(super) const MAX_LEN: usize = if stack::HAS_ROOM { 8192 } else { 512 };

/// Lends `wanted` bytes, or [`MAX_LEN`] if that is less, and wipes them afterwards.
pub(super) fn with_scratch(wanted: usize, work: &mut dyn FnMut(&mut [u8])) {
    stack::with_buffer::<MAX_LEN>(wanted, work);
}
