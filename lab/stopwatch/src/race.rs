//! Times jobs against each other. They take turns for many rounds, so that a slow spell of the
//! machine hits all of them alike.
//!
//! Whatever else the machine does only ever adds time, and it slows some code more than other code.
//! So a time is read from a job's fastest sample, which the whole run has had the chance to supply.

use crate::job::{Job, TURN};
use crate::{host, options::Options};
use indicatif::{ProgressBar, ProgressStyle};
use std::hint::black_box;
use std::time::Duration;

/// A job whose one run takes several times this sits out rounds, and leaves the others their samples.
const LONGEST_MEAN_TURN: Duration = Duration::from_millis(10);

/// Each half of the run needs a turn of every job.
const FEWEST_TURNS: usize = 2;

/// Jobs, each with a label of type `L` by which a report asks for its time.
pub struct Race<L> {
    title: String,
    turn: Duration,
    runners: Vec<Runner<L>>,
    rounds: usize,
}

struct Runner<L> {
    label: L,
    job: Job,
    /// The runner that takes a turn after each of this one's.
    pacer: Option<usize>,
    /// The nanoseconds for one unit in each turn.
    turns: Vec<f64>,
    next_round: usize,
}

impl<L> Race<L> {
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), turn: TURN, runners: Vec::new(), rounds: 0 }
    }

    pub fn in_turns_of(self, turn: Duration) -> Self {
        Self { turn, ..self }
    }

    pub fn add(&mut self, label: L, mut job: Job) {
        job.run(1);
        self.runners.push(Runner { label, job, pacer: None, turns: Vec::new(), next_round: 0 });
    }

    /// Takes the rounds that `options` asks for. Under `--test` there are none, and no times.
    pub fn run(mut self, options: &Options) -> Times<L> {
        if !options.measures() || self.runners.is_empty() {
            return Times(Vec::new());
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {eta}").expect("valid template");
        let progress = ProgressBar::new(options.rounds.into()).with_style(style);
        progress
            .with_message(self.title.clone())
            .wrap_iter(0..options.rounds)
            .for_each(|_| self.round());
        Times(self.runners.into_iter().map(|it| (it.label, fastest(&it.turns))).collect())
    }

    pub fn round(&mut self) {
        for index in 0..self.runners.len() {
            if self.runners[index].next_round <= self.rounds {
                for runner in [index].into_iter().chain(self.runners[index].pacer) {
                    self.runners[runner].take_turn(self.turn, self.rounds);
                }
            }
        }
        host::sample_clock();
        self.rounds += 1;
    }

    /// The times of the first half of the rounds so far, and of the second.
    pub fn halves(&mut self) -> [Times<L>; 2]
    where
        L: Clone,
    {
        while self.runners.iter().any(|runner| runner.turns.len() < FEWEST_TURNS) {
            self.round();
        }
        [0, 1].map(|half| {
            let time = |runner: &Runner<L>| {
                let halves: [_; 2] = runner.turns.split_at(runner.turns.len() / 2).into();
                (runner.label.clone(), fastest(halves[half]))
            };
            Times(self.runners.iter().map(time).collect())
        })
    }
}

impl<L: PartialEq> Race<L> {
    /// Adds a job whose samples alternate with those of `base`, which is in the race already.
    pub fn add_against(&mut self, label: L, job: Job, base: &L) {
        let pacer = self.runners.iter().position(|runner| runner.label == *base);
        self.add(label, job);
        self.runners.last_mut().expect("it was just added").pacer = pacer;
    }
}

impl<L> Runner<L> {
    fn take_turn(&mut self, length: Duration, round: usize) {
        let turn = &mut || self.job.take_turn(length);
        let (nanos, share) = with_share_of_processor(|| deeper_in_the_stack(round % 61, turn));
        let run = Duration::from_secs_f64(nanos * self.job.units() / 1e9);
        // Some short samples fall between the turns of other programs. One that fills its turn
        // cannot, so the time that they took is left out.
        self.turns.push(if run > length { nanos * share } else { nanos });
        self.next_round = round + 1 + run.div_duration_f64(LONGEST_MEAN_TURN.max(length)) as usize;
    }
}

fn fastest(turns: &[f64]) -> f64 {
    turns.iter().copied().fold(f64::INFINITY, f64::min)
}

/// The result of `work`, and the fraction of its time for which this program had a processor. The
/// thread's own time would not do, since a job may only wait for other threads.
#[cfg(unix)]
fn with_share_of_processor(work: impl FnOnce() -> f64) -> (f64, f64) {
    use rustix::time::{ClockId, clock_gettime};
    use std::time::Instant;

    let (before, start) = (clock_gettime(ClockId::ProcessCPUTime), Instant::now());
    let result = work();
    let (elapsed, after) = (start.elapsed(), clock_gettime(ClockId::ProcessCPUTime));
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

/// The nanoseconds that each job took for one unit of its work.
pub struct Times<L>(pub Vec<(L, f64)>);

impl<L: PartialEq> Times<L> {
    /// `None` if no such job was timed.
    pub fn get(&self, label: L) -> Option<f64> {
        self.0.iter().find(|(other, _)| *other == label).map(|&(_, nanos)| nanos)
    }

    /// How many times as long as `base` the job `label` took.
    pub fn ratio(&self, label: L, base: L) -> Option<f64> {
        Some(self.get(label)? / self.get(base)?)
    }
}
