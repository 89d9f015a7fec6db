//! Choosing the words of the pair test: those that a compiler could bring together.
//!
//! Inside an assembly block the compiler has no say. There only the first and the last value of
//! each register and latch count, since they meet whatever comes before and after the block.

use emulator::firmware::Image;
use rustc_hash::FxHashMap;

use super::{Op, Origin, Slot, Value, Writer};
use crate::replay::channel::Wire;

/// A word passing through a register or a latch.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// Its number among the watched words.
    pub word: u32,
    pub step: u32,
    pub wire: Wire,
    /// If not, it is made of masks alone.
    pub has_inputs: bool,
}

pub struct Words<'a> {
    pub sightings: Vec<Sighting>,
    numbers: FxHashMap<Slot, u32>,
    image: &'a Image,
    /// In a block: what it has last put on each wire, and at which step.
    inside: Option<[Option<(Wire, Value, u32)>; Wire::COUNT]>,
}

impl<'a> Words<'a> {
    pub fn new(image: &'a Image) -> Self {
        Self { sightings: Vec::new(), numbers: FxHashMap::default(), image, inside: None }
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    /// Comes before the instruction at `address`.
    pub fn reach(&mut self, tape: &mut Writer, address: u32) {
        let block = self.image.block_at(address);
        if block.is_none_or(|block| block.start == address) {
            for (wire, value, step) in self.inside.take().into_iter().flatten().flatten() {
                self.sight(tape, wire, value, step);
            }
            self.inside = block.map(|_| [None; Wire::COUNT]);
        }
    }

    pub fn note(&mut self, tape: &mut Writer, wire: Wire, value: Value) {
        let counts = match &mut self.inside {
            // A load's neighbouring words and bytes are no words of the program.
            _ if matches!(wire, Wire::FlashLine { .. }) => false,
            Some(last) => last[wire.index()].replace((wire, value, tape.step)).is_none(),
            None => !matches!(wire, Wire::Load | Wire::Flash | Wire::Bank(_)),
        };
        if counts {
            self.sight(tape, wire, value, tape.step);
        }
    }

    fn sight(&mut self, tape: &mut Writer, wire: Wire, value: Value, step: u32) {
        if value.origin == Origin::Constants {
            return;
        }
        let next = self.numbers.len() as u32;
        let word = *self.numbers.entry(value.node).or_insert_with(|| {
            tape.push(Op::Watch(value.node));
            next
        });
        let has_inputs = value.origin == Origin::Inputs;
        self.sightings.push(Sighting { word, step, wire, has_inputs });
    }
}
