//! Everything about a run that must not depend on a secret.

use emulator::machine::{Observer, PC, Step};

use super::operands::OperandTable;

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
    operands: &'a OperandTable,
    /// By `Channel`.
    events: [Vec<Event>; 5],
}

impl<'a> Record<'a> {
    pub fn new(operands: &'a OperandTable) -> Self {
        Self { operands, events: Default::default() }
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
        step.transfers.iter().for_each(|&address| note(Channel::Addresses, address));
        // The bus does not show a load from a table among the code, but its cycle does. A load that
        // an IT block skips has neither, and its registers may hold anything.
        let loads_from_code = step.transfers.is_empty() && step.cycles > 1;
        if let Some((channel, registers)) = self.operands.at(instruction)
            && (channel != Channel::Addresses || loads_from_code)
        {
            registers.iter().for_each(|&it| note(channel, step.before.r[usize::from(it)]));
        }
    }
}
