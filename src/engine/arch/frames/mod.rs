//! The steps of two-share masking that need both shares unrotated.
//!
//! `masking::frames` keeps share 1 rotated left by [`FRAME`], so that no register or bus can
//! combine two shares of one bit. Carries and table indices need them aligned for a moment. On
//! Thumb-2 each such step is one block of assembly, whose first and last value in every register,
//! latch and bus is one that compiled code may meet. Elsewhere the same steps are plain Rust.
//!
//! A pair of shares is `[share 0, share 1]`. Share 1 and every mask that will become one are
//! passed rotated.

// The lab also tests the portable steps on its emulated core.
#[cfg_attr(all(aes_finalists_thumb2, not(aes_finalists_lab = "portable")), path = "thumb2.rs")]
mod steps;

pub(crate) use steps::*;

/// How far share 1 is rotated left.
///
/// Code must never move a bit by this distance between two fresh masks. It is odd, so the moves
/// by bytes and by pairs of bits in Rijndael, Twofish and MARS miss it, and it is the least that
/// no transposition within bytes reaches. The lab builds a control with no rotation.
pub(crate) const FRAME: u32 = if cfg!(aes_finalists_lab = "no_rotation") { 0 } else { 9 };

/// A masked table, and a word of zeros that clears the bus before and after each look-up.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Guarded<T> {
    pub entries: T,
    pub(in crate::engine) guard: u32,
}

impl<T> Guarded<T> {
    pub const fn new(entries: T) -> Self {
        Self { entries, guard: 0 }
    }
}

/// 256 bytes, four to a word.
pub(crate) type ByteEntries = Guarded<[[u8; 4]; 64]>;

pub(crate) type WordEntries = Guarded<[u32; 512]>;
