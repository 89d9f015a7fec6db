//! The tables of results, and the places where a claim is broken.

pub mod outcome;
pub mod plots;

use std::fs;
use std::path::Path;

use anyhow::Result;
use results::units::grouped;
use results::{Table, paths};

use super::claims::{
    ANY_PAIR, CLAIMED_EXCEPTIONS, Claim, EXCEPTIONS, FIRST_ORDER, HOLD_OFF, INTERRUPTS,
    SECOND_ORDER, TRANSITIONS, Tests, VALUES,
};
use super::setting::Setting;
use crate::replay::Channel;
use outcome::{Finding, INFINITE, Outcome};

/// The terminal gets this many sites of each test, and a file gets them all.
const SHOWN_SITES: usize = 2;

const LEGEND: &str = "Each figure is the largest |t|. A bold one is a leak, which repeated under a \
                      second seed.\nIn brackets, nothing is claimed.";

pub fn verdict<'a>(findings: impl IntoIterator<Item = &'a Finding> + Copy) -> String {
    let tests = |claim, leaks| {
        let found = findings.into_iter().filter(|it| it.claim == claim && it.leaks() == leaks);
        found.map(|finding| finding.test.to_string()).collect::<Vec<_>>().join(", ")
    };
    match [tests(Claim::NoLeak, true), tests(Claim::MustLeak, false), tests(Claim::MustLeak, true)]
    {
        [broken, ..] if !broken.is_empty() => format!("LEAKS: {broken}"),
        [_, missed, _] if !missed.is_empty() => format!("CONTROL NOT CAUGHT: {missed}"),
        [.., caught] if !caught.is_empty() => "control, caught".into(),
        _ => "passes".into(),
    }
}

/// For whoever must fix the code.
pub fn print_leaks(outcome: &Outcome, folder: &Path) -> Result<()> {
    let (name, mut all) = (&outcome.name, String::new());
    for Finding { test, repeats, sites, .. } in
        outcome.findings.iter().filter(|it| !it.sites.is_empty())
    {
        let text = |sites: &[String]| {
            sites.iter().map(|it| format!("  [{test}] {it}\n")).collect::<String>()
        };
        let heading =
            format!("{name}, {test}. Leaks: {repeats}. Places in the source: {}.\n", sites.len());
        eprint!("{heading}{}", text(&sites[..SHOWN_SITES.min(sites.len())]));
        all += &format!("{heading}{}\n", text(sites));
    }
    let path = paths::result(folder, name, "-leaks.txt");
    if all.is_empty() {
        fs::remove_file(path).ok();
        return Ok(());
    }
    eprintln!("Every place is listed in {}\n", path.display());
    paths::write(&path, all)
}

/// A row for each target, and a column for each channel.
pub fn print_channels(outcomes: &[Outcome]) {
    let channels = |tests: Tests| {
        let header = ["Target"].into_iter().chain(Channel::ALL.map(Channel::name));
        let mut table = Table::new(header.chain(["Limit"]));
        for outcome in outcomes {
            let findings = outcome.select(tests);
            let peaks = findings.iter().map(|&finding| peak(&[finding]));
            table.row([outcome.name.clone()].into_iter().chain(peaks).chain([limit(&findings)]));
        }
        table
    };
    channels(SECOND_ORDER).print("Second-order t-tests on simulated traces");
    channels(FIRST_ORDER).print_with_note("First-order t-tests on simulated traces", LEGEND);

    let header = "Target,Traces per class,Instructions,Pairs,Equal masks,Interrupt,Unprivileged,\
                  Its stack,Cycles held off,Verdict";
    let mut table = Table::new(header.split(','));
    for outcome in outcomes {
        let counts = [outcome.traces.into(), outcome.instructions].map(grouped);
        let mut pairs: Vec<_> = outcome.select(ANY_PAIR).into_iter().map(collisions).collect();
        pairs.resize(2, "-".into());
        let cells = [outcome.name.clone()].into_iter().chain(counts).chain(pairs);
        let exceptions = outcome.select(EXCEPTIONS).into_iter().map(|finding| peak(&[finding]));
        let cells = cells.chain(exceptions).chain([held_off(&outcome.select(HOLD_OFF))]);
        table.row(cells.chain([verdict(&outcome.findings)]));
    }
    table.print("Verdicts");
}

