//! Playing a tape on many traces at once.

use std::mem;

use emulator::machine::{Map, Masks, POOL};
use multiversion::multiversion;

use super::{Decision, Op, Source, Tape, function};
use crate::replay::{LANES, Row, Sink};

/// Why the lanes could not go on.
pub enum Stop {
    Diverged {
        decision: Decision,
        step: u32,
    },
    BadAddress {
        address: u32,
        step: u32,
    },
    /// The first lane does not hold what the emulator computed.
    Mismatch,
}

/// What the lanes start from.
pub struct Start<'a> {
    pub inputs: &'a [Row],
    pub masks: &'a [Masks; LANES],
    /// Whether the first lane is the trace that the emulator ran.
    pub has_reference: bool,
}

/// Returns the rows of the outputs.
pub fn play(tape: &Tape, map: &Map, start: &Start, sink: &mut impl Sink) -> Result<Vec<Row>, Stop> {
    let mut rows = vec![Box::new(Row::ZERO); tape.slots];
    let mut spare = Box::new(Row::ZERO);
    let mut memory = Memory { map, masks: start.masks, rows: vec![Vec::new(); map.areas.len()] };
    let (seeds, bits) = (start.masks.map(|it| it.parts().0), start.masks.map(|it| it.parts().1));
    let (mut samples, mut words, mut outputs) = (0, 0, Vec::new());
    for &op in &tape.ops {
        let row = |slot: u32| &*rows[slot as usize];
        match op {
            Op::Sample([a, b]) => {
                sink.sample(samples, row(a), row(b));
                samples += 1;
            }
            Op::Define { slot, reference, source } => {
                match source {
                    Source::Apply(it, [a, b]) => function::of_rows(it, row(a), row(b), &mut spare),
                    Source::Constant => spare.0.fill(reference),
                    Source::Input(index) => *spare = start.inputs[index as usize].clone(),
                    Source::Mask(position) => draw(&seeds, &bits, position, &mut spare),
                    Source::Load { address, step } => memory
                        .load(row(address), &mut spare)
                        .map_err(|address| Stop::BadAddress { address, step })?,
                }
                if start.has_reference && spare.0[0] != reference {
                    return Err(Stop::Mismatch);
                }
                mem::swap(&mut rows[slot as usize], &mut spare);
            }
            Op::Store { address, word, step } => memory
                .store(row(address), row(word))
                .map_err(|address| Stop::BadAddress { address, step })?,
            Op::Require { slot, reference, decision, step } => {
                if row(slot).uniform() != Some(reference) {
                    return Err(Stop::Diverged { decision, step });
                }
            }
            Op::Watch(slot) => {
                sink.word(words, row(slot));
                words += 1;
            }
            Op::Output(slot) => outputs.push(row(slot).clone()),
        }
    }
    Ok(outputs)
}

#[multiversion(targets("x86_64+avx512f+avx512dq", "x86_64+avx2"))]
fn draw(seeds: &[u64; LANES], bits: &[u32; LANES], position: u32, out: &mut Row) {
    for (word, (&seed, &bits)) in out.0.iter_mut().zip(seeds.iter().zip(bits)) {
        *word = Masks::word_of(seed, bits, position);
    }
}

/// The words that have been stored, by area of the map. An error is the address that has no word.
struct Memory<'a> {
    map: &'a Map,
    masks: &'a [Masks; LANES],
    rows: Vec<Vec<Option<Box<Row>>>>,
}

impl Memory<'_> {
    fn load(&self, addresses: &Row, out: &mut Row) -> Result<(), u32> {
        if let Some((area, index)) = addresses.uniform().and_then(|it| self.map.find(it)) {
            match self.rows[area].get(index) {
                Some(Some(row)) => out.clone_from(row),
                _ => out.0.fill(self.map.areas[area].words[index]),
            }
            return Ok(());
        }
        for (lane, (word, &address)) in out.0.iter_mut().zip(&addresses.0).enumerate() {
            *word = match self.map.find(address) {
                Some((area, index)) => match self.rows[area].get(index) {
                    Some(Some(row)) => row.0[lane],
                    _ => self.map.areas[area].words[index],
                },
                None => self.masks[lane].word(address.checked_sub(POOL).ok_or(address)? / 4),
            };
        }
        Ok(())
    }

    fn store(&mut self, addresses: &Row, words: &Row) -> Result<(), u32> {
        if let Some(address) = addresses.uniform() {
            // The emulator has allowed it, or it is an input in flash.
            self.row(address)?.clone_from(words);
            return Ok(());
        }
        for (lane, &address) in addresses.0.iter().enumerate() {
            if !self.map.is_writable(address) {
                return Err(address);
            }
            self.row(address)?.0[lane] = words.0[lane];
        }
        Ok(())
    }

    fn row(&mut self, address: u32) -> Result<&mut Row, u32> {
        let (area, index) = self.map.find(address).ok_or(address)?;
        let (rows, initial) = (&mut self.rows[area], &self.map.areas[area].words);
        rows.resize(initial.len(), None);
        Ok(rows[index].get_or_insert_with(|| Box::new(Row([initial[index]; LANES]))))
    }
}
