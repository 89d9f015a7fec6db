//! The machine that the figures come from.

use crate::job::{self, Job, TURN};
use std::{cell::RefCell, env::consts::ARCH, fs, thread};

thread_local! {
    static CYCLE: RefCell<Job> = {
        let mut cycle = job::cycle();
        cycle.take_turn(100 * TURN);
        RefCell::new(cycle)
    };
}

/// Gives the measurement of the clock another chance to find the machine quiet.
pub fn sample_clock() {
    CYCLE.with_borrow_mut(|cycle| cycle.take_turn(TURN));
}

/// A time in cycles of the clock that the core keeps while it runs scalar code.
pub fn cycles(nanos: f64) -> f64 {
    nanos / CYCLE.with_borrow(Job::nanos)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The processor, its cores and its clock.
pub fn description() -> String {
    format!("{}, {} cores, measured at {:.2} GHz", processor(), cores(), cycles(1.0))
}

fn processor() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    match (field("model name"), field("cpu family"), field("model")) {
        (Some(name), Some(family), Some(model)) => {
            format!("{name} (family {family}, model {model})")
        }
        _ => format!("An {ARCH} processor"),
    }
}
