//! The run without a fault, and the faults that are chosen along it.

use anyhow::Result;
use results::Random;
use rsemu::cpu::arm::v7m::isa::Insn;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cpu::{Cpu, NEGATIVE, Position};
use super::program::Program;
use super::stage::{Outcome, Stage};

const SNAPSHOT_INTERVAL: usize = 512;
/// In rounds and loops one flip in this many is tried, which is about one for each instruction.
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
    /// A hash of the calls that led to it.
    callers: u64,
    /// One bit for each register and flag that it reads.
    reads: u32,
    /// Whether it is part of a masked type's key schedule or rounds.
    pub is_in_cipher: bool,
}

/// Which faults a campaign tries.
#[derive(Clone, Copy)]
pub struct Effort {
    pub seeds: u64,
    /// Of the flips, and of the skips in rounds and loops, it takes one in this many.
    pub one_in: u64,
    /// It samples rounds and loops this many times more thinly still.
    pub thinning: u64,
}

pub struct CleanRun<'s> {
    pub steps: Vec<Step>,
    pub outcome: Outcome,
    /// The steps at which a key schedule or the rounds begin.
    pub milestones: Vec<(usize, Position)>,
    snapshots: Vec<Cpu<'s, 1>>,
    /// The first step that gets faults.
    first: usize,
}

impl<'s> CleanRun<'s> {
    pub fn new(program: &Program, stage: &'s Stage) -> Result<Self> {
        let ciphers = program.functions(is_cipher);
        let generators = program.functions(|name| name.contains("rng::generator::"));
        let (mut steps, mut snapshots, mut milestones) =
            (Vec::<Step>::new(), Vec::new(), Vec::new());
        // Where each open call returns to, and how many were open when a cipher began.
        let (mut returns, mut cipher_depth) = (Vec::new(), None);
        let (outcome, _) = stage.run(program, |cpu| {
            if let Some(last) = steps.last_mut() {
                last.reads = std::mem::take(&mut cpu.reads);
            }
            // A call whose condition failed returns at once.
            returns.pop_if(|(address, _)| *address == cpu.pc);
            // The generator is refilled from everywhere, and does the same for every caller.
            if let (true, Some((_, callers))) = (generators.contains(&cpu.pc), returns.last_mut()) {
                *callers = 0;
            }
            let callers = returns.last().map_or(0, |&(_, callers)| callers);
            cipher_depth = cipher_depth.filter(|&depth| depth <= returns.len());
            if cipher_depth.is_none() && ciphers.contains(&cpu.pc) {
                cipher_depth = Some(returns.len());
                milestones.push((steps.len(), cpu.position()));
            }
            let Some(instruction) = cpu.next_instruction() else { return };
            if matches!(instruction.decoded, Insn::BranchLink { .. } | Insn::Blx { .. }) {
                returns.push((cpu.pc + instruction.len, Random::word_at(callers, cpu.pc.into())));
            }
            if steps.len() % SNAPSHOT_INTERVAL == 0 {
                snapshots.push(cpu.clone());
            }
            let is_in_cipher = cipher_depth.is_some();
            steps.push(Step { address: cpu.pc, callers, reads: 0, is_in_cipher });
        })?;
        let first = steps.iter().position(|it| Some(it.address) == stage.faults_from).unwrap_or(0);
        Ok(Self { steps, outcome, milestones, snapshots, first })
    }

    /// The processor after `step` instructions.
    pub fn at(&self, step: usize) -> Cpu<'s, 1> {
        let mut cpu = self.snapshots[step / SNAPSHOT_INTERVAL].clone();
        cpu.run_alone(&mut (step - step % SNAPSHOT_INTERVAL), step, &[]);
        cpu
    }

    /// The faults for one seed, in the order of their steps.
    ///
    /// Outside the ciphers, an instruction matters most the first and the last time that one chain
    /// of calls gets to it. There every flip is tried, and the skip under every seed, since masks may
    /// settle what it does. The seeds divide the other faults among them.
    pub fn faults(&self, seed: u64, Effort { seeds, one_in, thinning }: Effort) -> Vec<Fault> {
        let steps = || self.steps.iter().enumerate().skip(self.first);
        let mut spans = FxHashMap::default();
        for (step, it) in steps().filter(|(_, it)| !it.is_in_cipher) {
            spans.entry((it.address, it.callers)).or_insert([step; 2])[1] = step;
        }
        let (mut faults, mut seen, lots) = (Vec::new(), FxHashSet::default(), &mut Random::new(0));
        let mut is_drawn = |one_in: u64| lots.word() % (seeds * one_in) == seed;
        for (step, &Step { address, callers, reads, .. }) in steps() {
            let matters = spans.get(&(address, callers)).is_some_and(|span| span.contains(&step));
            let thinning = if seen.insert(address) { 1 } else { thinning };
            if matters || is_drawn(one_in * thinning) {
                faults.push(Fault { step, effect: Effect::Skip });
            }
            let one_in = one_in * if matters { 1 } else { FLIPS_IN_BULK * thinning };
            for register in (0..32).filter(|register| reads >> register & 1 == 1) {
                let bits =
                    (0..if register < NEGATIVE { 32 } else { 1 }).filter(|_| is_drawn(one_in));
                faults
                    .extend(bits.map(|bit| Fault { step, effect: Effect::Flip { register, bit } }));
            }
        }
        faults
    }
}

/// The key schedule and the rounds of one masked type. MARS's rounds are a method of its own,
/// and `Checked` only calls them.
fn is_cipher(name: &str) -> bool {
    let is_mars = name.contains("mars::masked::SharedKeys<");
    (is_mars || name.contains("::Scheme<")) && !name.contains("checked::")
}
