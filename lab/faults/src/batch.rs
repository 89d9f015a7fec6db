//! Many trials at once, beside the clean run in lane 0.
//!
//! A trial that takes another branch goes on alone. Most soon come to the start of a cipher that
//! the clean run has yet to reach, and wait there to get their lane back.

use super::cpu::{Cpu, Halt, LANES, Lanes};
use super::plan::Effect;
use super::stage::End;
use super::trials::{Runner, Trial};

pub const BATCH: usize = LANES - 1;

enum State<'s> {
    BeforeFault,
    Together,
    /// Until the clean run gets to this step.
    Waiting(usize, Box<Cpu<'s, 1>>),
    Ended,
}

struct Batch<'a, 's> {
    runner: &'a Runner<'s>,
    cpu: Cpu<'s, LANES>,
    step: usize,
    /// Trial `i` has lane `i + 1`.
    trials: &'a mut [Trial],
    states: Vec<State<'s>>,
}

/// Fills in up to [`BATCH`] trials, which are in the order of their steps.
pub fn run(runner: &Runner, trials: &mut [Trial]) {
    let step = trials[0].fault.step;
    let mut cpu = runner.clean.at(step).copies(0);
    cpu.retire(Lanes::first(LANES).without(Lanes::first(trials.len() + 1)));
    (1..).zip(&*trials).for_each(|(lane, trial)| runner.forge(&mut cpu, lane, trial));
    let states = trials.iter().map(|_| State::BeforeFault).collect();
    let mut batch = Batch { runner, cpu, step, trials, states };

    let mut skipping = Lanes::NONE;
    while batch.states.iter().any(|state| !matches!(state, State::Ended)) {
        skipping = skipping.with(batch.serve_those_due());
        let halt = if skipping.is_empty() {
            let due = (0..batch.trials.len()).filter_map(|index| batch.due(index)).min();
            batch.cpu.run_together(&mut batch.step, due.unwrap_or(usize::MAX), &runner.watched)
        } else {
            let halt = batch.cpu.step_without(skipping).err();
            if halt.is_none() {
                (batch.step, skipping) = (batch.step + 1, Lanes::NONE);
            }
            halt
        };
        batch.settle(halt);
    }
}

impl<'s> Batch<'_, 's> {
    fn due(&self, index: usize) -> Option<usize> {
        match self.states[index] {
            State::BeforeFault => Some(self.trials[index].fault.step),
            State::Waiting(step, _) => Some(step),
            State::Together | State::Ended => None,
        }
    }

    /// Injects this step's faults and takes trials back. Returns the lanes that must skip it.
    fn serve_those_due(&mut self) -> Lanes {
        let mut skipping = Lanes::NONE;
        for (index, lane) in (0..self.trials.len()).zip(1..) {
            if self.due(index) == Some(self.step) {
                let state = std::mem::replace(&mut self.states[index], State::Together);
                match (state, self.trials[index].fault.effect) {
                    (State::Waiting(_, alone), _) => self.cpu.adopt(lane, &alone),
                    (_, Effect::Flip { register, bit }) => self.cpu.flip(lane, register, bit),
                    _ if self.cpu.next_instruction().is_some_and(|it| it.steers()) => {
                        let alone = self.runner.inject(&mut self.trials[index]);
                        self.let_go(lane, alone);
                    }
                    _ => skipping = skipping.with(Lanes::only(lane)),
                }
            }
            if let State::Together = self.states[index] {
                self.runner.watch(&mut self.cpu, lane, &mut self.trials[index]);
            }
        }
        skipping
    }

    /// Judges the trials that have ended, and lets go of those that take another way.
    fn settle(&mut self, halt: Option<Halt>) {
        for (lane, trap) in std::mem::take(&mut self.cpu.trapped) {
            if lane > 0 {
                self.end(lane, End::Trapped(trap));
            }
        }
        let Some(halt) = halt else { return };
        let lanes = match halt {
            Halt::Split(lanes) => lanes,
            _ => Lanes::first(self.trials.len() + 1).without(Lanes::only(0)),
        };
        for lane in lanes {
            match (&self.states[lane - 1], halt) {
                (State::Together, Halt::Split(_)) => self.let_go(lane, self.cpu.copies(lane)),
                (State::Together, _) => self.end(lane, End::Halted(halt)),
                (State::Ended, _) => {}
                // The code has read a forged tag, and branched on it.
                _ => {
                    self.cpu.retire(Lanes::only(lane));
                    self.runner.run_alone(&mut self.trials[lane - 1]);
                    self.states[lane - 1] = State::Ended;
                }
            }
        }
    }

    fn end(&mut self, lane: usize, end: End) {
        self.trials[lane - 1].outcome = self.runner.stage.judge(&self.cpu, lane, end);
        self.states[lane - 1] = State::Ended;
    }

    fn let_go(&mut self, lane: usize, mut alone: Cpu<'s, 1>) {
        self.cpu.retire(Lanes::only(lane));
        let met = self.runner.follow(&mut alone, self.step, &mut self.trials[lane - 1]);
        self.states[lane - 1] = met.map_or(State::Ended, |at| State::Waiting(at, Box::new(alone)));
    }
}
