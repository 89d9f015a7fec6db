//! Gadgets with one planted flaw each, which one test must find and others must not.
//! `lab/firmware/src/flaws.rs` is the other side.

use super::claims::{ANY_PAIR, Claims, FIRST_ORDER, Order, Test, Tests};
use super::gadgets::{Gadget, gadget};
use super::inputs::Sharing::Boolean;
use crate::replay::Channel;

pub struct Flaw {
    pub gadget: Gadget,
    pub claims: Claims,
}

/// It leaks in `leaking`, and in no other test of `tested`. None writes a result.
const fn flaw(name: &'static str, leaking: Tests, tested: Tests) -> Flaw {
    let claims = Claims { clean: tested.but(leaking), leaking };
    Flaw { gadget: gadget(name, [Boolean; 2], |_, _| 0), claims }
}

const fn on(name: &'static str, channels: &[Channel]) -> Flaw {
    flaw(name, Tests::first_order(channels), FIRST_ORDER)
}

const EVERYTHING: Tests = FIRST_ORDER.and(ANY_PAIR);

pub static FLAWS: [Flaw; 16] = [
    on("same_register", &[Channel::Register]),
    on("same_bus", &[Channel::Bus]),
    on("successive_loads", &[Channel::Load]),
    on("neighbouring_bytes", &[Channel::Load]),
    on("successive_stores", &[Channel::Store]),
    on("same_word", &[Channel::Memory]),
    on("first_operands", &[Channel::OperandA]),
    on("second_operands", &[Channel::OperandB]),
    on("successive_results", &[Channel::Result]),
    on("successive_shifts", &[Channel::Shifter]),
    on("successive_factors", &[Channel::Multiplier]),
    flaw("packed_shares", Tests::only(Test::Welch(Order::Second, Channel::Value)), FIRST_ORDER),
    flaw("separated_shares", ANY_PAIR, EVERYTHING),
    flaw("biased_pair", Tests::only(Test::Pairs), EVERYTHING),
    flaw("distant_shares", Tests::only(Test::EqualMasks), FIRST_ORDER),
    // The pair test must leave the inside of a marked block out, and the t-tests must not.
    flaw("marked_block", Tests::first_order(&[Channel::Register]), EVERYTHING),
];
