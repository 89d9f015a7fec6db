//! The parts of the core whose power is simulated.

use std::fmt;

use rsemu::cpu::arm::v7m::isa::RegName;
use serde::{Deserialize, Serialize};

/// `Value` is a Hamming weight. Every other channel is a Hamming distance.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
pub enum Channel {
    Value,
    Register,
    Bus,
    Load,
    Store,
    Memory,
    OperandA,
    OperandB,
    Result,
    Shifter,
    Multiplier,
}

impl Channel {
    pub const ALL: [Self; 11] = [
        Self::Value,
        Self::Register,
        Self::Bus,
        Self::Load,
        Self::Store,
        Self::Memory,
        Self::OperandA,
        Self::OperandB,
        Self::Result,
        Self::Shifter,
        Self::Multiplier,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Register => "register",
            Self::Bus => "bus",
            Self::Load => "load",
            Self::Store => "store",
            Self::Memory => "memory",
            Self::OperandA => "operand A",
            Self::OperandB => "operand B",
            Self::Result => "result",
            Self::Shifter => "shifter",
            Self::Multiplier => "multiplier",
        }
    }
}

/// Something that holds a word until the next one replaces it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wire {
    Register(u8),
    AddressBus,
    DataBus,
    Load,
    Store,
    Memory,
    OperandA,
    OperandB,
    Result,
    Shifter,
    FactorA,
    FactorB,
}

impl Wire {
    pub const COUNT: usize = Self::FactorB.index() + 1;

    pub const fn index(self) -> usize {
        match self {
            Self::Register(number) => number as usize,
            Self::AddressBus => 16,
            Self::DataBus => 17,
            Self::Load => 18,
            Self::Store => 19,
            Self::Memory => 20,
            Self::OperandA => 21,
            Self::OperandB => 22,
            Self::Result => 23,
            Self::Shifter => 24,
            Self::FactorA => 25,
            Self::FactorB => 26,
        }
    }

    /// The channel of its transitions.
    pub fn channel(self) -> Channel {
        match self {
            Self::Register(_) => Channel::Register,
            Self::AddressBus | Self::DataBus => Channel::Bus,
            Self::Load => Channel::Load,
            Self::Store => Channel::Store,
            Self::Memory => Channel::Memory,
            Self::OperandA => Channel::OperandA,
            Self::OperandB => Channel::OperandB,
            Self::Result => Channel::Result,
            Self::Shifter => Channel::Shifter,
            Self::FactorA | Self::FactorB => Channel::Multiplier,
        }
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Register(number) => return RegName(number).fmt(f),
            Self::AddressBus => "the address",
            Self::DataBus => "the data",
            Self::Load => "the loaded word",
            Self::Store => "the stored value",
            Self::Memory => "the word in memory",
            Self::OperandA => "the first operand",
            Self::OperandB => "the second operand",
            Self::Result => "the result",
            Self::Shifter => "the shifter's output",
            Self::FactorA => "the first factor",
            Self::FactorB => "the second factor",
        })
    }
}
