//! Times a job on a machine that may be busy: its time is that of the fastest of many short
//! samples.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Long enough to dwarf a reading of the clock, short enough to fall between interrupts.
const SAMPLE: Duration = Duration::from_micros(50);

/// Long enough for the core to leave the frequency at which another job's wide vectors ran.
pub const TURN: Duration = Duration::from_millis(3);

/// Something to time.
pub struct Job {
    repeat: Box<dyn FnMut(u64) -> Duration>,
    units: f64,
    repeats: u64,
    best: f64,
}

impl Job {
    pub fn new(mut work: impl FnMut() + 'static) -> Self {
        Self::timing_itself(move |repeats| {
            let start = Instant::now();
            (0..repeats).for_each(|_| work());
            start.elapsed()
        })
    }

    /// For work that stops the clock between runs: `repeat` does what [`run`](Self::run) says.
    pub fn timing_itself(repeat: impl FnMut(u64) -> Duration + 'static) -> Self {
        Self { repeat: Box::new(repeat), units: 1.0, repeats: 1, best: f64::INFINITY }
    }

    /// Reports the time for each of the `units` bytes, blocks or packets that one run handles.
    pub fn per(self, units: usize) -> Self {
        Self { units: self.units * units as f64, ..self }
    }

    pub fn units(&self) -> f64 {
        self.units
    }

    /// Does the work `repeats` times, and says how long that took.
    pub fn run(&mut self, repeats: u64) -> Duration {
        (self.repeat)(repeats)
    }

    /// Takes samples for about `length`, and at least one. Returns the nanoseconds for one unit in
    /// the fastest of them.
    pub fn take_turn(&mut self, length: Duration) -> f64 {
        let (turn, mut best) = (Instant::now(), f64::INFINITY);
        loop {
            let elapsed = self.run(self.repeats);
            if elapsed < SAMPLE / 2 {
                self.repeats *= 2;
                continue;
            }
            best = best.min(elapsed.as_nanos() as f64 / self.repeats as f64);
            if turn.elapsed() >= length {
                self.best = self.best.min(best);
                return best / self.units;
            }
        }
    }

    /// The best time so far for one unit.
    pub fn nanos(&self) -> f64 {
        self.best / self.units
    }
}

/// A job whose unit is one cycle of the core, which `Instant` and the time-stamp counter
/// cannot give: a chain of rotations and additions, each waiting a cycle for the last.
pub fn cycle() -> Job {
    const STEPS: usize = 1024;
    Job::new(|| {
        let (start, addend) = black_box((1u64, 3));
        black_box((0..STEPS).fold(start, |x, _| x.rotate_left(7).wrapping_add(addend)));
    })
    .per(2 * STEPS)
}
