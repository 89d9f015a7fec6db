//! What memory holds while the tape is written.
//!
//! A word at a constant address is only remembered. The lanes get their own copies when some
//! address differs between them, as in a table look-up.

use emulator::machine::{Map, Masks, POOL};
use rustc_hash::FxHashMap;

use super::{Op, Origin, Source, Value, Writer};

/// A value in a register, a latch or memory.
#[derive(Clone, Copy)]
pub struct Held {
    pub value: Value,
    /// The instruction that put it there, if one did.
    pub since: Option<u32>,
}

#[derive(Clone, Copy)]
struct Word {
    held: Held,
    /// The number of scattered stores when it was written. Any later one may have hit it.
    scatters: u32,
    /// Whether the lanes' memory lacks it.
    unsaved: bool,
}

pub struct Memory<'a> {
    pub map: &'a Map,
    /// The emulator's.
    masks: Masks,
    words: FxHashMap<u32, Word>,
    unsaved: Vec<u32>,
    /// How many stores had addresses that may differ between the lanes.
    scatters: u32,
}

impl<'a> Memory<'a> {
    pub fn new(map: &'a Map, masks: Masks) -> Self {
        Self { map, masks, words: FxHashMap::default(), unsaved: Vec::new(), scatters: 0 }
    }

    /// The aligned word that holds `address`.
    pub fn load(&mut self, tape: &mut Writer, address: Value) -> Held {
        let at = address.reference & !3;
        let word = self.words.get(&at).copied().unwrap_or_else(|| self.first_use(tape, at));
        let is_current = word.scatters == self.scatters || !self.map.is_writable(at);
        if address.constant().is_some() && is_current {
            return word.held;
        }
        self.save(tape);
        let source = Source::Load { address: tape.slot(address), step: tape.step };
        let value = tape.define(source, word.held.value.reference, Origin::Inputs);
        let held = Held { value, ..word.held };
        if address.constant().is_some() {
            self.words.insert(at, Word { held, scatters: self.scatters, unsaved: false });
        }
        held
    }

    /// Replaces the aligned word that holds `address`.
    pub fn store(&mut self, tape: &mut Writer, address: Value, held: Held) {
        let (at, unsaved) = (address.reference & !3, address.constant().is_some());
        let word = Word { held, scatters: self.scatters, unsaved };
        if !unsaved {
            self.save(tape);
            write(tape, address, held.value);
            self.scatters += 1;
        }
        let was_unsaved = self.words.insert(at, word).is_some_and(|old| old.unsaved);
        if unsaved && !was_unsaved {
            self.unsaved.push(at);
        }
    }

    fn first_use(&mut self, tape: &mut Writer, at: u32) -> Word {
        let value = match at.checked_sub(POOL) {
            Some(offset) => {
                tape.define(Source::Mask(offset / 4), self.masks.word(offset / 4), Origin::Masks)
            }
            None => self.map.initial(at).into(),
        };
        let word = Word { held: Held { value, since: None }, scatters: 0, unsaved: false };
        self.words.insert(at, word);
        word
    }

    fn save(&mut self, tape: &mut Writer) {
        for at in self.unsaved.drain(..) {
            self.words.entry(at).and_modify(|word| {
                word.unsaved = false;
                write(tape, at.into(), word.held.value);
            });
        }
    }
}

fn write(tape: &mut Writer, address: Value, word: Value) {
    let op = Op::Store { address: tape.slot(address), word: tape.slot(word), step: tape.step };
    tape.push(op);
}
