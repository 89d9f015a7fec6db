//! How long the code keeps interrupts waiting, and whether it leaves their masking as it found it.

use anyhow::Result;
use emulator::machine::{Machine, Observer, Step};

use crate::leakage::claims::{Claim, Test};
use crate::leakage::experiment::Experiment;
use crate::leakage::report::outcome::Finding;

/// A microsecond at 64 MHz.
pub const MOST_CYCLES: u64 = 64;

#[derive(Default)]
struct Masking {
    /// The cycles since interrupts were masked, and the instruction that did it.
    current: Option<(u64, u32)>,
    longest: (u64, u32),
    stretches: u64,
    /// The first instruction that let interrupts in.
    unmasked_at: Option<u32>,
}

impl Observer for Masking {
    fn step(&mut self, step: &Step) {
        if step.after.primask && !step.before.primask {
            self.current = Some((0, step.address()));
            self.stretches += 1;
        }
        if let Some(stretch) = &mut self.current {
            stretch.0 += step.cycles;
            self.longest = self.longest.max(*stretch);
        }
        if step.before.primask && !step.after.primask {
            self.current = None;
            self.unmasked_at.get_or_insert(step.address());
        }
    }
}

/// Runs one trace with interrupts enabled, and again with them masked.
pub fn run(experiment: &Experiment, claim: Claim) -> Result<Finding> {
    let (image, mut problems) = (experiment.recording.image, Vec::new());
    let mut finding = Finding::new(Test::HoldOff, claim);
    for masks_interrupts in [false, true] {
        let (mut machine, mut masking) = (Machine::new(image)?, Masking::default());
        machine.masks_interrupts = masks_interrupts;
        let mut left_masked = None;
        experiment.emulate(&machine, &mut masking, |masking| {
            left_masked = left_masked.or(masking.current.take());
        })?;
        let mut note = |problem: &str, address: Option<u32>| {
            problems.extend(address.map(|it| format!("{problem} {}", image.describe(it))));
        };
        if masks_interrupts {
            note("a caller's masked interrupts are let in at", masking.unmasked_at);
            continue;
        }
        let (cycles, start) = masking.longest;
        let problem = format!("interrupts wait for {cycles} cycles from");
        note(&problem, (cycles > MOST_CYCLES).then_some(start));
        note("a call returns with interrupts still masked by", left_masked.map(|it| it.1));
        (finding.tested, finding.peak) = (masking.stretches, cycles as f32);
    }
    (finding.suspects, finding.repeats) = (problems.len(), problems.len());
    if !finding.passes() {
        finding.sites = problems;
    }
    Ok(finding)
}
