//! Making the traces of a target, in batches that hold both classes.

pub mod inputs;
pub mod samples;

use std::array;
use std::ops::Range;

use anyhow::{Result, ensure};
use emulator::firmware::Image;
use emulator::machine::{Machine, Observer};

use crate::replay::{Call, LANES, Recording, Sink, Trace, Watch};
use inputs::{Class, Inputs, Masking};

/// A batch has the fixed class in its first half, and the random class in its second.
pub const PER_CLASS: usize = LANES / 2;

/// What a trace does: the firmware's entries, their inputs, and the outputs to expect.
pub trait Job: Sync {
    fn calls(&self) -> Vec<Call>;

    /// The bytes for each input of each call.
    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>>;

    /// What the last call must return in the emulator, if that is known.
    fn returns(&self) -> Option<u32> {
        None
    }

    /// `outputs` has the bytes of each output of each call.
    fn check(&self, class: Class, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Result<()>;

    /// For the export: what a trace took and gave, with the shares joined, by name.
    fn secrets(&self, _inputs: &[Vec<u8>], _outputs: &[Vec<u8>]) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }
}

/// The first finds suspects, and the second shows which of them repeat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seed {
    First = 1,
    Second,
}

pub struct Experiment<'a> {
    job: Box<dyn Job>,
    masking: Masking,
    pub recording: Recording<'a>,
}

impl<'a> Experiment<'a> {
    /// Runs the first trace in the emulator.
    pub fn new(
        image: &'a Image,
        job: Box<dyn Job>,
        masking: Masking,
        watch: Watch,
    ) -> Result<Self> {
        let reference = trace(&*job, masking, Seed::First, Class::Fixed, 0);
        let recording = Recording::new(image, job.calls(), &reference, watch)?;
        if let Some((expected, &returned)) = job.returns().zip(recording.returned.last()) {
            ensure!(returned == expected, "the code ended with {returned} instead of {expected}");
        }
        Ok(Self { job, masking, recording })
    }

    /// Runs the first trace again, on `machine`.
    pub fn emulate<O: Observer>(
        &self,
        machine: &Machine,
        observer: &mut O,
        mut after_call: impl FnMut(&mut O),
    ) -> Result<()> {
        let Trace { inputs, masks } = trace(&*self.job, self.masking, Seed::First, Class::Fixed, 0);
        let (mut inputs, mut returned) = (inputs.iter(), Vec::new());
        machine.bus.set_masks(masks);
        for call in &self.recording.calls {
            for (buffer, bytes) in call.inputs.iter().zip(&mut inputs) {
                machine.bus.store(buffer.address, bytes);
            }
            returned.push(machine.call(call.function, &call.words(&returned), observer)?);
            after_call(observer);
        }
        Ok(())
    }

    /// Replays one batch, checks every lane's outputs, and returns its traces.
    pub fn run(&self, seed: Seed, batch: usize, sink: &mut impl Sink) -> Result<[Trace; LANES]> {
        let traces = array::from_fn(|lane| {
            let number = batch * PER_CLASS + lane % PER_CLASS;
            trace(&*self.job, self.masking, seed, class_of(lane), number)
        });
        let outputs = self.recording.replay(&traces, seed == Seed::First && batch == 0, sink)?;
        for (lane, (trace, outputs)) in traces.iter().zip(outputs).enumerate() {
            self.job.check(class_of(lane), &trace.inputs, &outputs)?;
        }
        Ok(traces)
    }
}

pub fn class_of(lane: usize) -> Class {
    Class::BOTH[lane / PER_CLASS]
}

/// The batches that hold this many traces of each class.
pub fn batches(traces: u32) -> Range<usize> {
    0..(traces as usize).div_ceil(PER_CLASS)
}

/// Whether a lane of a batch is among this many traces of its class.
pub fn is_wanted(batch: usize, lane: usize, traces: u32) -> bool {
    batch * PER_CLASS + lane % PER_CLASS < traces as usize
}

pub fn trace(job: &dyn Job, masking: Masking, seed: Seed, class: Class, number: usize) -> Trace {
    let mut inputs = Inputs::new(seed as u32, class, number, masking);
    Trace { inputs: job.inputs(&mut inputs), masks: inputs.masks() }
}
