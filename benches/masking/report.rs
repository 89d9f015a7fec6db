//! The tables, the chart and the closing summary.

use crate::case::{self, BATCH, Case, KEY_BITS, SCALAR_BATCH, Task};
use crate::{csv, randomness, turns::Row};
use catalogue::{Cipher, Variant, messerges};
use contenders::ours;
use results::{Axis, Chart, Table, units};

/// A figure with a wider spread is marked, and should not be quoted.
const NOISY: f64 = 0.1;

pub fn print(rows: &[Row]) {
    draw(rows);
    let agreement = csv::replace(rows);
    println!();
    Task::ALL.into_iter().for_each(|task| print_task(rows, task));
    print_summary(rows);
    let noisy = rows.iter().filter(|row| row.spread > NOISY).count();
    if noisy > 0 {
        println!(
            "The machine was too noisy: {noisy} of {} figures, marked `?`, have a spread over {:.0}%. \
             Run again when it is quiet.",
            rows.len(),
            100.0 * NOISY
        );
    }
    if let Some(agreement) = agreement {
        println!("{agreement}");
    }
    ours::print_hardware();
}

fn find(rows: &[Row], cipher: Cipher, variant: Variant, task: Task) -> Option<&Row> {
    rows.iter().find(|row| row.case == Case { cipher, variant, task })
}

fn title(task: Task) -> &'static str {
    match task {
        Task::Alone => "One block",
        Task::Batch => "In a batch",
        Task::KeySetup => "Key setup",
    }
}

fn spread(row: &Row) -> String {
    format!("{:.0}%{}", 100.0 * row.spread, if row.spread > NOISY { "?" } else { "" })
}

fn print_task(rows: &[Row], task: Task) {
    let mut table = Table::new(["Cipher", "Variant", "Time", "Overhead", "Spread", "Random bytes"]);
    for row in rows.iter().filter(|row| row.case.task == task) {
        table.row([
            row.case.cipher.to_string(),
            row.case.variant.title(),
            units::time(row.nanos),
            units::ratio(row.overhead),
            spread(row),
            units::count(randomness::bytes_drawn(row.case)),
        ]);
    }
    let note = match task {
        Task::Alone => "For each block encrypted. Each call waits for the one before.".into(),
        Task::Batch => {
            format!(
                "For each block. A batch has {BATCH} blocks, or {SCALAR_BATCH} for masked types that use no vectors."
            )
        }
        Task::KeySetup => {
            format!("For each {KEY_BITS}-bit key, with a generator that is already seeded.")
        }
    };
    table.print_with_note(title(task), &note);
}

/// Encryption comes last, and fits one screen with all that follows it.
fn print_summary(rows: &[Row]) {
    for (heading, tasks) in [
        ("What protection costs in key setup", &[Task::KeySetup][..]),
        ("What protection costs", &[Task::Alone, Task::Batch]),
    ] {
        let mut tables: Vec<_> = tasks.iter().map(|&task| summary(rows, task)).collect();
        tables.retain(|table| !table.is_empty());
        if !tables.is_empty() {
            println!("## {heading}\n");
            tables.iter().for_each(|table| println!("{table}"));
        }
    }
    println!(
        "`Table`'s time for a block or a key, and each defence's time over it, `MaskRng` included, from\n\
         samples that alternate through the whole run. Spread is the most by which the run's two halves\n\
         disagree in that row. Messerges' overhead is for two shares, on an ARM smart card in 2000.\n"
    );
}

/// A row for each cipher, and a column for each variant.
fn summary(rows: &[Row], task: Task) -> Table {
    let mut variants = case::variants();
    variants.retain(|&variant| rows.iter().any(|row| row.case.variant == variant));
    let mut header = vec![title(task).to_owned()];
    header.extend(variants.iter().map(|variant| variant.title()));
    header.push("Spread".into());
    header.extend((task == Task::Alone).then(|| "Messerges".into()));
    let mut table = Table::new(header);
    for cipher in Cipher::ALL {
        let cells = || variants.iter().map(|&variant| find(rows, cipher, variant, task));
        let widest = cells().flatten().max_by(|a, b| a.spread.total_cmp(&b.spread));
        let Some(widest) = widest else { continue };
        let mut row = vec![cipher.to_string()];
        row.extend(cells().map(|row| row.map(summary_figure).unwrap_or_default()));
        row.push(spread(widest));
        row.extend(
            (task == Task::Alone).then(|| units::ratio(messerges::figures(cipher).overhead())),
        );
        table.row(row);
    }
    table
}

fn summary_figure(row: &Row) -> String {
    let figure =
        if row.case.is_baseline() { units::time(row.nanos) } else { units::ratio(row.overhead) };
    figure + if row.spread > NOISY { "?" } else { "" }
}

fn draw(rows: &[Row]) {
    let heading = "What protection costs when encrypting";
    let mut chart =
        Chart::ratios(heading, Axis::names(Cipher::ALL), "time per block, over Table's");
    for task in [Task::Alone, Task::Batch] {
        for cipher in Cipher::ALL {
            for variant in case::variants().into_iter().filter(|&it| it != Variant::Table) {
                let overhead = find(rows, cipher, variant, task).map(|row| row.overhead);
                chart.point(title(task), variant.title(), cipher as usize, overhead);
            }
        }
    }
    chart.save("masking");
}
