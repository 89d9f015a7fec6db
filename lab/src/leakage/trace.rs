//! Turning executed instructions into simulated power samples.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, bail, ensure};
use rsemu::cpu::arm::v7m::isa::Insn;

use crate::firmware::Image;
use crate::machine::effects::EffectsTable;
use crate::machine::{Abandoned, Observer, PC, Step, Transfer};

/// How power depends on data. Each point of a trace has a sample for both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    /// The Hamming weight of the new value.
    Weight,
    /// Its Hamming distance from the value that it replaces.
    Distance,
}

impl Model {
    pub const BOTH: [Self; 2] = [Self::Weight, Self::Distance];

    pub fn name(self) -> &'static str {
        ["weight", "distance"][self as usize]
    }
}

/// An observer that is also told when each call starts.
pub trait Probe: Observer {
    fn begin(&mut self, _call: &'static str) {}
}

/// The samples of one run: a point for each register written, and two for each transfer.
pub struct Trace<'a> {
    layout: &'a Layout<'a>,
    /// How many points are wanted.
    horizon: usize,
    /// For each point not yet in `samples`, the new value and the bits that changed.
    pending: Vec<[u32; 2]>,
    samples: Vec<[u8; 2]>,
    bus: Transfer,
    /// How many instructions have run, and whether any was not the layout's.
    instructions: usize,
    strayed: bool,
}

impl<'a> Trace<'a> {
    pub fn new(layout: &'a Layout, horizon: usize) -> Self {
        let (pending, samples, bus) = Default::default();
        Self { layout, horizon, pending, samples, bus, instructions: 0, strayed: false }
    }

    /// Observes `calls` up to the horizon. The samples of each point are indexed by `Model`.
    pub fn record(&mut self, calls: impl FnOnce(&mut Self) -> Result<()>) -> Result<&[[u8; 2]]> {
        self.samples.clear();
        (self.bus, self.instructions, self.strayed) = Default::default();
        let whole = match calls(self) {
            Err(error) if error.is::<Abandoned>() => false,
            outcome => outcome.map(|()| true)?,
        };
        self.flush();
        ensure!(
            !self.strayed && (!whole || self.samples.len() == self.layout.points.len()),
            "two traces ran different instructions; `timing` shows where"
        );
        Ok(&self.samples[..self.horizon])
    }

    /// Bits are counted many words at a time, which vectorises.
    fn flush(&mut self) {
        let start = self.samples.len();
        self.samples.resize(start + self.pending.len(), [0; 2]);
        let samples = self.samples[start..].as_flattened_mut();
        for (sample, word) in samples.iter_mut().zip(self.pending.as_flattened()) {
            *sample = word.count_ones() as u8;
        }
        self.pending.clear();
    }
}

impl Observer for Trace<'_> {
    #[inline]
    fn step(&mut self, step: &Step) {
        self.strayed |= self.layout.path.get(self.instructions) != Some(&step.address());
        self.instructions += 1;
        for &new in step.transfers {
            self.pending.push([new.address, new.address ^ self.bus.address]);
            self.pending.push([new.value, new.value ^ self.bus.value]);
            self.bus = new;
        }
        for register in self.layout.effects.at(step.address()).written {
            let new = step.after.r[register];
            self.pending.push([new, new ^ step.before.r[register]]);
        }
        if self.pending.len() >= 1024 {
            self.flush();
        }
    }

    /// A whole trace runs to its end, so that its results are checked.
    fn has_seen_enough(&self) -> bool {
        self.samples.len() >= self.horizon && self.horizon < self.layout.points.len()
    }
}

impl Probe for Trace<'_> {}

#[derive(Clone, Copy)]
pub enum Wire {
    AddressBus,
    DataBus,
    Register(u8),
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AddressBus => f.write_str("the address bus"),
            Self::DataBus => f.write_str("the data bus"),
            Self::Register(number) => write!(f, "r{number}"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Point {
    /// Of the instruction.
    pub address: u32,
    pub wire: Wire,
}

/// What each point of a trace is, from a first run that all others must match.
pub struct Layout<'a> {
    pub image: &'a Image,
    effects: EffectsTable,
    pub points: Vec<Point>,
    /// The first point and the name of each call.
    pub calls: Vec<(usize, &'static str)>,
    /// The address of each instruction.
    path: Vec<u32>,
    code: DefaultHasher,
    /// An instruction that changed a register which `effects` does not list.
    unexplained: Option<u32>,
}

impl<'a> Layout<'a> {
    pub fn record(image: &'a Image, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut layout = Self {
            image,
            effects: EffectsTable::new(image),
            points: Vec::new(),
            calls: Vec::new(),
            path: Vec::new(),
            code: DefaultHasher::new(),
            unexplained: None,
        };
        run(&mut layout)?;
        if let Some(address) = layout.unexplained {
            bail!("the tracer misses a register written by {}", image.describe(address)?);
        }
        Ok(layout)
    }

    pub fn instructions(&self) -> u64 {
        self.path.len() as u64
    }

    /// Identifies the executed code, wherever the linker put it.
    pub fn fingerprint(&self) -> u64 {
        self.code.finish()
    }

    /// Like `fingerprint`, but differs if the code has only moved, which changes some samples.
    pub fn identity(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.image.code.bytes, &self.path).hash(&mut hasher);
        hasher.finish()
    }

    /// One for each point and `Model`.
    pub fn samples(&self) -> usize {
        Model::BOTH.len() * self.points.len()
    }

    pub fn call_at(&self, point: usize) -> &'static str {
        self.calls.iter().rfind(|(start, _)| *start <= point).map_or("", |call| call.1)
    }
}

impl Observer for Layout<'_> {
    fn step(&mut self, step: &Step) {
        let address = step.address();
        let written = self.effects.at(address).written;
        let bus = step.transfers.iter().flat_map(|_| [Wire::AddressBus, Wire::DataBus]);
        let wires = bus.chain(written.map(|number| Wire::Register(number as u8)));
        self.points.extend(wires.map(|wire| Point { address, wire }));
        self.path.push(address);
        match self.image.instruction(address) {
            Insn::Branch { .. } | Insn::BranchLink { .. } | Insn::MovImm16 { .. } => {}
            _ => self.image.encoding(address).hash(&mut self.code),
        }
        if (0..PC).any(|it| step.before.r[it] != step.after.r[it] && !written.contains(it)) {
            self.unexplained = Some(address);
        }
    }
}

impl Probe for Layout<'_> {
    fn begin(&mut self, call: &'static str) {
        self.calls.push((self.points.len(), call));
    }
}
