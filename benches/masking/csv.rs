//! Every row in a file, and how the rows agree with those of the run before.

use crate::{randomness, turns::Row};
use results::{chart, plot};
use std::fs;

const HEADER: &str = "cipher,variant,task,nanoseconds,overhead,spread,random_bytes\n";

/// Replaces `masking.csv`. Returns a sentence on the agreement, if the old file had rows in common.
pub fn replace(rows: &[Row]) -> Option<String> {
    let path = chart::folder().join("masking.csv");
    let previous = fs::read_to_string(&path).unwrap_or_default();
    let lines = rows.iter().map(|&Row { case, nanos, overhead, spread }| {
        let (names, random) = (case.names().join(","), randomness::bytes_drawn(case));
        format!("{names},{nanos:.3},{overhead:.4},{spread:.4},{random}\n")
    });
    if let Err(error) = plot::save(&path, &(HEADER.to_owned() + &lines.collect::<String>())) {
        eprintln!("warning: {error:#}");
    }
    agreement(rows, &previous)
}

fn agreement(rows: &[Row], previous: &str) -> Option<String> {
    let difference = |row: &Row| {
        let start = row.case.names().join(",") + ",";
        let figures = previous.lines().find_map(|line| line.strip_prefix(&start))?;
        let before: f64 = figures.split(',').nth(1)?.parse().ok()?;
        Some((before.max(row.overhead) / before.min(row.overhead) - 1.0, row.case))
    };
    let defences = rows.iter().filter(|row| !row.case.is_baseline());
    let differences: Vec<_> = defences.filter_map(difference).collect();
    let (worst, case) = differences.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!(
        "Beside the previous run, {} of {} overheads agree within 10%. The furthest is {}, by {:.0}%.",
        differences.iter().filter(|(difference, _)| *difference <= 0.1).count(),
        differences.len(),
        case.names().join("/"),
        100.0 * worst
    ))
}
