//! Running one path through the firmware on hundreds of traces in lock step.
//!
//! Masked code executes the same instructions whatever its secrets. So the emulator runs one
//! trace, and each instruction is written to a *tape* of operations on rows of words, which have a
//! *lane* for each trace. The emulator stays the reference: the registers must equal its own after
//! every instruction, and the lane that has its trace must compute the same words.

mod call;
mod channel;
mod core;
mod path;
mod recorder;
mod tape;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail, ensure};
use emulator::firmware::Image;
use emulator::machine::{Map, Masks};

use tape::lanes::{self, Start, Stop};
use tape::{Decision, Tape};

pub use call::{Buffer, Call};
pub use channel::Channel;
pub use path::Path;
pub use tape::probes::Point;
pub use tape::words::Sighting;

pub const LANES: usize = 256;

/// One word of each trace.
#[derive(Clone)]
#[repr(align(64))]
pub struct Row(pub [u32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0; LANES]);

    /// The word, if all lanes have the same.
    fn uniform(&self) -> Option<u32> {
        let first = self.0[0];
        (self.0.iter().fold(0, |others, word| others | word ^ first) == 0).then_some(first)
    }
}

/// What sets one trace apart.
pub struct Trace {
    /// The bytes for each input of each call.
    pub inputs: Vec<Vec<u8>>,
    pub masks: Masks,
}

/// The bytes of each output of each call.
pub type Outputs = Vec<Vec<u8>>;

/// What is recorded beside the samples that an input reaches.
#[derive(Clone, Copy)]
pub struct Watch {
    /// The samples that only masks reach.
    pub masks: bool,
    /// The words of the pair test.
    pub words: bool,
    /// The samples of an exception after each instruction.
    pub exceptions: bool,
}

impl Watch {
    pub const SAMPLES: Self = Self { masks: false, words: false, exceptions: false };
    pub const EVERY_SAMPLE: Self = Self { masks: true, ..Self::SAMPLES };
}

/// Receives the rows of a replay, each kind numbered from zero.
pub trait Sink {
    /// Each lane's sample is the Hamming distance between its two words.
    fn sample(&mut self, _sample: usize, _: &Row, _: &Row) {}

    fn word(&mut self, _word: usize, _: &Row) {}
}

/// One trace, ready to be replayed with other inputs and masks.
pub struct Recording<'a> {
    pub image: &'a Image,
    pub calls: Vec<Call>,
    /// The first step of each call.
    pub starts: Vec<u32>,
    /// What each call returned in the emulator.
    pub returned: Vec<u32>,
    pub path: Path,
    /// Identifies the executed code.
    pub fingerprint: u64,
    /// In the order of their steps.
    pub points: Vec<Point>,
    pub samples: usize,
    pub sightings: Vec<Sighting>,
    pub words: usize,
    tape: Tape,
    map: Map,
}

impl<'a> Recording<'a> {
    /// Runs `reference` in the emulator.
    pub fn new(
        image: &'a Image,
        calls: Vec<Call>,
        reference: &Trace,
        watch: Watch,
    ) -> Result<Self> {
        let lengths = calls.iter().flat_map(|call| &call.inputs).map(|buffer| buffer.len);
        ensure!(
            lengths.eq(reference.inputs.iter().map(Vec::len)),
            "the inputs do not fit the calls"
        );
        recorder::record(image, calls, reference, watch)
    }

    pub fn call_at(&self, step: u32) -> &'static str {
        self.calls[self.starts.partition_point(|&start| start <= step) - 1].name
    }

    /// `has_reference` says that the first trace is the recorded one, and has it checked.
    pub fn replay(
        &self,
        traces: &[Trace; LANES],
        has_reference: bool,
        sink: &mut impl Sink,
    ) -> Result<Vec<Outputs>> {
        let buffers = self.calls.iter().flat_map(|call| &call.inputs);
        let mut inputs = vec![Row::ZERO; buffers.flat_map(|buffer| buffer.words()).count()];
        for (lane, trace) in traces.iter().enumerate() {
            let words = trace.inputs.iter().flat_map(|bytes| words_of(bytes));
            inputs.iter_mut().zip(words).for_each(|(row, word)| row.0[lane] = word);
        }
        let masks = traces.each_ref().map(|trace| trace.masks);
        let start = Start { inputs: &inputs, masks: &masks, has_reference };
        let rows =
            lanes::play(&self.tape, &self.map, &start, sink).or_else(|it| self.explain(it))?;

        let outputs = |lane: usize| {
            let mut words = rows.iter().map(|row| row.0[lane].to_le_bytes());
            let buffers = self.calls.iter().flat_map(|call| &call.outputs);
            buffers.map(|buffer| words.by_ref().flatten().take(buffer.len).collect()).collect()
        };
        Ok((0..LANES).map(outputs).collect())
    }

    fn explain<T>(&self, stop: Stop) -> Result<T> {
        let (problem, step) = match stop {
            Stop::Mismatch => bail!("the first lane of the replay differs from the emulator"),
            Stop::BadAddress { address, step } => {
                (format!("some traces use the invalid address {address:#010x}"), step)
            }
            Stop::Diverged { decision, step } => {
                let what = match decision {
                    Decision::Branch => "the code branches on",
                    Decision::ConditionalAccess => "whether a load or store happens depends on",
                    Decision::Alignment => "the alignment of an address depends on",
                    Decision::ReturnValue => "the return value depends on",
                };
                (format!("{what} a secret or a mask"), step)
            }
        };
        bail!("{problem}, in {} at {}", self.call_at(step), self.path.place(self.image, step))
    }
}

/// Little-endian, and the last filled up with zeros.
fn words_of(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks(4).map(|word| word.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)))
}
