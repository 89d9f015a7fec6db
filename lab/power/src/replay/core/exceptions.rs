//! What an exception would bring together, if it came after an instruction.
//!
//! It saves the registers in order over whatever lay below the stack, and later loads them in the
//! same order. Nothing of that is executed: each pair of words that would meet becomes a sample.

use emulator::firmware::Image;
use emulator::machine::{SP, Step};

use super::Core;
use crate::replay::channel::{Channel, Neighbour, Wire, X0};
use crate::replay::tape::{Origin, Slot};

/// What a Cortex-M saves itself, before the return address and the status.
const ARM_FRAME: [u8; 6] = [0, 1, 2, 3, 12, 14];
/// What a context switch then puts below that. It loads them again just before the frame.
const ARM_CONTEXT: [u8; 8] = [4, 5, 6, 7, 8, 9, 10, 11];
const ARM_FRAME_BYTES: u32 = 32;

/// A RISC-V handler saves registers itself, usually in the order of their numbers. Others start
/// with the return address and the temporaries, as `riscv-rt` does. Inside an assembly block, every
/// order is tested.
const RISCV_TEMPORARIES_FIRST: [u8; 16] =
    [1, 5, 6, 7, 28, 29, 30, 31, 10, 11, 12, 13, 14, 15, 16, 17];

struct Meeting {
    register: u8,
    neighbour: Neighbour,
    /// The words that it was last sampled with, with interrupts enabled and masked.
    sampled: [[Slot; 2]; 2],
}

pub struct Exceptions<'a> {
    image: &'a Image,
    meetings: Vec<Meeting>,
    /// How many of them count outside the assembly blocks. The pair test covers the others there.
    everywhere: usize,
}

impl<'a> Exceptions<'a> {
    pub fn new(image: &'a Image) -> Self {
        let (processor, mut pairs) = (image.processor, Vec::new());
        let mut in_order = |registers: &[u8], distance: usize| {
            let successive = registers.iter().zip(&registers[distance..]);
            pairs.extend(successive.map(|(&first, &next)| (next, Neighbour::Register(first))));
        };
        let saved = if processor.is_arm() {
            let all = [&ARM_CONTEXT[..], &ARM_FRAME].concat();
            // With two banks of memory, every second word shares a bus.
            [1, 2].into_iter().for_each(|distance| in_order(&all, distance));
            pairs.extend([(0, Neighbour::Stored), (0, Neighbour::Loaded), (4, Neighbour::Loaded)]);
            all
        } else {
            let all = Vec::from_iter([1].into_iter().chain(5..32).map(|number| X0 + number));
            in_order(&all, 1);
            in_order(&RISCV_TEMPORARIES_FIRST.map(|number| X0 + number), 1);
            all
        };
        let end = if processor.is_arm() { saved.len() + 2 } else { saved.len() };
        let places = saved.iter().zip((1..=end as u8).rev());
        pairs.extend(places.map(|(&register, depth)| (register, Neighbour::Stack(depth))));
        pairs.sort();
        pairs.dedup();
        let everywhere = pairs.len();
        if !processor.is_arm() {
            for (place, &first) in saved.iter().enumerate() {
                pairs.extend([(first, Neighbour::Stored), (first, Neighbour::Loaded)]);
                pairs.extend(
                    saved[place..].iter().skip(2).map(|&next| (next, Neighbour::Register(first))),
                );
            }
        }
        let meeting = |(register, neighbour)| Meeting { register, neighbour, sampled: [[0; 2]; 2] };
        Self { image, meetings: pairs.into_iter().map(meeting).collect(), everywhere }
    }

    fn at(&mut self, address: u32) -> &mut [Meeting] {
        let is_in_block = self.image.block_at(address).is_some();
        let count = if is_in_block { self.meetings.len() } else { self.everywhere };
        &mut self.meetings[..count]
    }
}

impl Core<'_> {
    /// Comes after each instruction.
    pub fn interrupt(&mut self, exceptions: &mut Exceptions, step: &Step) {
        let (is_masked, mut top) = (step.after.primask, step.after.r[SP]);
        if exceptions.image.processor.is_arm() {
            // The core aligns its frame to eight bytes.
            top = (top.wrapping_sub(ARM_FRAME_BYTES) & !7).wrapping_add(ARM_FRAME_BYTES);
        } else if is_masked {
            // Outside machine mode, masking traps instead of being ignored.
            return;
        }
        for Meeting { register, neighbour, sampled } in exceptions.at(step.address()) {
            let saved = self.held(Wire::Register(*register));
            if saved.value.origin == Origin::Constants {
                continue;
            }
            let other = match *neighbour {
                Neighbour::Register(number) => self.held(Wire::Register(number)),
                Neighbour::Stored => self.held(Wire::Store),
                Neighbour::Loaded => self.held(Wire::Load),
                Neighbour::Stack(depth) => {
                    self.memory.load(&mut self.tape, top.wrapping_sub(4 * u32::from(depth)).into())
                }
            };
            // The distance from a constant shows no more than the register's own channels do.
            let (words, sampled) =
                ([saved.value.node, other.value.node], &mut sampled[usize::from(is_masked)]);
            if other.value.origin != Origin::Constants && *sampled != words {
                *sampled = words;
                let (old, new) =
                    if saved.since < other.since { (saved, other) } else { (other, saved) };
                let channel = match neighbour {
                    _ if !is_masked => Channel::Interrupt,
                    Neighbour::Stack(_) => Channel::UnprivilegedStack,
                    _ => Channel::Unprivileged,
                };
                let wire = Wire::Saved(*register, *neighbour);
                self.probes.sample(&mut self.tape, channel, wire, old, new.value);
            }
        }
    }
}
