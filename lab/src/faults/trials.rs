//! Running trials from snapshots, many at once.

use multiversion::multiversion;

use super::cpu::{Cpu, Halt, Lanes};
use super::plan::{CleanRun, Effect, Fault};
use super::probe::{Probe, Tag};
use super::stage::{End, Outcome, Stage};

const LANES: usize = 64;
/// Lane 0 has no fault.
pub const BATCH: usize = LANES - 1;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Trial {
    pub fault: Fault,
    /// What the forgery carries in the place of its own tag.
    pub forged_tag: Option<Tag>,
    pub outcome: Outcome,
    /// The first tag that the code expected, and that it does not expect without the fault.
    pub expected_tag: Option<Tag>,
}

impl Trial {
    pub fn new(fault: Fault) -> Self {
        Self { fault, forged_tag: None, outcome: Outcome::Stopped, expected_tag: None }
    }
}

pub struct Runner<'s> {
    stage: &'s Stage,
    pub clean: CleanRun<'s>,
    probe: Option<Probe>,
    clean_tags: Vec<Tag>,
}

/// Why the processor did not go on to the step that was asked for.
enum Pause {
    Due,
    Probe,
    Trapped,
    Halted(Halt),
}

impl<'s> Runner<'s> {
    pub fn new(stage: &'s Stage, clean: CleanRun<'s>, probe: Option<Probe>) -> Self {
        let mut clean_tags = Vec::new();
        if let Some(probe) = probe {
            let arrivals =
                clean.steps.iter().enumerate().filter(|it| it.1.address == probe.address);
            clean_tags.extend(arrivals.filter_map(|(step, _)| probe.read(&at(&clean, step), 0)));
        }
        Self { stage, clean, probe, clean_tags }
    }

    /// Fills in up to [`BATCH`] trials, which are in the order of their steps.
    pub fn run_together(&self, trials: &mut [Trial]) {
        let mut step = trials[0].fault.step;
        let mut cpu = at(&self.clean, step).copies::<LANES>(0);
        cpu.retire(Lanes::first(LANES).without(Lanes::first(trials.len() + 1)));
        (1..).zip(&*trials).for_each(|(lane, trial)| self.forge(&mut cpu, lane, trial));
        let mut running = Lanes::first(trials.len() + 1).without(Lanes::only(0));
        let (mut waiting, mut skipping) = (running, Lanes::NONE);

        while !running.is_empty() {
            let mut ended = Lanes::NONE;
            for lane in
                waiting.take_while(|lane| trials[lane - 1].fault.step == step).collect::<Vec<_>>()
            {
                waiting = waiting.without(Lanes::only(lane));
                match trials[lane - 1].fault.effect {
                    Effect::Flip { register, bit } => cpu.flip(lane, register, bit),
                    Effect::Skip if cpu.next_instruction().is_some_and(|it| it.steers()) => {
                        self.run_alone(&mut trials[lane - 1]);
                        cpu.retire(Lanes::only(lane));
                        ended = ended.with(Lanes::only(lane));
                    }
                    Effect::Skip => skipping = skipping.with(Lanes::only(lane)),
                }
            }
            running = running.without(ended);
            running.for_each(|lane| self.watch(&cpu, lane, &mut trials[lane - 1]));

            let pause = if skipping.is_empty() {
                let due = waiting.clone().next().map_or(usize::MAX, |it| trials[it - 1].fault.step);
                advance_together(&mut cpu, &mut step, due, self.probe_address())
            } else if let Err(halt) = cpu.step_without(skipping) {
                Pause::Halted(halt)
            } else {
                (step, skipping) = (step + 1, Lanes::NONE);
                Pause::Due
            };
            for (lane, trap) in std::mem::take(&mut cpu.trapped) {
                if lane > 0 {
                    trials[lane - 1].outcome = self.stage.judge(&cpu, lane, End::Trapped(trap));
                    running = running.without(Lanes::only(lane));
                }
            }
            match pause {
                Pause::Halted(Halt::Split(lanes)) => {
                    for lane in lanes {
                        let trial = &mut trials[lane - 1];
                        match trial.fault.step > step {
                            true => self.run_alone(trial),
                            false => self.finish(cpu.copies(lane), step, trial),
                        }
                    }
                    cpu.retire(lanes);
                    (running, waiting) = (running.without(lanes), waiting.without(lanes));
                }
                Pause::Halted(halt) => {
                    for lane in std::mem::take(&mut running) {
                        match skipping.is_empty() {
                            true => {
                                trials[lane - 1].outcome =
                                    self.stage.judge(&cpu, lane, End::Halted(halt))
                            }
                            false => self.run_alone(&mut trials[lane - 1]),
                        }
                    }
                }
                Pause::Due | Pause::Probe | Pause::Trapped => {}
            }
        }
    }

