//! The three things that each variant is timed on.

use crate::harness::subject::{BULK, Direction::Encrypt, Work};
use crate::variant::Variant;

pub const KEY_BITS: usize = 128;

/// Enough to fill the widest kernel twice.
pub const BATCH: usize = BULK / 16;

/// Masked types work on two blocks at most, so a longer batch would only mean fewer samples.
pub const MASKED_BATCH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Alone,
    Batch,
    KeySetup,
}

impl Task {
    pub const ALL: [Self; 3] = [Self::Alone, Self::Batch, Self::KeySetup];

    /// The name in Criterion's benchmark ids, and so in filters.
    pub fn id(self) -> &'static str {
        match self {
            Self::Alone => "one-block",
            Self::Batch => "batch",
            Self::KeySetup => "key-setup",
        }
    }

    /// How many blocks or keys one run handles.
    pub fn pieces(self, variant: Variant) -> usize {
        match self {
            Self::Batch if variant.is_masked() => MASKED_BATCH,
            Self::Batch => BATCH,
            Self::Alone | Self::KeySetup => 1,
        }
    }

    pub fn work(self, variant: Variant) -> Work {
        match self {
            Self::Alone => Work::Block(Encrypt),
            Self::Batch => Work::Batch(Encrypt, 16 * self.pieces(variant)),
            Self::KeySetup => Work::KeySetup,
        }
    }
}
