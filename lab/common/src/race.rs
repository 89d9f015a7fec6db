//! Times jobs against each other. They take turns for many rounds, so that a slow spell of the
//! machine hits all of them alike.

use crate::stopwatch::{Job, TURN};
use crate::{host, options::Options};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::Duration;

/// Jobs, each with a label of type `L` by which a report asks for its time.
pub struct Race<L> {
    title: String,
    turn: Duration,
    jobs: Vec<(L, Job)>,
}

impl<L> Race<L> {
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), turn: TURN, jobs: Vec::new() }
    }

    pub fn in_turns_of(self, turn: Duration) -> Self {
        Self { turn, ..self }
    }

    pub fn add(&mut self, label: L, job: Job) {
        self.jobs.push((label, job));
    }

    /// Under `--test` this runs each job once, and gives no times.
    pub fn run(mut self, options: &Options) -> Times<L> {
        for (_, job) in &mut self.jobs {
            job.run(1);
        }
        if !options.measures() || self.jobs.is_empty() {
            return Times(Vec::new());
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {eta}").expect("valid template");
        let progress = ProgressBar::new(options.rounds.into()).with_style(style);
        for _ in progress.with_message(self.title).wrap_iter(0..options.rounds) {
            self.jobs.iter_mut().for_each(|(_, job)| _ = job.take_turn(self.turn));
            host::sample_clock();
        }
        Times(self.jobs.into_iter().map(|(label, job)| (label, job.nanos())).collect())
    }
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