    /// Runs one trial with no other beside it.
    pub fn run_alone(&self, trial: &mut Trial) {
        let Fault { step, effect } = trial.fault;
        let mut cpu = at(&self.clean, step);
        self.forge(&mut cpu, 0, trial);
        match effect {
            Effect::Flip { register, bit } => cpu.flip(0, register, bit),
            Effect::Skip => {
                self.watch(&cpu, 0, trial);
                cpu.skip();
            }
        }
        self.finish(cpu, step, trial);
    }

    fn finish(&self, mut cpu: Cpu<1>, mut step: usize, trial: &mut Trial) {
        // A forgery that gets past a check has more work before it than one that is refused.
        let limit = 4 * self.clean.steps.len() + 100_000;
        let end = loop {
            self.watch(&cpu, 0, trial);
            let pause = advance_alone(&mut cpu, &mut step, limit, self.probe_address());
            match (cpu.trapped.pop(), pause) {
                (Some((_, trap)), _) => break End::Trapped(trap),
                (_, Pause::Halted(halt)) => break End::Halted(halt),
                (_, Pause::Due) => break End::TimedOut,
                (_, Pause::Probe | Pause::Trapped) => {}
            }
        };
        trial.outcome = self.stage.judge(&cpu, 0, end);
    }

    fn forge<const N: usize>(&self, cpu: &mut Cpu<N>, lane: usize, trial: &Trial) {
        if let (Some(place), Some(tag)) = (&self.stage.tag, &trial.forged_tag) {
            cpu.memory.replace(lane, place.start, &tag[..place.len()]);
        }
    }

    fn probe_address(&self) -> u32 {
        self.probe.map_or(u32::MAX, |probe| probe.address)
    }

    fn watch<const N: usize>(&self, cpu: &Cpu<N>, lane: usize, trial: &mut Trial) {
        if let Some(probe) = self.probe.filter(|probe| probe.address == cpu.pc) {
            let new = probe.read(cpu, lane).filter(|tag| !self.clean_tags.contains(tag));
            trial.expected_tag = trial.expected_tag.or(new);
        }
    }
}

/// The clean run after `step` instructions.
fn at<'s>(clean: &CleanRun<'s>, step: usize) -> Cpu<'s, 1> {
    let (snapshot, mut reached) = clean.snapshot(step);
    let mut cpu = snapshot.clone();
    if reached < step {
        advance_alone(&mut cpu, &mut reached, step, u32::MAX);
    }
    cpu
}

#[multiversion(targets("x86_64+avx2"))]
fn advance_together(cpu: &mut Cpu<'_, LANES>, step: &mut usize, due: usize, probe: u32) -> Pause {
    advance(cpu, step, due, probe)
}

#[inline(never)]
fn advance_alone(cpu: &mut Cpu<'_, 1>, step: &mut usize, due: usize, probe: u32) -> Pause {
    advance(cpu, step, due, probe)
}

/// Executes at least one instruction.
#[inline(always)]
fn advance<const N: usize>(cpu: &mut Cpu<N>, step: &mut usize, due: usize, probe: u32) -> Pause {
    loop {
        if let Err(halt) = cpu.step() {
            return Pause::Halted(halt);
        }
        *step += 1;
        if !cpu.trapped.is_empty() {
            return Pause::Trapped;
        } else if *step >= due {
            return Pause::Due;
        } else if cpu.pc == probe {
            return Pause::Probe;
        }
    }
}
