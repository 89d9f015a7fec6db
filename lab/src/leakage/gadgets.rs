//! Traces of one gadget. `lab/firmware/src/gadgets.rs` is the other side.

use anyhow::{Result, ensure};

use super::inputs::Inputs;
use super::inputs::Sharing::{self, Arithmetic, Boolean};
use super::trace::Probe;
use crate::device::DATA;
use crate::machine::{Machine, POOL};

pub struct Gadget {
    /// Of the firmware's function.
    pub name: &'static str,
    input: Sharing,
    output: Sharing,
    computes: fn(u32, u32) -> u32,
}

const fn gadget(
    name: &'static str,
    [input, output]: [Sharing; 2],
    computes: fn(u32, u32) -> u32,
) -> Gadget {
    Gadget { name, input, output, computes }
}

const AND: Gadget = gadget("boolean_and", [Boolean; 2], |a, b| a & b);
const ADD: Gadget = gadget("boolean_add", [Boolean; 2], u32::wrapping_add);
const TO_ARITHMETIC: Gadget = gadget("boolean_to_arithmetic", [Boolean, Arithmetic], |a, _| a);

/// Every public operation that keeps its operands masked.
pub static GADGETS: [Gadget; 12] = [
    gadget("boolean_linear", [Boolean; 2], |a, b| {
        (!a ^ b << 3 ^ a >> 5).rotate_left(7) ^ (b & 0xff00 | 0x11).rotate_right(2) ^ 9
    }),
    gadget("boolean_refresh", [Boolean; 2], |a, _| a),
    AND,
    ADD,
    gadget("boolean_mul", [Boolean; 2], u32::wrapping_mul),
    gadget("boolean_rotate_left_by", [Boolean; 2], u32::rotate_left),
    gadget("boolean_rotate_right_by", [Boolean; 2], u32::rotate_right),
    TO_ARITHMETIC,
    gadget("arithmetic_linear", [Arithmetic; 2], |a, b| {
        a.wrapping_mul(5).wrapping_add(b.wrapping_mul(6)).wrapping_add(38)
    }),
    gadget("arithmetic_refresh", [Arithmetic; 2], |a, _| a),
    gadget("arithmetic_mul", [Arithmetic; 2], u32::wrapping_mul),
    gadget("arithmetic_to_boolean", [Arithmetic, Boolean], |a, _| a),
];

/// `mask` and `unmask` handle the bare word, so they must leak.
pub static UNMASKING: [Gadget; 2] = [
    gadget("boolean_unmask_mask", [Boolean; 2], |a, _| a),
    gadget("arithmetic_unmask_mask", [Arithmetic; 2], |a, _| a),
];

pub static WITHOUT_BARRIERS: [Gadget; 3] = [AND, ADD, TO_ARITHMETIC];

impl Gadget {
    /// Two calls. The first has zeros in the fixed class. The second has another word, and one
    /// sharing for both operands, which gadgets that compose must bear.
    pub fn trace(
        &self,
        shares: usize,
        machine: &Machine,
        inputs: &mut Inputs,
        probe: &mut impl Probe,
    ) -> Result<()> {
        machine.reset();
        for (fixed, same_sharing) in [(0, false), (0xffef_dfb7, true)] {
            let mut operand = || {
                let word = inputs.secret_word(fixed);
                (word, inputs.share_word(word, self.input, shares))
            };
            let a = operand();
            let b = if same_sharing { a.clone() } else { operand() };
            let operands: Vec<_> = a.1.iter().chain(&b.1).flat_map(|it| it.to_le_bytes()).collect();
            machine.bus.store(DATA, &operands);
            machine.bus.set_masks(inputs.masks());
            probe.begin(if same_sharing { "second call" } else { "first call" });
            machine.call(self.name, &[DATA, POOL], probe)?;

            let result = machine.bus.load(DATA + operands.len() as u32, 4 * shares);
            let result = result.as_chunks().0.iter().map(|&share| u32::from_le_bytes(share));
            ensure!(self.output.join(result) == (self.computes)(a.0, b.0), "the result is wrong");
        }
        Ok(())
    }
}
