//! One fault, and the run that follows it.

use super::cpu::Cpu;
use super::plan::{CleanRun, Effect, Fault};
use super::probe::{Probe, Tag};
use super::stage::{End, Expected, Outcome, Stage};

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
    pub stage: &'s Stage,
    pub clean: CleanRun<'s>,
    /// The addresses of the probe and of the milestones.
    pub watched: Vec<u32>,
    probe: Option<Probe>,
    clean_tags: Vec<Tag>,
}

impl<'s> Runner<'s> {
    pub fn new(stage: &'s Stage, clean: CleanRun<'s>, probe: Option<Probe>) -> Self {
        let milestones = clean.milestones.iter().map(|&(step, _)| clean.steps[step].address);
        let mut watched: Vec<_> = milestones.chain(probe.map(|it| it.address)).collect();
        watched.sort();
        watched.dedup();
        let mut clean_tags = Vec::new();
        if let Some(probe) = probe {
            let arrivals =
                clean.steps.iter().enumerate().filter(|it| it.1.address == probe.address);
            clean_tags.extend(arrivals.filter_map(|(step, _)| probe.read(&clean.at(step), 0)));
        }
        Self { stage, clean, watched, probe, clean_tags }
    }

    /// Runs one trial to its end, with no other beside it.
    pub fn run_alone(&self, trial: &mut Trial) {
        let mut cpu = self.inject(trial);
        self.follow(&mut cpu, usize::MAX, trial);
    }

    /// The processor just after the fault.
    pub fn inject(&self, trial: &mut Trial) -> Cpu<'s, 1> {
        let mut cpu = self.clean.at(trial.fault.step);
        self.forge(&mut cpu, 0, trial);
        match trial.fault.effect {
            Effect::Flip { register, bit } => cpu.flip(0, register, bit),
            Effect::Skip => {
                self.watch(&mut cpu, 0, trial);
                cpu.skip();
            }
        }
        cpu
    }

    /// Runs a trial until it ends, or gets to where the clean run is at a step later than `after`.
    /// Then it returns that step.
    pub fn follow(&self, cpu: &mut Cpu<1>, after: usize, trial: &mut Trial) -> Option<usize> {
        // A forgery that gets past a check has more work before it than one that is refused.
        let (mut step, limit) = (0, 4 * self.clean.steps.len() + 100_000);
        let ahead =
            &self.clean.milestones[self.clean.milestones.partition_point(|it| it.0 <= after)..];
        let end = loop {
            self.watch(cpu, 0, trial);
            if let Some(&(step, _)) = ahead.iter().find(|it| it.1 == cpu.position()) {
                return Some(step);
            }
            match (cpu.run_alone(&mut step, limit, &self.watched), cpu.trapped.pop()) {
                (_, Some((_, trap))) => break End::Trapped(trap),
                (Some(halt), _) => break End::Halted(halt),
                _ if step >= limit => break End::TimedOut,
                _ => {}
            }
        };
        trial.outcome = self.stage.judge(cpu, 0, end);
        None
    }

    pub fn forge<const N: usize>(&self, cpu: &mut Cpu<N>, lane: usize, trial: &Trial) {
        if let (Some(Expected::Sent(place)), Some(tag)) = (&self.stage.tag, &trial.forged_tag) {
            cpu.memory.replace(lane, place.start, &tag[..place.len()]);
        }
    }

    /// Notes the expected tag, if the comparison is about to begin.
    ///
    /// A wrapped key has no tag to forge. Where its integrity value comes out as it did under
    /// another key, the attacker is granted an input that makes it right.
    pub fn watch<const N: usize>(&self, cpu: &mut Cpu<N>, lane: usize, trial: &mut Trial) {
        let Some(probe) = self.probe.filter(|probe| probe.address == cpu.pc) else { return };
        let Some(found) = probe.read(cpu, lane) else { return };
        let len = match &self.stage.tag {
            Some(Expected::Sent(place)) => place.len(),
            Some(Expected::Fixed(value)) => value.len(),
            None => return,
        };
        if !self.clean_tags.iter().any(|clean| clean[..len] == found[..len]) {
            trial
                .expected_tag
                .get_or_insert(std::array::from_fn(|at| if at < len { found[at] } else { 0 }));
        }
        if let (Some(Expected::Fixed(value)), Some(foreseen)) = (&self.stage.tag, trial.forged_tag)
            && foreseen.starts_with(&found[..len])
        {
            probe.change(cpu, lane, &found, value);
        }
    }
}