/// The builds, and a row for each type over all of them.
pub fn print_summary(stages: &[(Setting, Vec<Outcome>)]) {
    let mut builds = Table::new(["Build", "Choices", "Controls caught"]);
    let mut rows = Vec::<(&str, Vec<(usize, &Outcome)>)>::new();
    for (build, (setting, outcomes)) in (1..).zip(stages) {
        let (controls, others): (Vec<_>, Vec<_>) = outcomes.iter().partition(|it| it.is_control());
        let caught = controls.iter().filter(|control| control.passes()).count();
        builds.row([
            build.to_string(),
            setting.to_string(),
            format!("{caught} of {}", controls.len()),
        ]);
        for outcome in others {
            match rows.iter_mut().find(|(title, _)| *title == outcome.title) {
                Some((_, row)) => row.push((build, outcome)),
                None => rows.push((&outcome.title, vec![(build, outcome)])),
            }
        }
    }
    builds.print("Builds");

    let header = "Type,Builds,Traces per class,Values,Transitions,Second order,Exceptions,Limit,\
                  Pairs,Cycles held off,Verdict";
    let mut table = Table::new(header.split(','));
    for (title, row) in rows {
        let select = |tests| row.iter().flat_map(|(_, it)| it.select(tests)).collect::<Vec<_>>();
        let mut builds: Vec<_> = row.iter().map(|(build, _)| build.to_string()).collect();
        builds.dedup();
        let mut traces: Vec<_> = row.iter().map(|(_, it)| grouped(it.traces.into())).collect();
        traces.dedup();
        let peaks = [VALUES, TRANSITIONS, SECOND_ORDER, CLAIMED_EXCEPTIONS]
            .map(|tests| peak(&select(tests)));
        let pairs = match &select(ANY_PAIR)[..] {
            [] => "-".into(),
            all if all.iter().any(|finding| finding.leaks()) => "**collide**".into(),
            _ => "none collides".into(),
        };
        let all = select(FIRST_ORDER.and(SECOND_ORDER).and(ANY_PAIR).and(INTERRUPTS));
        let verdict = if all.iter().all(|finding| finding.passes()) { "passes" } else { "LEAKS" };
        let cells =
            [title.into(), builds.join(" "), traces.join(", then ")].into_iter().chain(peaks);
        table.row(cells.chain([limit(&all), pairs, held_off(&select(HOLD_OFF)), verdict.into()]));
    }
    table.print_with_note("Leakage tests on simulated traces", LEGEND);
}

fn peak(findings: &[&Finding]) -> String {
    let peak = findings.iter().map(|finding| finding.peak).fold(0.0, f32::max);
    let text = match peak {
        _ if findings.iter().all(|finding| finding.tested == 0) => return "-".into(),
        INFINITE.. => "∞".into(),
        100.0.. => format!("{peak:.0}"),
        _ => format!("{peak:.1}"),
    };
    marked(text, findings)
}

fn held_off(findings: &[&Finding]) -> String {
    let longest = findings.iter().map(|finding| finding.peak as u64).max();
    longest.map_or("-".into(), |cycles| marked(grouped(cycles), findings))
}

fn collisions(finding: &Finding) -> String {
    let [repeats, tested] = [finding.repeats as u64, finding.tested].map(grouped);
    marked(format!("{repeats} in {tested}"), &[finding])
}

fn marked(text: String, findings: &[&Finding]) -> String {
    let text = if findings.iter().any(|it| it.leaks()) { format!("**{text}**") } else { text };
    if findings.iter().all(|it| it.claim == Claim::Nothing) { format!("({text})") } else { text }
}

fn limit(findings: &[&Finding]) -> String {
    format!("{:.1}", findings.iter().map(|finding| finding.threshold).fold(0.0, f32::max))
}
