//! Traces that begin with two keys' records in flash, and end with a new key's record.
//!
//! As in `job.rs`, whatever is public is the same in every trace, or else random in both classes.

pub mod keys;
pub mod recipes;
mod record;

use anyhow::{Result, ensure};
use catalogue::Subject;
use emulator::Reference;
use emulator::device::{DATA, KEY};
use emulator::machine::POOL;

use crate::leakage::experiment::Job;
use crate::leakage::experiment::inputs::{Class, Inputs};
use crate::replay::{Buffer, Call};

type Block = [u8; 16];

/// The firmware's `Record`.
const RECORD_LEN: usize = 212;
const PUBLIC_LEN: usize = size_of::<[Block; 6]>();
/// The bytes of the key that a task may draw.
const DRAWN_LEN: usize = 8;

/// What one trace computes on, in the clear.
#[derive(Default)]
pub struct Case {
    keys: [Vec<u8>; 2],
    /// The key that `MaskedKey::random` will give.
    drawn: [u8; DRAWN_LEN],
    public: [Block; 6],
}

pub struct Task {
    pub name: &'static str,
    entry: &'static str,
    draw: fn(&TaskJob, &mut Inputs) -> Case,
    /// Does what the firmware should to the public bytes, and returns the key that it should store.
    expect: fn(&TaskJob, &mut Case) -> Vec<u8>,
}

pub struct TaskJob {
    task: &'static Task,
    subject: Subject,
    fixed_key: Vec<u8>,
}

impl TaskJob {
    pub fn new(task: &'static Task, subject: Subject, fixed_key: Vec<u8>) -> Result<Self> {
        Reference::new(subject, &fixed_key)?;
        Ok(Self { task, subject, fixed_key })
    }

    fn shares(&self) -> usize {
        self.subject.variant.shares()
    }

    fn cipher(&self, key: &[u8]) -> Reference {
        Reference::new(self.subject, key).expect("the key has 16 bytes, or the checked length")
    }
}

impl Job for TaskJob {
    fn calls(&self) -> Vec<Call> {
        let records = Buffer { address: KEY, len: 2 * RECORD_LEN };
        let parcel = Buffer { address: DATA, len: PUBLIC_LEN + RECORD_LEN };
        let drawn = Buffer { address: DATA + parcel.len as u32, len: DRAWN_LEN * self.shares() };
        vec![Call {
            inputs: vec![records, parcel, drawn],
            outputs: vec![parcel],
            returns_non_zero: true,
            ..Call::new(self.task.entry, &[KEY, DATA, POOL, drawn.address])
        }]
    }

    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let Case { keys, drawn, public } = (self.task.draw)(self, inputs);
        let records = keys.map(|key| record::write(&key, self.shares(), inputs)).concat();
        let parcel = [public.as_flattened(), &[0; RECORD_LEN]].concat();
        vec![records, parcel, record::as_drawn(&drawn, self.shares(), inputs)]
    }

    fn check(&self, _: Class, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Result<()> {
        let read = |bytes| record::read(bytes, self.shares());
        let (first, second) = inputs[0].split_at(RECORD_LEN);
        let mut case = Case {
            keys: [read(first)?, read(second)?],
            drawn: record::from_drawn(&inputs[2], self.shares()),
            public: inputs[1].as_chunks().0[..6].try_into()?,
        };
        let key = (self.task.expect)(self, &mut case);
        let (public, record) = outputs[0].split_at(PUBLIC_LEN);
        let is_right = public == case.public.as_flattened() && read(record)? == key;
        ensure!(is_right, "`{}` gave a wrong result", self.task.entry);
        Ok(())
    }
}

fn xor(left: &[u8], right: &[u8]) -> Vec<u8> {
    left.iter().zip(right).map(|(left, right)| left ^ right).collect()
}
