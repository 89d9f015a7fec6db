//! The buses beyond the core's own: the one to flash, and those to two banks of RAM.
//!
//! Where a buffer lies is the caller's choice, so each model runs at every alignment at once.

use emulator::machine::CALLERS_BUFFERS;

use super::Core;
use crate::replay::channel::{Bank, Parity, Traffic, Wire};
use crate::replay::tape::Value;
use crate::replay::tape::function::Function::Xor;

impl Core<'_> {
    /// Sends the aligned `word` at `address` from its memory to the core.
    pub(super) fn carry_load(&mut self, address: Value, word: Value) {
        let map = self.memory.map;
        if map.may_be_flash(address.reference) {
            self.drive(Wire::Flash, word);
            // A look-up's lines would take seven loads in each lane, and its word shows as much.
            address.constant().inspect(|address| self.read_lines(address & !3));
        }
        if map.may_be_ram(address.reference) {
            self.use_bank(Traffic::Loads, address, word);
        }
    }

    /// Flash is read in lines of four words (ST's RM0090, chapter 3).
    fn read_lines(&mut self, address: u32) {
        let around = [-3, -2, -1, 0, 1, 2, 3].map(|words: i32| {
            let neighbour = address.saturating_add_signed(4 * words);
            self.memory.load(&mut self.tape, neighbour.into()).value
        });
        for alignment in 0..4 {
            let place = (address as usize / 4 + usize::from(alignment)) % 4;
            for (word, &value) in (0..).zip(&around[3 - place..][..4]) {
                self.drive(Wire::FlashLine { alignment, word }, value);
            }
        }
    }

    /// Odd and even words have a bus each (Cortex-M7 TRM, on its data TCM).
    pub(super) fn use_bank(&mut self, direction: Traffic, address: Value, word: Value) {
        let is_odd = self.tape.field(address, 2, 1, false);
        let is_even = self.apply(Xor, is_odd, 1);
        let is_callers = CALLERS_BUFFERS.contains(&address.reference);
        let executed = self.executed;
        for traffic in [direction, Traffic::Both] {
            for (parity, is_used) in [(Parity::Even, is_even), (Parity::Odd, is_odd)] {
                if is_used.constant() == Some(0) {
                    continue;
                }
                self.executed = is_used;
                let moved = if is_callers { parity.other() } else { parity };
                self.drive(Wire::Bank(Bank { traffic, parity, buffers_moved: false }), word);
                self.drive(Wire::Bank(Bank { traffic, parity: moved, buffers_moved: true }), word);
            }
        }
        self.executed = executed;
    }
}
