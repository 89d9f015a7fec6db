//! Races this crate against its rivals, and prints the outcome.

use crate::cases::{Case, Group};
use crate::{native::Features, rivals};
use catalogue::Cipher;
use contenders::Work;
use results::{Axis, Chart, Table, units};
use stopwatch::{Options, Race, Times, host};

/// A case and a rival's name, or `None` for this crate.
type Label = (Case, Option<String>);

struct Outcome<'a> {
    case: Case,
    ours: f64,
    rival: &'a str,
    theirs: f64,
}

/// Measures the cases whose peers are limited to `features`.
pub fn run(options: &Options, features: Features, all_routes: bool) {
    let groups = || Group::ALL.into_iter().filter(|group| group.features() == features);
    let mut race = Race::new("Peers");
    for case in groups().flat_map(Group::cases).filter(|case| options.selects(&case.name())) {
        race.add((case, None), case.our_job());
        let key = contenders::key(case.key_bits);
        for (name, job) in rivals::all(case.cipher, &key, case.work, features) {
            race.add((case, Some(name)), job);
        }
    }
    let times = race.run(options);

    if all_routes {
        print_routes(&times);
    }
    let cases = groups().flat_map(Group::cases);
    let outcomes: Vec<_> = cases.filter_map(|case| Outcome::of(case, &times)).collect();
    groups().for_each(|group| print_group(group, &outcomes));
    draw(&outcomes);
}

impl<'a> Outcome<'a> {
    fn of(case: Case, times: &'a Times<Label>) -> Option<Self> {
        let rivals = times.0.iter().filter(|((other, _), _)| *other == case);
        let rivals = rivals.filter_map(|((_, name), nanos)| Some((name.as_deref()?, *nanos)));
        let (rival, theirs) = rivals.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { case, ours: times.get((case, None))?, rival, theirs })
    }

    fn ratio(&self) -> f64 {
        self.theirs / self.ours
    }
}

fn print_group(group: Group, outcomes: &[Outcome]) {
    let (title, note) = match group {
        Group::Bulk => ("Default types on 16 KiB", "Cycles per byte."),
        Group::OneBlock => ("Default types on one block", "Cycles per block, chained."),
        Group::KeySetup => ("Default types in key setup", "Cycles per key."),
        Group::WideBlocks => {
            ("Rijndael with 256-bit blocks", "Cycles per byte; the peer runs AES.")
        }
        Group::Bitsliced => ("Bitsliced AES", "Cycles per byte; no side uses AES instructions."),
        Group::Table => ("Table types on one block", "Cycles per block, chained; AES on tables."),
    };
    let header = ["Cipher", "Key", "Work", "Ours", "Peer", "Fastest peer", "Speed"];
    let mut table = Table::new(header);
    for outcome in outcomes.iter().filter(|outcome| outcome.case.group == group) {
        let Outcome { case, ours, rival, theirs } = *outcome;
        table.row([
            case.cipher.to_string(),
            case.key_bits.to_string(),
            case.work.to_string(),
            cycles(case.work, ours),
            cycles(case.work, theirs),
            rival.to_owned(),
            format!("{:.2}x", outcome.ratio()),
        ]);
    }
    table.print_with_note(title, &format!("{note} Speed is ours over the peer's."));
}

fn print_routes(times: &Times<Label>) {
    let mut table = Table::new(["Case", "Route", "Cycles"]);
    for ((case, rival), nanos) in &times.0 {
        let route = rival.as_deref().unwrap_or("this crate");
        table.row([&case.name(), route, &cycles(case.work, *nanos)]);
    }
    table.print_with_note("Every route", "Cycles per byte for 16 KiB, else per block or key.");
}

fn cycles(work: Work, nanos: f64) -> String {
    let bytes = if let Work::Batch(_, bytes) = work { bytes } else { 1 };
    units::number(host::cycles(nanos) / bytes as f64)
}

fn draw(outcomes: &[Outcome]) {
    let title = "The constant-time default types beside the fastest peer, leaky or not";
    let mut chart = Chart::ratios(title, Axis::names(Cipher::ALL), "our speed over the peer's");
    for outcome @ Outcome { case, .. } in outcomes {
        let default = matches!(case.group, Group::Bulk | Group::OneBlock | Group::KeySetup);
        if default && case.key_bits == 128 {
            chart.point("128-bit keys", case.work, case.cipher as usize, Some(outcome.ratio()));
        }
    }
    chart.save("peers");
}
