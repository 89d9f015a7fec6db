//! Routines with one planted flaw each, which one test must find and others must not.
//! `lab/firmware/src/flaws/` is the other side.

use anyhow::Result;
use emulator::device::{DATA, KEY};
use emulator::firmware::Processor;
use emulator::machine::POOL;

use crate::leakage::claims::{
    ANY_PAIR, Claims, FIRST_ORDER, HOLD_OFF, INTERRUPTS, Order, Test, Tests,
};
use crate::leakage::experiment::Job;
use crate::leakage::experiment::inputs::Sharing::Boolean;
use crate::leakage::experiment::inputs::{Class, Inputs};
use crate::replay::Channel::{self, *};
use crate::replay::{Buffer, Call};

pub struct Flaw {
    /// Of the firmware's function.
    pub name: &'static str,
    pub claims: Claims,
    /// Where its shares lie.
    address: u32,
}

/// It leaks in `leaking`, and in no other test of `tested`.
const fn flaw(name: &'static str, leaking: Tests, tested: Tests) -> Flaw {
    Flaw { name, claims: Claims { clean: tested.but(leaking), leaking }, address: DATA }
}

const fn on(name: &'static str, channels: &[Channel]) -> Flaw {
    flaw(name, Tests::first_order(channels), FIRST_ORDER)
}

const fn in_flash(name: &'static str) -> Flaw {
    Flaw { address: KEY, ..on(name, &[Flash]) }
}

const fn interrupted(name: &'static str, leaking: Tests) -> Flaw {
    flaw(name, leaking, FIRST_ORDER.and(INTERRUPTS))
}

const WITH_PAIRS: Tests = FIRST_ORDER.and(ANY_PAIR);

static EVERYWHERE: [Flaw; 24] = [
    on("same_register", &[Register]),
    on("same_bus", &[Bus]),
    on("successive_loads", &[Load]),
    on("neighbouring_bytes", &[Load]),
    on("successive_stores", &[Store]),
    on("same_word", &[Memory, Bank]),
    on("first_operands", &[OperandA]),
    on("second_operands", &[OperandB]),
    on("successive_results", &[Channel::Result]),
    on("successive_shifts", &[Shifter]),
    on("successive_factors", &[Multiplier]),
    in_flash("successive_flash_words"),
    in_flash("straddled_flash_lines"),
    on("same_bank", &[Bank]),
    flaw("packed_shares", Tests::only(Test::Welch(Order::Second, Value)), FIRST_ORDER),
    flaw("separated_shares", ANY_PAIR, WITH_PAIRS),
    flaw("biased_pair", Tests::only(Test::Pairs), WITH_PAIRS),
    flaw("distant_shares", Tests::only(Test::EqualMasks), FIRST_ORDER),
    // The pair test must leave the inside of a marked block out, and the t-tests must not.
    flaw("marked_block", Tests::first_order(&[Register]), WITH_PAIRS),
    interrupted("saved_in_turn", Tests::first_order(&[Interrupt])),
    interrupted("saved_over_a_share", Tests::first_order(&[Interrupt])),
    interrupted("masked_too_long", HOLD_OFF),
    interrupted("left_masked", HOLD_OFF),
    interrupted("always_unmasked", HOLD_OFF),
];

static ON_ARM: [Flaw; 2] = [
    interrupted("only_masked", Tests::first_order(&[Unprivileged])),
    interrupted("masked_over_a_share", Tests::first_order(&[UnprivilegedStack])),
];

/// Cortex-M0 has none of its own, since it has the Cortex-M4's replay.
pub fn flaws(core: Processor) -> Vec<&'static Flaw> {
    match core {
        Processor::CortexM4 => EVERYWHERE.iter().chain(&ON_ARM).collect(),
        Processor::CortexM0 => Vec::new(),
        Processor::Rv32imc => EVERYWHERE.iter().collect(),
    }
}

/// One call on the two shares of a word. The same two lie again 60 and 76 bytes on, where they
/// have the same place in their lines of flash.
pub struct Planted(pub &'static Flaw);

const WORDS: usize = 20;

impl Job for Planted {
    fn calls(&self) -> Vec<Call> {
        let Flaw { name, address, .. } = *self.0;
        let inputs = vec![Buffer { address, len: 4 * WORDS }];
        vec![Call { name: "the call", inputs, ..Call::new(name, &[address, POOL]) }]
    }

    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let secret = inputs.secret_word(0);
        let (shares, mut words) = (inputs.share_word(secret, Boolean, 2), [0; WORDS]);
        [words[0], words[1], words[15], words[19]] = [0, 1, 0, 1].map(|share| shares[share]);
        vec![words.into_iter().flat_map(u32::to_le_bytes).collect()]
    }

    fn check(&self, _: Class, _: &[Vec<u8>], _: &[Vec<u8>]) -> Result<()> {
        Ok(())
    }
}
