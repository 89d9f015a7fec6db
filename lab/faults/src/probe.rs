//! Reading the tag that a mode expects, where it enters the comparison.
//!
//! An attacker who knows the code can work out what a fault makes of that tag, if the key no longer
//! matters to it. The lab does the same by watching a device with another key.

use anyhow::Result;

use super::cpu::Cpu;
use super::program::Program;
use super::stage::Stage;

pub type Tag = [u8; 16];

const MOST_SHARES: u32 = 8;

/// Where the words of a tag are at the start of the comparison.
#[derive(Clone, Copy)]
pub struct Probe {
    pub address: u32,
    register: u8,
    shares: u32,
    /// How far share 1 is stored rotated left.
    rotation: u32,
}

impl Probe {
    /// Takes two stages that differ in their masks alone.
    ///
    /// The compiler chooses how arguments are passed, so this looks for the register that points at
    /// shares: words that differ between the stages, while their sum does not.
    pub fn find(program: &Program, stages: [&Stage; 2]) -> Result<Option<Self>> {
        let entries = program.functions(is_comparison);
        let mut arrivals = Vec::new();
        for stage in stages {
            let mut first = None;
            stage.run(program, |cpu| {
                if first.is_none() && entries.contains(&cpu.pc) {
                    first = Some(cpu.clone());
                }
            })?;
            arrivals.extend(first);
        }
        let [a, b] = &arrivals[..] else { return Ok(None) };
        let sharings =
            (0..32).map(|rotation| (2, rotation)).chain((3..=MOST_SHARES).map(|n| (n, 0)));
        let mut candidates = (0..4).flat_map(|register| {
            let address = a.pc;
            sharings.clone().map(move |(shares, rotation)| Self {
                address,
                register,
                shares,
                rotation,
            })
        });
        Ok(candidates.find(|&it| {
            let first_share = Self { shares: 1, ..it };
            first_share.word(a, 0, 0) != first_share.word(b, 0, 0)
                && it.word(a, 0, 0).is_some_and(|word| Some(word) == it.word(b, 0, 0))
        }))
    }

    pub fn read<const N: usize>(&self, cpu: &Cpu<N>, lane: usize) -> Option<Tag> {
        let mut tag = [0; _];
        for (index, bytes) in (0..).zip(tag.as_chunks_mut().0) {
            *bytes = self.word(cpu, lane, index)?.to_le_bytes();
        }
        Some(tag)
    }

    /// Changes the value on the shares from `old` to `new`.
    pub fn change<const N: usize>(&self, cpu: &mut Cpu<N>, lane: usize, old: &Tag, new: &[u8]) {
        for (at, (old, new)) in (0..).zip(old.iter().zip(new)) {
            let offset = 4 * self.shares * (at / 4) + at % 4;
            let address = cpu.register(lane, self.register).wrapping_add(offset);
            if let Ok(byte) = cpu.memory.read(lane, address, 1) {
                cpu.memory.replace(lane, address, &[byte as u8 ^ old ^ new]);
            }
        }
    }

    fn word<const N: usize>(&self, cpu: &Cpu<N>, lane: usize, index: u32) -> Option<u32> {
        (0..self.shares).try_fold(0, |sum, share| {
            let offset = 4 * (self.shares * index + share);
            let address = cpu.register(lane, self.register).wrapping_add(offset);
            let stored = cpu.memory.read(lane, address, 4).ok()?;
            Some(sum ^ stored.rotate_right(if share == 1 { self.rotation } else { 0 }))
        })
    }
}

/// The second name is that of version 0.1.0.
fn is_comparison(name: &str) -> bool {
    ["masking::verdict::compare", "masked::compare::authenticate"]
        .iter()
        .any(|it| name.contains(it))
}
