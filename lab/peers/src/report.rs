//! Races this crate against its rivals, and prints the outcome of each floor.

use crate::floors::{Floor, Group};
use crate::harness::race::{Race, Times};
use crate::harness::subject::{self, Work};
use crate::harness::{axis::Axis, chart::Chart, finalist::Finalist, host};
use crate::harness::{options::Options, table::Table, units};
use crate::{native::Features, rivals};

/// A floor and a rival's name, or `None` for this crate.
type Label = (Floor, Option<String>);

struct Outcome<'a> {
    floor: Floor,
    ours: f64,
    rival: &'a str,
    theirs: f64,
}

/// Measures the floors whose peers are limited to `features`.
pub fn run(options: &Options, features: Features, all_routes: bool) {
    let groups = || Group::ALL.into_iter().filter(|group| group.features() == features);
    let mut race = Race::new("Peers");
    for floor in groups().flat_map(Group::floors).filter(|floor| options.selects(&floor.name())) {
        race.add((floor, None), floor.our_job());
        let key = subject::key(floor.key_bits);
        for (name, job) in rivals::all(floor.cipher, &key, floor.work, features) {
            race.add((floor, Some(name)), job);
        }
    }
    let times = race.run(options);

    if all_routes {
        print_routes(&times);
    }
    let floors = groups().flat_map(Group::floors);
    let outcomes: Vec<_> = floors.filter_map(|floor| Outcome::of(floor, &times)).collect();
    groups().for_each(|group| print_group(group, &outcomes));
    draw(&outcomes);
}

impl<'a> Outcome<'a> {
    fn of(floor: Floor, times: &'a Times<Label>) -> Option<Self> {
        let rivals = times.0.iter().filter(|((other, _), _)| *other == floor);
        let rivals = rivals.filter_map(|((_, name), nanos)| Some((name.as_deref()?, *nanos)));
        let (rival, theirs) = rivals.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self { floor, ours: times.get((floor, None))?, rival, theirs })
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
    let header = ["Cipher", "Key", "Work", "Ours", "Peer", "Fastest peer", "Speed", "Floor", ""];
    let mut table = Table::new(title, header);
    for outcome in outcomes.iter().filter(|outcome| outcome.floor.group == group) {
        let Outcome { floor, ours, rival, theirs } = *outcome;
        table.row([
            floor.cipher.to_string(),
            floor.key_bits.to_string(),
            floor.work.to_string(),
            cycles(floor.work, ours),
            cycles(floor.work, theirs),
            rival.to_owned(),
            format!("{:.2}x", outcome.ratio()),
            format!("{:.2}x", floor.ratio),
            units::verdict(outcome.ratio() >= floor.ratio),
        ]);
    }
    table.print(&format!("{note} Speed is ours over the peer's."));
}

fn print_routes(times: &Times<Label>) {
    let mut table = Table::new("Every route", ["Case", "Route", "Cycles"]);
    for ((floor, rival), nanos) in &times.0 {
        let route = rival.as_deref().unwrap_or("this crate");
        table.row([&floor.name(), route, &cycles(floor.work, *nanos)]);
    }
    table.print("Cycles per byte for 16 KiB, else per block or key.");
}

fn cycles(work: Work, nanos: f64) -> String {
    let bytes = if let Work::Batch(_, bytes) = work { bytes } else { 1 };
    units::number(host::cycles(nanos) / bytes as f64)
}

fn draw(outcomes: &[Outcome]) {
    let title = "The constant-time default types beside the fastest peer, leaky or not";
    let mut chart = Chart::ratios(title, Axis::names(Finalist::ALL), "our speed over the peer's");
    for outcome @ Outcome { floor, .. } in outcomes {
        let default = matches!(floor.group, Group::Bulk | Group::OneBlock | Group::KeySetup);
        if default && floor.key_bits == 128 {
            chart.point("128-bit keys", floor.work, floor.cipher as usize, Some(outcome.ratio()));
        }
    }
    chart.save("peers");
}
