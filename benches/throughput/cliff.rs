//! Looks for cliffs: batches that take longer than a larger batch does.

use crate::harness::finalist::{Finalist, Form};
use crate::harness::subject::{self, Direction, Work};
use crate::harness::{axis::Axis, chart::Chart, options::Options, race::Race, table::Table, units};
use std::time::Duration;

const MOST_BLOCKS: usize = 64;
const LIMIT: f64 = 1.2;

/// Short, as there are over a thousand jobs, and neighbours run the same kind of code.
const TURN: Duration = Duration::from_micros(400);

pub fn run(options: &Options) {
    let mut curves = Vec::new();
    for cipher in Finalist::ALL {
        for (form, subject) in
            [(Form::Default, cipher.default()), (Form::Bitsliced, cipher.bitsliced())]
        {
            curves.extend(
                Direction::BOTH.map(|direction| ((cipher, form, direction), subject.clone())),
            );
        }
    }

    let mut race = Race::new("Cliffs").in_turns_of(TURN);
    for &(curve @ (cipher, form, direction), ref subject) in &curves {
        if options.selects(&format!("cliff {cipher} {form} {direction}")) {
            for blocks in 1..=MOST_BLOCKS {
                let work = Work::Batch(direction, 16 * blocks);
                race.add((curve, blocks), subject.job(&subject::key(128), work));
            }
        }
    }
    let times = race.run(options);

    let header =
        ["Cipher", "Type", "Work", "1 block", "64 blocks", "Worst", "Blocks", "Limit 1.20x"];
    let mut table = Table::new("Cliffs from 1 to 64 blocks", header);
    let mut chart = Chart::lines(
        "Time to encrypt one batch",
        Axis::linear("blocks", 8.0),
        Axis::log("", 10.0, units::time),
    );
    for &(curve @ (cipher, form, direction), _) in &curves {
        let nanos = (1..=MOST_BLOCKS).map(|blocks| times.get((curve, blocks)));
        if direction == Direction::Encrypt {
            (1..).zip(nanos.clone()).for_each(|(blocks, y)| chart.point(form, cipher, blocks, y));
        }
        let Some(nanos) = nanos.collect::<Option<Vec<_>>>() else { continue };
        let (excess, fewer, more) = steepest(&nanos);
        table.row([
            cipher.to_string(),
            form.to_string(),
            direction.to_string(),
            units::time(nanos[0]),
            units::time(nanos[MOST_BLOCKS - 1]),
            format!("{excess:.2}x"),
            format!("{fewer} vs {more}"),
            units::verdict(excess <= LIMIT),
        ]);
    }
    table.print("Worst is the highest ratio of a batch's time to that of any larger batch.");
    chart.save("cliff");
}

/// The highest ratio of an earlier time to a later one, and the two block counts.
fn steepest(nanos: &[f64]) -> (f64, usize, usize) {
    let pairs = (0..nanos.len()).flat_map(|more| (0..more).map(move |fewer| (fewer, more)));
    let ratios = pairs.map(|(fewer, more)| (nanos[fewer] / nanos[more], fewer + 1, more + 1));
    ratios.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are several batch lengths")
}
