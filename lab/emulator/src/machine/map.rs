//! What lies at each address.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::firmware::{Contents, Image};

/// The lab's own memory, away from where linker scripts put theirs. The caller's buffers are at
/// its start, and the stack at its end.
pub const BUFFERS: u32 = 0x2800_0000;
pub const STACK_TOP: u32 = BUFFERS + (512 << 10);
pub const CALLERS_BUFFERS: Range<u32> = BUFFERS..BUFFERS + (132 << 10);
/// A caller may keep what lies here, such as a key, in RAM or in flash. The lab tests both.
pub const FLASH_BUFFER: Range<u32> = BUFFERS..BUFFERS + (4 << 10);
/// Random words, without end.
pub const POOL: u32 = 0x9800_0000;
pub const END: u32 = 0xe000_0000;

/// Unless the image has a vector table here, a blank one lets the core take a fault.
const VECTOR_WORDS: usize = 16;

pub struct Area {
    pub start: u32,
    /// What it holds at first.
    pub words: Vec<u32>,
    pub writable: bool,
    pub is_code: bool,
}

/// Where areas overlap, the first counts.
pub struct Map {
    pub areas: Vec<Area>,
}

impl Map {
    pub fn new(image: &Image) -> Result<Self> {
        let mut areas = Vec::new();
        for section in &image.sections {
            let (start, end) = (section.address & !3, section.end());
            ensure!(
                end <= BUFFERS || (STACK_TOP <= start && end <= POOL),
                "the section at {start:#010x} lies in memory that the lab needs: \
                 {BUFFERS:#010x} to {STACK_TOP:#010x}, and from {POOL:#010x} on"
            );
            areas.push(Area {
                start,
                words: (start..end).step_by(4).map(|address| image.word(address)).collect(),
                writable: section.contents == Contents::Statics,
                is_code: section.contents == Contents::Code,
            });
        }
        let blank = |start, words, writable| Area {
            start,
            words: vec![0; words],
            writable,
            is_code: false,
        };
        areas.push(blank(BUFFERS, (STACK_TOP - BUFFERS) as usize / 4, true));
        areas.push(blank(0, VECTOR_WORDS, false));
        Ok(Self { areas })
    }

    /// The area that holds `address`, and the word within it.
    #[inline]
    pub fn find(&self, address: u32) -> Option<(usize, usize)> {
        self.areas.iter().enumerate().find_map(|(number, area)| {
            let index = address.wrapping_sub(area.start) as usize / 4;
            (index < area.words.len()).then_some((number, index))
        })
    }

    #[inline]
    pub fn is_writable(&self, address: u32) -> bool {
        self.find(address).is_some_and(|(area, _)| self.areas[area].writable)
    }

    pub fn may_be_flash(&self, address: u32) -> bool {
        FLASH_BUFFER.contains(&address) || !self.may_be_ram(address)
    }

    pub fn may_be_ram(&self, address: u32) -> bool {
        address >= POOL || self.is_writable(address)
    }

    /// The word that holds `address` at first, or zero.
    pub fn initial(&self, address: u32) -> u32 {
        self.find(address).map_or(0, |(area, index)| self.areas[area].words[index])
    }
}
