//! Everything about a run that must not depend on a secret.

use emulator::machine::effects::{EffectsTable, Slow};
use emulator::machine::{Observer, PC, Step};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Branches,
    Addresses,
    Multiplies,
    Divides,
    Shifts,
}

impl Channel {
    pub const ALL: [Self; 5] =
        [Self::Branches, Self::Addresses, Self::Multiplies, Self::Divides, Self::Shifts];

    pub fn name(self) -> &'static str {
        ["branch", "data address", "multiplication", "division", "shift distance"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Event {
    instruction: u32,
    value: u32,
}

pub struct Record<'a> {
    effects: &'a EffectsTable,
    /// By `Channel`.
    events: [Vec<Event>; 5],
}

impl<'a> Record<'a> {
    pub fn new(effects: &'a EffectsTable) -> Self {
        Self { effects, events: Default::default() }
    }

    pub fn instructions(&self) -> usize {
        self.events[Channel::Branches as usize].len()
    }

    /// The first instruction that had another value on `channel` in the other run.
    ///
    /// Once the runs take different branches there is nothing more to compare.
    pub fn difference(&self, other: &Self, channel: Channel) -> Option<u32> {
        let mut pairs = self.events[channel as usize].iter().zip(&other.events[channel as usize]);
        let (ours, theirs) = pairs.find(|(ours, theirs)| ours != theirs)?;
        // On one path, a mismatch of instructions is a conditional one that only one run executed.
        let same_path = || self.difference(other, Channel::Branches).is_none();
        (ours.instruction == theirs.instruction || same_path()).then_some(ours.instruction)
    }
}

impl Observer for Record<'_> {
    fn step(&mut self, step: &Step) {
        let instruction = step.address();
        let mut note = |channel: Channel, value| {
            self.events[channel as usize].push(Event { instruction, value });
        };
        note(Channel::Branches, step.after.r[PC]);
        for transfer in step.transfers {
            note(Channel::Addresses, transfer.address);
        }
        let effects = self.effects.at(instruction);
        // The bus does not show a load from a table among the code, but its cycle does. A load that
        // an IT block skips has neither, and its registers may hold anything.
        if step.transfers.is_empty() && step.cycles > 1 {
            effects.addressing.for_each(|it| note(Channel::Addresses, step.before.r[it]));
        }
        if let Some((kind, operands)) = effects.slow {
            let channel = match kind {
                Slow::Multiply => Channel::Multiplies,
                Slow::Divide => Channel::Divides,
                Slow::Shift => Channel::Shifts,
            };
            operands.for_each(|register| note(channel, step.before.r[register]));
        }
    }
}
