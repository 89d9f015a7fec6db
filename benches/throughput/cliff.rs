//! Looks for cliffs: batches that take longer than a larger batch does.

use aes_finalists::masking::MaskRng;
use catalogue::{Cipher, Variant};
use contenders::{Contender, Direction, Work, ours};
use results::{Axis, Chart, Table, units};
use std::time::Duration;
use stopwatch::{Options, Race};

const MOST_BLOCKS: usize = 64;

/// Short, as there are over a thousand jobs, and neighbours run the same kind of code.
const TURN: Duration = Duration::from_micros(400);

pub fn run(options: &Options) {
    let mut curves = Vec::new();
    for cipher in Cipher::ALL {
        for (variant, contender) in [
            (Variant::Default, ours::default(cipher)),
            (Variant::Bitsliced, ours::bitsliced(cipher)),
            (Variant::Masked(2), masked(cipher, 2)),
            (Variant::Masked(3), masked(cipher, 3)),
        ] {
            curves.extend(
                Direction::BOTH.map(|direction| ((cipher, variant, direction), contender.clone())),
            );
        }
    }

    let mut race = Race::new("Cliffs").in_turns_of(TURN);
    for &(curve @ (cipher, variant, direction), ref contender) in &curves {
        if options.selects(&format!("cliff {cipher} {variant} {direction}")) {
            for blocks in 1..=MOST_BLOCKS {
                let work = Work::Batch(direction, 16 * blocks);
                race.add((curve, blocks), contender.job(&contenders::key(128), work));
            }
        }
    }
    let times = race.run(options);

    let header = ["Cipher", "Type", "Work", "1 block", "64 blocks", "Worst", "Blocks"];
    let mut table = Table::new(header);
    let mut chart = Chart::lines(
        "Time to encrypt one batch",
        Axis::linear("blocks", 8.0),
        Axis::log("", 10.0, units::time),
    );
    for &(curve @ (cipher, variant, direction), _) in &curves {
        let nanos = (1..=MOST_BLOCKS).map(|blocks| times.get((curve, blocks)));
        if direction == Direction::Encrypt {
            (1..)
                .zip(nanos.clone())
                .for_each(|(blocks, y)| chart.point(variant.title(), cipher, blocks, y));
        }
        let Some(nanos) = nanos.collect::<Option<Vec<_>>>() else { continue };
        let (excess, fewer, more) = steepest(&nanos);
        table.row([
            cipher.to_string(),
            variant.title(),
            direction.to_string(),
            units::time(nanos[0]),
            units::time(nanos[MOST_BLOCKS - 1]),
            format!("{excess:.2}x"),
            format!("{fewer} vs {more}"),
        ]);
    }
    table.print_with_note(
        "Cliffs from 1 to 64 blocks",
        "Worst is the highest ratio of a batch's time to that of any larger batch.",
    );
    chart.save("cliff");
}

fn masked(cipher: Cipher, shares: usize) -> Contender {
    let generator = || MaskRng::from_os().expect("the system supplies entropy");
    ours::masked(cipher, Variant::Masked(shares), generator).expect("every cipher is masked")
}

/// The highest ratio of an earlier time to a later one, and the two block counts.
fn steepest(nanos: &[f64]) -> (f64, usize, usize) {
    let pairs = (0..nanos.len()).flat_map(|more| (0..more).map(move |fewer| (fewer, more)));
    let ratios = pairs.map(|(fewer, more)| (nanos[fewer] / nanos[more], fewer + 1, more + 1));
    ratios.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are several batch lengths")
}
