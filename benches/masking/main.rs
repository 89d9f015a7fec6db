//! What protection costs: every cipher in every form, timed by Criterion, then one table.

#[path = "../harness/mod.rs"]
mod harness;

mod generators;
mod randomness;
mod report;
mod task;
mod variant;

use criterion::{Criterion, SamplingMode, Throughput};
use harness::{finalist::Finalist, race::Times, subject};
use std::time::Duration;
use task::{KEY_BITS, Task};
use variant::Variant;

type Label = (Finalist, Variant, Task);

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(150))
        .measurement_time(Duration::from_millis(1200))
        .sample_size(250)
        .nresamples(4000)
        .configure_from_args();
    let mut times = Times(Vec::new());
    for cipher in Finalist::ALL {
        for task in Task::ALL {
            for variant in Variant::ALL {
                let label = (cipher, variant, task);
                times.0.extend(measure(&mut criterion, label).map(|nanos| (label, nanos)));
            }
        }
    }
    criterion.final_summary();
    report::print(&times);
}

/// The nanoseconds per block or key in the fastest of Criterion's samples, if it took any.
fn measure(criterion: &mut Criterion, (cipher, variant, task): Label) -> Option<f64> {
    let subject = variant.subject(cipher, generators::take)?;
    let key = subject::key(KEY_BITS);
    let pieces = task.pieces(variant) as u64;
    let mut job = None;
    let mut samples = Vec::new();

    let mut group = criterion.benchmark_group(cipher.to_string().to_lowercase());
    group.sampling_mode(SamplingMode::Flat);
    if task == Task::Batch {
        group.throughput(Throughput::Bytes(16 * pieces));
    }
    group.bench_function(format!("{}/{}", variant.id(), task.id()), |bencher| {
        let job = job.get_or_insert_with(|| {
            subject.assert_agrees(&cipher.table(), &key);
            subject.job(&key, task.work(variant))
        });
        bencher.iter_custom(|repeats| {
            let elapsed = match task {
                Task::KeySetup if variant.is_masked() => generators::run_stocked(job, repeats),
                _ => job.run(repeats),
            };
            samples.push(elapsed.as_nanos() as f64 / (repeats * pieces) as f64);
            elapsed
        });
    });
    // A filter or `--list` leaves no sample, and `--test` a single cold one.
    (samples.len() > 1).then(|| samples.into_iter().fold(f64::INFINITY, f64::min))
}
