//! What is timed: each cipher in each variant, on three tasks.

use crate::generators;
use catalogue::{Batches, Cipher, Purpose, Variant};
use contenders::{BULK, Direction::Encrypt, Work, ours};
use stopwatch::Job;

pub const KEY_BITS: usize = 128;

/// Blocks in a batch: enough to fill the widest kernel twice.
pub const BATCH: usize = BULK / 16;

/// Blocks in a batch of a masked type that works on two at most, since a longer batch
/// would only mean longer samples, and fewer that nothing disturbs.
pub const SCALAR_BATCH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Alone,
    Batch,
    KeySetup,
}

impl Task {
    pub const ALL: [Self; 3] = [Self::Alone, Self::Batch, Self::KeySetup];

    /// The name in Criterion's ids, and so in filters.
    pub fn id(self) -> &'static str {
        match self {
            Self::Alone => "one-block",
            Self::Batch => "batch",
            Self::KeySetup => "key-setup",
        }
    }
}

/// `Table`, and then the defences by their number of shares.
pub fn variants() -> Vec<Variant> {
    let mut variants = Variant::ALL.to_vec();
    variants.retain(|&variant| variant.properties().purpose != Purpose::Size);
    variants.sort_by_key(|variant| (variant.shares(), matches!(variant, Variant::Masked(_))));
    variants
}

#[derive(Clone, Copy, PartialEq)]
pub struct Case {
    pub cipher: Cipher,
    pub variant: Variant,
    pub task: Task,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let mut cases = Vec::new();
        for cipher in Cipher::ALL {
            for task in Task::ALL {
                let variants = variants().into_iter().filter(|&variant| cipher.has(variant));
                cases.extend(variants.map(|variant| Self { cipher, variant, task }));
            }
        }
        cases
    }

    /// The three parts of Criterion's id.
    pub fn names(self) -> [String; 3] {
        [self.cipher.name().into(), self.variant.to_string(), self.task.id().into()]
    }

    /// The case over which this one's overhead is taken.
    pub fn baseline(self) -> Self {
        Self { variant: Variant::Table, ..self }
    }

    pub fn is_baseline(self) -> bool {
        self == self.baseline()
    }

    /// How many blocks or keys one run handles.
    pub fn pieces(self) -> usize {
        match self.task {
            Task::Batch
                if self.variant.is_masked()
                    && self.variant.properties().batches == Batches::Blocks =>
            {
                SCALAR_BATCH
            }
            Task::Batch => BATCH,
            Task::Alone | Task::KeySetup => 1,
        }
    }

    /// A job whose unit is one block or key, on a type that has been checked against `Table`.
    pub fn job(self) -> Job {
        let contender = ours::unmasked(self.cipher, self.variant)
            .or_else(|| ours::masked(self.cipher, self.variant, generators::take))
            .expect("the cipher has this variant");
        contender.assert_agrees(&ours::table(self.cipher), &contenders::key(KEY_BITS));
        let work = match self.task {
            Task::Alone => Work::Block(Encrypt),
            Task::Batch => Work::Batch(Encrypt, 16 * self.pieces()),
            Task::KeySetup => Work::KeySetup,
        };
        let job = contender.job(&contenders::key(KEY_BITS), work);
        let takes_generators = self.task == Task::KeySetup && self.variant.is_masked();
        if takes_generators { generators::stocked(job) } else { job }.per(self.pieces())
    }
}
