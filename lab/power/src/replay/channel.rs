//! The parts of the core whose power is simulated.

use std::fmt;

use rsemu::cpu::arm::v7m::isa::RegName;
use rsemu::cpu::riscv::X_NAMES;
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
    Flash,
    Bank,
    Interrupt,
    Unprivileged,
    UnprivilegedStack,
}

impl Channel {
    /// Those that only a recording with exceptions has.
    pub const OF_EXCEPTIONS: [Self; 3] =
        [Self::Interrupt, Self::Unprivileged, Self::UnprivilegedStack];
    pub const COUNT: usize = Self::ALL.len() + Self::OF_EXCEPTIONS.len();

    /// Those that every recording has.
    pub const ALL: [Self; 13] = [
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
        Self::Flash,
        Self::Bank,
    ];

    pub fn with_exceptions() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain(Self::OF_EXCEPTIONS)
    }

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
            Self::Flash => "flash",
            Self::Bank => "bank",
            Self::Interrupt => "interrupt",
            Self::Unprivileged => "unprivileged",
            Self::UnprivilegedStack => "unprivileged stack",
        }
    }
}

/// Arm's sixteen registers have their own numbers, and RISC-V's are numbered from here on.
pub const X0: u8 = 16;
const REGISTERS: usize = X0 as usize + 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Traffic {
    Loads,
    Stores,
    Both,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Parity {
    Even,
    Odd,
}

impl Parity {
    pub fn other(self) -> Self {
        if self == Self::Even { Self::Odd } else { Self::Even }
    }
}

/// The bus to every second word of RAM.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bank {
    pub traffic: Traffic,
    pub parity: Parity,
    /// As if the caller's buffers lay one word further on.
    pub buffers_moved: bool,
}

/// What a register meets when an exception saves it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Neighbour {
    Register(u8),
    /// The last word that the code stored.
    Stored,
    Loaded,
    /// What lies this many words below the stack.
    Stack(u8),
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
    Flash,
    /// One word of the line, if flash began `alignment` words earlier.
    FlashLine {
        alignment: u8,
        word: u8,
    },
    Bank(Bank),
    /// It holds nothing: the exception is only supposed.
    Saved(u8, Neighbour),
}

impl Wire {
    pub const COUNT: usize = REGISTERS + 40;

    pub const fn index(self) -> usize {
        let latch = match self {
            Self::Register(number) | Self::Saved(number, _) => return number as usize,
            Self::AddressBus => 0,
            Self::DataBus => 1,
            Self::Load => 2,
            Self::Store => 3,
            Self::Memory => 4,
            Self::OperandA => 5,
            Self::OperandB => 6,
            Self::Result => 7,
            Self::Shifter => 8,
            Self::FactorA => 9,
            Self::FactorB => 10,
            Self::Flash => 11,
            Self::FlashLine { alignment, word } => 12 + 4 * alignment + word,
            Self::Bank(it) => {
                28 + 4 * it.traffic as u8 + 2 * it.parity as u8 + it.buffers_moved as u8
            }
        };
        REGISTERS + latch as usize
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
            Self::Flash | Self::FlashLine { .. } => Channel::Flash,
            Self::Bank(_) => Channel::Bank,
            Self::Saved(..) => Channel::Interrupt,
        }
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match *self {
            Self::Register(number @ ..X0) => return RegName(number).fmt(f),
            Self::Register(number) => X_NAMES[usize::from(number - X0)],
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
            Self::Flash => "the word from flash",
            Self::FlashLine { alignment, word } => {
                let bytes = 4 * alignment;
                return write!(
                    f,
                    "word {word} of the line of flash, with data {bytes} bytes further on,"
                );
            }
            Self::Bank(Bank { traffic, parity, buffers_moved }) => {
                let parity = ["even", "odd"][parity as usize];
                let traffic = ["loads", "stores", "loads and stores"][traffic as usize];
                let moved = if buffers_moved { ", with buffers a word further on," } else { "" };
                return write!(f, "the {parity} bank's {traffic}{moved}");
            }
            Self::Saved(number, neighbour) => {
                write!(f, "an exception saves {} ", Self::Register(number))?;
                match neighbour {
                    Neighbour::Register(other) => {
                        return write!(f, "after {}", Self::Register(other));
                    }
                    Neighbour::Stored => "after the last store",
                    Neighbour::Loaded => "and loads it after the last load",
                    Neighbour::Stack(_) => "over a stale word of the stack",
                }
            }
        };
        f.write_str(text)
    }
}
