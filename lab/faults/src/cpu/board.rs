//! What all trials of a campaign start from: the decoded code, and what lies at each address.

use std::ops::Range;

use rsemu::cpu::arm::v7m::isa::{self, Insn};

use super::plain::Plain;

/// Words are copied for a trial in pages of this many, when it first writes to one.
pub const PAGE_WORDS: usize = 32;

/// Reads here give zero, and writes do nothing.
pub const PERIPHERALS: [Range<u32>; 2] = [0x4000_0000..0x6000_0000, 0xe000_0000..0xe010_0000];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    Writable,
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub decoded: Insn,
    pub encoding: [u16; 2],
    pub len: u32,
}

impl Instruction {
    pub fn new(encoding: [u16; 2]) -> Self {
        let decoded = isa::decode(encoding[0], encoding[1]);
        Self { decoded, encoding, len: Insn::width_of(encoding[0]) }
    }
}

#[derive(Clone)]
struct Area {
    start: u32,
    bytes: u32,
    /// Where its words begin in `Board::words`.
    first: usize,
    access: Access,
}

#[derive(Clone, Default)]
pub struct Board {
    /// Where they overlap, the first counts.
    areas: Vec<Area>,
    /// What each area holds at first, in whole pages.
    pub words: Vec<u32>,
    code_start: u32,
    /// One for each halfword, since a damaged address may lead into the middle of another.
    code: Vec<Option<Instruction>>,
    plain: Vec<Option<Plain>>,
    /// Registers of peripherals that a forgery must not write to.
    pub guarded: Vec<u32>,
    /// A peripheral's register whose bytes are the program's output.
    pub port: Option<u32>,
    /// A register whose low bit must be set for writes to those to have any effect.
    pub enable: Option<u32>,
    /// What semihosting reads from any file.
    pub entropy: u64,
}

impl Board {
    /// Adds an area of zeros, which lies under those that are there.
    pub fn add(&mut self, range: Range<u32>, access: Access) {
        let start = range.start & !3;
        let bytes = (range.end - start).next_multiple_of(4);
        self.areas.push(Area { start, bytes, first: self.words.len(), access });
        let words = (bytes as usize / 4).next_multiple_of(PAGE_WORDS);
        self.words.resize(self.words.len() + words, 0);
    }

    /// Adds flash that holds these words.
    pub fn add_words(&mut self, start: u32, words: impl ExactSizeIterator<Item = u32>) {
        let first = self.words.len();
        self.add(start..start + 4 * words.len() as u32, Access::ReadOnly);
        self.words[first..].iter_mut().zip(words).for_each(|(place, word)| *place = word);
    }

    /// Sets what memory holds at first. Where there is none yet, it becomes flash.
    pub fn load(&mut self, start: u32, bytes: &[u8]) {
        let range = start..start + bytes.len() as u32;
        if range.clone().any(|address| self.find(address).is_none()) {
            self.add(range.clone(), Access::ReadOnly);
        }
        for (address, &byte) in range.zip(bytes) {
            let Some((index, _)) = self.find(address) else { continue };
            let mut word = self.words[index].to_le_bytes();
            word[address as usize % 4] = byte;
            self.words[index] = u32::from_le_bytes(word);
        }
    }

    /// The index of the word that holds `address`.
    #[inline(always)]
    pub fn find(&self, address: u32) -> Option<(usize, Access)> {
        self.areas.iter().find_map(|area| {
            let offset = address.wrapping_sub(area.start);
            (offset < area.bytes).then_some((area.first + offset as usize / 4, area.access))
        })
    }

    pub fn decode(&mut self, code: Range<u32>, encoding: impl Fn(u32) -> [u16; 2]) {
        self.code_start = code.start;
        self.code = code.step_by(2).map(|at| Some(Instruction::new(encoding(at)))).collect();
        self.plain = self.code.iter().flatten().map(Plain::new).collect();
    }

    /// Makes a run end when it gets to `address`.
    pub fn end_at(&mut self, address: u32) {
        let index = self.code_index(address);
        if index < self.code.len() {
            (self.code[index], self.plain[index]) = (None, None);
        }
    }

    #[inline(always)]
    fn code_index(&self, address: u32) -> usize {
        address.wrapping_sub(self.code_start) as usize / 2
    }

    #[inline(always)]
    pub(super) fn plain(&self, address: u32) -> Option<&Plain> {
        self.plain.get(self.code_index(address))?.as_ref()
    }

    #[inline(always)]
    pub fn instruction(&self, address: u32) -> Option<&Instruction> {
        self.code.get(self.code_index(address))?.as_ref()
    }
}
