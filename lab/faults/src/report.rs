//! The table of outcomes, and the source lines of the faults that matter.

use emulator::firmware::Image;
use results::Table;
use results::units::grouped;

use super::campaign::{Kind, Site, Tally};
use super::claims::Claim;
use super::stage::Outcome;

const OUTCOMES: [(Outcome, &str); 6] = [
    (Outcome::Right, "Right"),
    (Outcome::Refused, "Refused"),
    (Outcome::Stopped, "Stopped"),
    (Outcome::Wrong, "Wrong output"),
    (Outcome::Accepted, "Accepted"),
    (Outcome::Prepared, "Prepared"),
];

pub fn table() -> Table {
    let outcomes = OUTCOMES.map(|(_, name)| name);
    Table::new(["Job", "Instructions", "Fault", "Trials"].iter().chain(&outcomes))
}

pub fn add_rows(table: &mut Table, name: &str, tally: &Tally) {
    let labels = [[name.to_owned(), grouped(tally.instructions as u64)], Default::default()];
    for (labels, kind) in labels.into_iter().zip([Kind::Skip, Kind::Flip]) {
        let trials = [word(kind).into(), grouped(tally.count(|site| site.kind == kind))];
        let counts = OUTCOMES.map(|(outcome, _)| grouped(tally.of(kind, outcome)));
        table.row(labels.into_iter().chain(trials).chain(counts));
    }
}

/// An entry for each instruction at which a wanted trial had its fault.
pub fn sites(image: &Image, tally: &Tally, is_wanted: impl Fn(&Site) -> bool) -> Vec<String> {
    let sites: Vec<_> = tally.sites.iter().filter(|(site, _)| is_wanted(site)).collect();
    let addresses: Vec<_> = sites.iter().map(|(site, _)| site.address).collect();
    let entry = |((site, &count), lines): ((&Site, &u64), String)| {
        let (outcome, kind) = (OUTCOMES[site.outcome as usize].1, word(site.kind));
        let plural = if count == 1 { "" } else { "s" };
        format!(
            "{outcome} after {count} {kind}{plural} at {}{lines}\n",
            image.disassemble(site.address)
        )
    };
    sites.into_iter().zip(image.source_lines(&addresses)).map(entry).collect()
}

/// The first few entries of the trials that count against `claim`.
pub fn evidence(image: &Image, tally: &Tally, claim: Claim) -> String {
    const MOST_SHOWN: usize = 8;
    let sites = sites(image, tally, |site| claim.concerns(site));
    sites.iter().take(MOST_SHOWN).map(|entry| format!("    {entry}")).collect()
}

fn word(kind: Kind) -> &'static str {
    match kind {
        Kind::Skip => "skip",
        Kind::Flip => "flip",
    }
}
