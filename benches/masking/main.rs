//! What protection costs: every cipher in every form, over the same cipher's `Table`.
//!
//! Criterion times one case after another, which suits comparing a case with its saved baseline.
//! It does not suit a ratio of two cases, because a machine's speed changes from second to second.
//! So after each of Criterion's cases, all the selected cases take turns for as long again, and the
//! tables come from those turns.

mod case;
mod csv;
mod generators;
mod randomness;
mod report;
mod selection;
mod turns;

use case::{Case, Task};
use criterion::{Criterion, SamplingMode, Throughput};
use std::time::{Duration, Instant};
use turns::Turns;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(650))
        .sample_size(20)
        .nresamples(4000)
        .configure_from_args();
    let selected = selection::cases();
    let mut turns = None;
    for case in Case::all() {
        let start = Instant::now();
        if run_criterion(&mut criterion, case) && !selection::is_profiling() {
            let length = start.elapsed();
            turns.get_or_insert_with(|| Turns::new(&selected)).take_for(length);
        }
    }
    criterion.final_summary();
    if let Some(turns) = turns {
        report::print(&turns.rows());
    }
}

/// Says whether Criterion timed the case. Under a filter or `--list` it may not run it at all, and
/// under `--test` it runs it once.
fn run_criterion(criterion: &mut Criterion, case: Case) -> bool {
    let [cipher, variant, task] = case.names();
    let mut group = criterion.benchmark_group(cipher);
    group.sampling_mode(SamplingMode::Flat);
    if case.task == Task::Batch {
        group.throughput(Throughput::Bytes(16 * case.pieces() as u64));
    }
    let (mut job, mut runs) = (None, 0);
    group.bench_function(format!("{variant}/{task}"), |bencher| {
        let job = job.get_or_insert_with(|| case.job());
        bencher.iter_custom(|repeats| job.run(repeats));
        runs += 1;
    });
    runs > 1
}
