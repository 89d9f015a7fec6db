//! Overheads from samples that alternate: `Table`, a variant, `Table`, the next variant, and so
//! on through every selected case, round after round.
//!
//! Whatever else the machine does only ever adds time, and it slows some code more than other code.
//! So a time is read from a case's fastest sample, which the whole run has had the chance to supply.

use crate::case::Case;
use common::{host, stopwatch::Job};
use std::hint::black_box;
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_micros(1500);

/// A case whose turn takes longer than this sits out rounds, and leaves the others their samples.
const LONGEST_MEAN_TURN: Duration = Duration::from_millis(10);

/// Each half of the run needs a turn of every case.
const FEWEST_TURNS: usize = 2;

/// What the turns say of one case.
pub struct Row {
    pub case: Case,
    /// For one block or key.
    pub nanos: f64,
    pub overhead: f64,
    /// How far apart the overheads of the run's halves lie, as a fraction of `overhead`. For
    /// `Table`, whose overhead is 1 by definition, the same of its time.
    pub spread: f64,
}

struct Runner {
    case: Case,
    job: Job,
    /// The nanoseconds of each turn's fastest sample.
    turns: Vec<f64>,
    next_round: usize,
}

impl Runner {
    fn new(case: Case) -> Self {
        let mut job = case.job();
        // The warm-up, which is not counted.
        job.take_turn(TURN);
        Self { case, job, turns: Vec::new(), next_round: 0 }
    }

    fn take_turn(&mut self, round: usize) {
        let turn = &mut || self.job.take_turn(TURN);
        let (nanos, share) = with_share_of_processor(|| deeper_in_the_stack(round % 61, turn));
        let run = Duration::from_secs_f64(nanos * self.case.pieces() as f64 / 1e9);
        // Some short samples fall between the turns of other programs. One that fills its turn
        // cannot, so the time that they took is left out.
        self.turns.push(if run > TURN { nanos * share } else { nanos });
        self.next_round = round + 1 + run.div_duration_f64(LONGEST_MEAN_TURN) as usize;
    }

    fn nanos(&self) -> f64 {
        fastest(&self.turns)
    }

    fn nanos_by_half(&self) -> [f64; 2] {
        let (first, second) = self.turns.split_at(self.turns.len() / 2);
        [first, second].map(fastest)
    }
}

fn fastest(turns: &[f64]) -> f64 {
    turns.iter().copied().fold(f64::INFINITY, f64::min)
}

/// The result of `work`, and the fraction of its time for which this thread had a processor.
#[cfg(unix)]
fn with_share_of_processor(work: impl FnOnce() -> f64) -> (f64, f64) {
    use rustix::time::{ClockId, clock_gettime};

    let (before, start) = (clock_gettime(ClockId::ThreadCPUTime), Instant::now());
    let result = work();
    let (elapsed, after) = (start.elapsed(), clock_gettime(ClockId::ThreadCPUTime));
    let used = Duration::try_from(after - before).expect("the clock does not run backwards");
    (result, used.div_duration_f64(elapsed).min(1.0))
}

/// Windows counts a thread's time in steps that are longer than a turn.
#[cfg(not(unix))]
fn with_share_of_processor(work: impl FnOnce() -> f64) -> (f64, f64) {
    (work(), 1.0)
}

/// Code can be slower for the whole life of a process, because of where its stack happens to lie
/// relative to its data. Moving the stack from round to round takes that luck away.
#[inline(never)]
fn deeper_in_the_stack(frames: usize, work: &mut dyn FnMut() -> f64) -> f64 {
    let padding = black_box([0u8; 48]);
    let result = if frames == 0 { work() } else { deeper_in_the_stack(frames - 1, work) };
    black_box(&padding);
    result
}

/// One cipher on one task.
struct Heat {
    table: Runner,
    /// A filter may leave `Table` out of the rows, but never out of the turns.
    table_is_selected: bool,
    variants: Vec<Runner>,
}

impl Heat {
    fn new(cases: &[Case]) -> Self {
        let variants = cases.iter().copied().filter(|case| !case.is_baseline());
        Self {
            table: Runner::new(cases[0].baseline()),
            table_is_selected: cases.iter().any(|case| case.is_baseline()),
            variants: variants.map(Runner::new).collect(),
        }
    }

    fn run(&mut self, round: usize) {
        self.table.take_turn(round);
        for variant in self.variants.iter_mut().filter(|variant| variant.next_round <= round) {
            variant.take_turn(round);
            self.table.take_turn(round);
        }
    }

    fn row(&self, runner: &Runner) -> Row {
        let (case, nanos) = (runner.case, runner.nanos());
        let overhead = nanos / self.table.nanos();
        let own = runner.nanos_by_half();
        let table = if case.is_baseline() { [nanos; 2] } else { self.table.nanos_by_half() };
        let spread = (own[0] / table[0] - own[1] / table[1]).abs() / overhead;
        Row { case, nanos, overhead, spread }
    }

    fn has_enough_turns(&self) -> bool {
        self.variants.iter().chain([&self.table]).all(|runner| runner.turns.len() >= FEWEST_TURNS)
    }
}

pub struct Turns {
    heats: Vec<Heat>,
    rounds: usize,
    /// What `take_for` has been given and has not used, in seconds. A round can overdraw it.
    credit: f64,
}

impl Turns {
    pub fn new(cases: &[Case]) -> Self {
        let heats = cases.chunk_by(|a, b| a.baseline() == b.baseline()).map(Heat::new).collect();
        Self { heats, rounds: 0, credit: 0.0 }
    }

    /// Runs whole rounds for about `length`.
    pub fn take_for(&mut self, length: Duration) {
        self.credit += length.as_secs_f64();
        while self.credit > 0.0 {
            let start = Instant::now();
            self.round();
            self.credit -= start.elapsed().as_secs_f64();
        }
    }

    fn round(&mut self) {
        self.heats.iter_mut().for_each(|heat| heat.run(self.rounds));
        host::sample_clock();
        self.rounds += 1;
    }

    pub fn rows(mut self) -> Vec<Row> {
        while !self.heats.iter().all(Heat::has_enough_turns) {
            self.round();
        }
        let mut rows = Vec::new();
        for heat in &self.heats {
            let table = heat.table_is_selected.then_some(&heat.table);
            rows.extend(table.into_iter().chain(&heat.variants).map(|runner| heat.row(runner)));
        }
        rows
    }
}
