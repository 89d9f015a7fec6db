//! The run without a fault, and the faults that are chosen along it.

use anyhow::Result;
use rsemu::cpu::arm::v7m::isa::Insn;
use rustc_hash::FxHashMap;

use super::cpu::{Cpu, NEGATIVE};
use super::program::Program;
use super::stage::{Outcome, Stage};
use crate::random::Random;

const SNAPSHOT_INTERVAL: usize = 512;
/// An instruction that runs more often than this is sampled as the rounds are.
const MOST_REPEATS: u32 = 200;
/// In the rounds one flip in this many is tried, which is about one for each instruction.
const FLIPS_IN_BULK: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Effect {
    Skip,
    Flip { register: u8, bit: u8 },
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Fault {
    /// How many instructions come before it.
    pub step: usize,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub address: u32,
    /// One bit for each register and flag that it reads.
    reads: u32,
    /// Whether it is part of a masked type's key schedule or rounds.
    pub is_in_cipher: bool,
}

/// Which faults one seed of a campaign tries.
#[derive(Clone, Copy)]
pub struct Share {
    pub seed: u64,
    pub seeds: u64,
    /// Of the faults that are not always tried, the campaign takes one in this many.
    pub one_in: u64,
}

pub struct CleanRun<'s> {
    pub steps: Vec<Step>,
    pub outcome: Outcome,
    snapshots: Vec<Cpu<'s, 1>>,
}

impl<'s> CleanRun<'s> {
    pub fn new(program: &Program, stage: &'s Stage) -> Result<Self> {
        let ciphers = program.functions(is_cipher);
        let (mut steps, mut snapshots) = (Vec::<Step>::new(), Vec::new());
        // Where each open call returns to, and how many were open when a cipher began.
        let (mut returns, mut cipher_depth) = (Vec::new(), None);
        let (outcome, _) = stage.run(program, |cpu| {
            if let Some(last) = steps.last_mut() {
                last.reads = std::mem::take(&mut cpu.reads);
            }
            // A call whose condition failed returns at once.
            returns.pop_if(|address| *address == cpu.pc);
            cipher_depth = cipher_depth.filter(|&depth| depth <= returns.len());
            if cipher_depth.is_none() && ciphers.contains(&cpu.pc) {
                cipher_depth = Some(returns.len());
            }
            let Some(instruction) = cpu.next_instruction() else { return };
            if matches!(instruction.decoded, Insn::BranchLink { .. } | Insn::Blx { .. }) {
                returns.push(cpu.pc + instruction.len);
            }
            if steps.len() % SNAPSHOT_INTERVAL == 0 {
                snapshots.push(cpu.clone());
            }
            steps.push(Step { address: cpu.pc, reads: 0, is_in_cipher: cipher_depth.is_some() });
        })?;
        Ok(Self { steps, outcome, snapshots })
    }

    /// The last snapshot that is not after `step`, and its own step.
    pub fn snapshot(&self, step: usize) -> (&Cpu<'s, 1>, usize) {
        (&self.snapshots[step / SNAPSHOT_INTERVAL], step - step % SNAPSHOT_INTERVAL)
    }

    /// The faults for one seed, in the order of their steps.
    ///
    /// Where code decides or moves data, every skip is tried under every seed, since masks may
    /// settle what it does. The seeds divide the other faults among them.
    pub fn faults(&self, Share { seed, seeds, one_in }: Share) -> Vec<Fault> {
        let mut repeats = FxHashMap::<u32, u32>::default();
        self.steps.iter().for_each(|step| *repeats.entry(step.address).or_default() += 1);
        let mut unseen = repeats.clone();
        let (mut faults, lots) = (Vec::new(), &mut Random::new(0));
        let mut is_drawn = |one_in: u64| lots.word() % (seeds * one_in) == seed;
        for (step, &Step { address, reads, is_in_cipher }) in self.steps.iter().enumerate() {
            let is_bulk = is_in_cipher || repeats[&address] > MOST_REPEATS;
            let is_first = unseen.remove(&address).is_some();
            if !is_bulk || is_drawn(if is_first { 1 } else { one_in }) {
                faults.push(Fault { step, effect: Effect::Skip });
            }
            let flips_in = one_in * if is_bulk { FLIPS_IN_BULK } else { 1 };
            for register in (0..32).filter(|register| reads >> register & 1 == 1) {
                let bits = 0..if register < NEGATIVE { 32 } else { 1 };
                let drawn =
                    bits.filter(|_| is_drawn(if register < NEGATIVE { flips_in } else { one_in }));
                faults.extend(
                    drawn.map(|bit| Fault { step, effect: Effect::Flip { register, bit } }),
                );
            }
        }
        faults
    }
}

/// The key schedule and the rounds of one masked type. `Checked` only calls them.
fn is_cipher(name: &str) -> bool {
    name.contains("::Scheme<") && !name.contains("checked::")
}
