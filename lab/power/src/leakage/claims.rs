//! The tests that a target takes, and what each must show.

use std::fmt;

use catalogue::{Addresses, Cipher, Power, Properties, Subject, Variant};
use serde::{Deserialize, Serialize};

use crate::replay::Channel;

pub fn of(variant: Variant) -> Claims {
    Claims::clean(match variant.properties() {
        Properties { power: Power::Unprotected, .. } => Tests::NONE,
        Properties { power: Power::Values, .. } => VALUES,
        Properties { power: Power::SecondOrder, .. } => FIRST_ORDER.and(SECOND_ORDER),
        // Successive entries of a masked table meet in a bank.
        Properties { power: Power::Frames, addresses: Addresses::Secret, .. } => {
            ONE_BUS.and(ANY_PAIR)
        }
        Properties { power: Power::Frames, .. } => FIRST_ORDER.and(ANY_PAIR).and(INTERRUPTS),
    })
}

/// Its pair test takes minutes and 5 GiB. So its trace has no batches, which only repeat the code
/// for one block, and a quick run has it only if the filter names the cipher.
pub const LONGEST_IN_PAIRS: Subject = Subject::new(Cipher::Mars, Variant::Hardened);

pub const VALUES: Tests = Tests::first_order(&[Channel::Value]);
/// On every channel.
pub const FIRST_ORDER: Tests = Tests::first_order(&Channel::ALL);
pub const ONE_BUS: Tests = FIRST_ORDER.but(Tests::first_order(&[Channel::Flash, Channel::Bank]));
pub const TRANSITIONS: Tests = FIRST_ORDER.but(VALUES);
pub const SECOND_ORDER: Tests = Tests(FIRST_ORDER.0 << Channel::COUNT);
pub const EXCEPTIONS: Tests = Tests::first_order(&Channel::OF_EXCEPTIONS);
/// A frame that overwrites stale words while interrupts should be masked is only reported.
pub const CLAIMED_EXCEPTIONS: Tests =
    Tests::first_order(&[Channel::Interrupt, Channel::Unprivileged]);
pub const HOLD_OFF: Tests = Tests::only(Test::HoldOff);
pub const INTERRUPTS: Tests = CLAIMED_EXCEPTIONS.and(HOLD_OFF);
pub const ANY_PAIR: Tests = Tests::only(Test::Pairs).and(Tests::only(Test::EqualMasks));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Order {
    /// Compares the means of the classes.
    First,
    /// Compares their variances.
    Second,
}

impl Order {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Test {
    Welch(Order, Channel),
    Pairs,
    EqualMasks,
    HoldOff,
}

impl Test {
    /// The t-tests come first, by order and then by channel.
    pub const fn index(self) -> usize {
        let channels = Channel::COUNT;
        match self {
            Self::Welch(order, channel) => order as usize * channels + channel as usize,
            Self::Pairs => 2 * channels,
            Self::EqualMasks => 2 * channels + 1,
            Self::HoldOff => 2 * channels + 2,
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Welch(Order::First, channel) => write!(f, "{}", channel.name()),
            Self::Welch(Order::Second, channel) => write!(f, "{} at second order", channel.name()),
            Self::Pairs => f.write_str("pairs"),
            Self::EqualMasks => f.write_str("equal masks"),
            Self::HoldOff => f.write_str("hold-off"),
        }
    }
}

/// A set of tests.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tests(u64);

impl Tests {
    pub const NONE: Self = Self(0);

    pub const fn only(test: Test) -> Self {
        Self(1 << test.index())
    }

    pub const fn first_order(channels: &[Channel]) -> Self {
        match channels {
            [] => Self::NONE,
            [first, rest @ ..] => {
                Self::only(Test::Welch(Order::First, *first)).and(Self::first_order(rest))
            }
        }
    }

    pub const fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub const fn but(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn contains(self, test: Test) -> bool {
        self.0 >> test.index() & 1 == 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Claim {
    NoLeak,
    /// A control.
    MustLeak,
    /// Measured and reported as it is.
    Nothing,
}

#[derive(Clone, Copy, Hash)]
pub struct Claims {
    pub clean: Tests,
    pub leaking: Tests,
}

impl Claims {
    pub const fn clean(tests: Tests) -> Self {
        Self { clean: tests, leaking: Tests::NONE }
    }

    pub const fn control(leaking: Tests) -> Self {
        Self { clean: Tests::NONE, leaking }
    }

    pub fn is_control(self) -> bool {
        self.leaking != Tests::NONE
    }

    pub fn include_pairs(self) -> bool {
        self.include_any(ANY_PAIR)
    }

    pub fn include_any(self, tests: Tests) -> bool {
        self.clean.and(self.leaking).0 & tests.0 != 0
    }

    pub fn on(self, test: Test) -> Claim {
        if self.leaking.contains(test) {
            Claim::MustLeak
        } else if self.clean.contains(test) {
            Claim::NoLeak
        } else {
            Claim::Nothing
        }
    }
}
