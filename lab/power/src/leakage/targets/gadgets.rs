//! Traces of one gadget. `lab/firmware/src/gadgets.rs` is the other side.

use anyhow::{Result, ensure};
use emulator::device::DATA;
use emulator::machine::POOL;

use crate::leakage::experiment::Job;
use crate::leakage::experiment::inputs::Sharing::{self, Arithmetic, Boolean};
use crate::leakage::experiment::inputs::{Class, Inputs};
use crate::replay::{Buffer, Call};

/// The second call draws from this far into the pool, which is more than the first one uses.
const SECOND_POOL: u32 = POOL + (1 << 20);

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

/// Two calls. The first has zeros in the fixed class. The second has another word, and one
/// sharing for both operands, which gadgets that compose must bear.
pub struct TwoCalls {
    pub gadget: &'static Gadget,
    pub shares: usize,
}

impl Job for TwoCalls {
    fn calls(&self) -> Vec<Call> {
        let len = 4 * self.shares;
        let call = |name, pool| Call {
            name,
            inputs: vec![Buffer { address: DATA, len: 2 * len }],
            outputs: vec![Buffer { address: DATA + 2 * len as u32, len }],
            ..Call::new(self.gadget.name, &[DATA, pool])
        };
        vec![call("first call", POOL), call("second call", SECOND_POOL)]
    }

    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let [a, b, both] = [0, 0, 0xffef_dfb7].map(|fixed| {
            let word = inputs.secret_word(fixed);
            let shares = inputs.share_word(word, self.gadget.input, self.shares);
            shares.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>()
        });
        vec![[a, b].concat(), both.repeat(2)]
    }

    fn secrets(&self, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Vec<(&'static str, Vec<u8>)> {
        let join = |sharing: Sharing, buffers: &[Vec<u8>]| {
            let bytes = buffers.concat();
            let words = bytes.as_chunks().0.chunks(self.shares);
            let words = words.map(|it| sharing.join(it.iter().copied().map(u32::from_le_bytes)));
            words.flat_map(u32::to_le_bytes).collect()
        };
        let Gadget { input, output, .. } = *self.gadget;
        vec![("input", join(input, inputs)), ("output", join(output, outputs))]
    }

    fn check(&self, _: Class, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Result<()> {
        let join = |sharing: Sharing, shares: &[u8]| {
            sharing.join(shares.as_chunks().0.iter().map(|&share| u32::from_le_bytes(share)))
        };
        let Gadget { input, output, computes, .. } = *self.gadget;
        for (operands, result) in inputs.iter().zip(outputs) {
            let (a, b) = operands.split_at(4 * self.shares);
            let expected = computes(join(input, a), join(input, b));
            ensure!(join(output, result) == expected, "the result is wrong");
        }
        Ok(())
    }
}
