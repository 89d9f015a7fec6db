//! Overheads from samples that alternate: `Table`, a variant, `Table`, the next variant, and so
//! on through every selected case, round after round.

use crate::case::Case;
use std::time::{Duration, Instant};
use stopwatch::Race;

const TURN: Duration = Duration::from_micros(1500);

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

pub struct Turns {
    cases: Vec<Case>,
    race: Race<Case>,
    /// What `take_for` has been given and has not used, in seconds. A round can overdraw it.
    credit: f64,
}

impl Turns {
    /// A filter may leave `Table` out of the rows, but never out of the turns.
    pub fn new(cases: &[Case]) -> Self {
        let mut race = Race::new("Overheads").in_turns_of(TURN);
        for heat in cases.chunk_by(|a, b| a.baseline() == b.baseline()) {
            let table = heat[0].baseline();
            race.add(table, table.job());
            for &case in heat.iter().filter(|case| !case.is_baseline()) {
                race.add_against(case, case.job(), &table);
            }
        }
        Self { cases: cases.to_vec(), race, credit: 0.0 }
    }

    /// Runs whole rounds for about `length`.
    pub fn take_for(&mut self, length: Duration) {
        self.credit += length.as_secs_f64();
        while self.credit > 0.0 {
            let start = Instant::now();
            self.race.round();
            self.credit -= start.elapsed().as_secs_f64();
        }
    }

    pub fn rows(mut self) -> Vec<Row> {
        let halves = self.race.halves();
        let by_half = |case| halves.each_ref().map(|times| times.get(case).expect("it took turns"));
        let fastest = |[first, second]: [f64; 2]| first.min(second);
        let row = |case: Case| {
            let (own, table) = (by_half(case), by_half(case.baseline()));
            let (nanos, overhead) = (fastest(own), fastest(own) / fastest(table));
            let table = if case.is_baseline() { [nanos; 2] } else { table };
            let spread = (own[0] / table[0] - own[1] / table[1]).abs() / overhead;
            Row { case, nanos, overhead, spread }
        };
        self.cases.into_iter().map(row).collect()
    }
}
