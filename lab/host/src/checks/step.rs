//! On this processor's widest back ends, which Valgrind may not run, random keys and data give the
//! same sequence of instruction addresses and data addresses as zeros do.
//!
//! This compares samples: unlike `taint`, it would miss a branch that few secrets take.

use anyhow::{Context, Result};
use catalogue::Batches;
use probes::trap;
use results::Report;
use subjects::{Direction, Kind, Subject, seeded_masks};

use super::backend::{Backend, title};
use super::random::random_bytes;
use super::tracer::{Step, Tracer};

/// How far a quick run follows one operation. A step can take over 10 microseconds.
const QUICK_STEPS: usize = 20_000;

pub fn run(subjects: &[&Subject], quick: bool) -> Result<()> {
    let mut backends = Vec::from_iter(Backend::all());
    let widest = backends.pop().context("no back end")?;
    run_on(&widest, subjects, quick)?;
    // Without GFNI, these have other look-ups, and narrower AES instructions.
    let differs = |it: &&Subject| {
        matches!(it.kind, Kind::Cipher(Batches::Lanes) | Kind::Mode)
            || it.name.starts_with("mars::Masked<")
    };
    match backends.pop().filter(|backend| backend.name == "avx512") {
        Some(backend) => {
            println!();
            run_on(&backend, &Vec::from_iter(subjects.iter().copied().filter(differs)), quick)
        }
        None => Ok(()),
    }
}

fn run_on(backend: &Backend, subjects: &[&Subject], quick: bool) -> Result<()> {
    let mut tracer = Tracer::new(if quick { QUICK_STEPS } else { usize::MAX });
    let mut report = Report::new(["type", "instructions", "operations cut short", &title(backend)]);
    for subject in subjects {
        let blocks: &[usize] = match subject.kind {
            Kind::Cipher(Batches::Lanes) => &[1, 2, 3, 5, 9, 17, 33, 71],
            Kind::Cipher(Batches::Planes) => &[1, 5, 71],
            Kind::Mode => &[1, 4, 71],
            Kind::Cipher(Batches::Shares) => &[subject.masked_batch],
            // Of the scalar code, which `taint` covers, only the controls run here.
            Kind::Cipher(Batches::Blocks) if subject.leaks && is_table(subject) => &[1],
            Kind::Cipher(Batches::Blocks) | Kind::OnShares => continue,
        };
        let mut comparison = Comparison { tracer: &mut tracer, first: Vec::new(), problem: None };
        comparison.run(subject, blocks);
        let instructions: usize = comparison.first.iter().map(Vec::len).sum();
        let cut = comparison.first.iter().filter(|t| t.len() == comparison.tracer.limit).count();
        let cut = format!("{cut} of {}", comparison.first.len());
        let verdict = match (comparison.problem, subject.leaks) {
            (None, false) => "same",
            (Some(_), true) => "differs (control)",
            (None, true) => report.fail(subject.name, "a control, and it passed"),
            (Some(problem), false) => report.fail(subject.name, problem),
        };
        report.row(subject.name, vec![instructions.to_string(), cut, verdict.into()]);
    }
    report.finish()
}

fn is_table(subject: &Subject) -> bool {
    subject.name.contains("::Table")
}

struct Comparison<'a> {
    tracer: &'a mut Tracer,
    /// The trace of each operation under the first secrets.
    first: Vec<Vec<Step>>,
    problem: Option<String>,
}

impl Comparison<'_> {
    fn run(&mut self, subject: &Subject, block_counts: &[usize]) {
        // Every run uses the same buffers.
        let mut key = vec![0; subject.longest_key()];
        let mut data = vec![0; subject.block * block_counts.iter().max().unwrap_or(&0)];
        let short = subject.key_lengths.iter().find(|&&len| len >= 16).unwrap_or(&0);
        let mut key_lengths = vec![*short, key.len().min(56)];
        key_lengths.dedup();
        // Masked key setup is scalar code, which `taint` covers.
        key_lengths.retain(|_| subject.kind != Kind::Cipher(Batches::Shares));
        // Anything that is detected only once is detected here.
        subject.scope(&random_bytes(key.len(), 0), seeded_masks(0), &mut |c| {
            (c.crypt)(Direction::Encrypt, &mut data)
        });

        for seed in [Some(1), None] {
            for secret in [&mut key, &mut data] {
                let len = secret.len();
                secret.copy_from_slice(&seed.map_or(vec![0; len], |seed| random_bytes(len, seed)));
            }
            // XTS refuses a key with equal halves.
            for &len in &key_lengths {
                key[len - 1] |= u8::from(subject.kind == Kind::Mode);
            }
            let mut index = 0..;
            for &len in &key_lengths {
                let mut masks = Some(seeded_masks(0));
                let job = &mut || subject.scope(&key[..len], masks.take().unwrap(), &mut |_| ());
                self.compare(index.next().unwrap(), &format!("setup of a {len}-byte key"), job);
            }
            subject.scope(&key, seeded_masks(0), &mut |cipher| {
                for &count in block_counts {
                    for direction in [Direction::Encrypt, Direction::Decrypt] {
                        let bytes = &mut data[..count * subject.block];
                        let job = &mut || (cipher.crypt)(direction, bytes);
                        let name = format!("{direction:?} of {count} blocks");
                        self.compare(index.next().unwrap(), &name, job);
                    }
                }
            });
        }
    }

    fn compare(&mut self, index: usize, operation: &str, job: &mut dyn FnMut()) {
        let trace = self.tracer.trace(job);
        assert!(trace.len() > 20, "the processor did not single-step");
        let problem = match self.first.get(index) {
            Some(first) => first_difference(first, &trace),
            None => {
                let gather = trace.iter().find(|&&step| self.tracer.instruction(step).is_vsib());
                let problem = gather.map(|&step| (step, "gathers or scatters"));
                self.first.push(trace);
                problem
            }
        };
        if let Some((step, fault)) = problem {
            let code = self.tracer.instruction(step).code();
            let (_, place) = trap::place(step.address);
            self.problem.get_or_insert(format!("in {operation}, {code:?} at {place:#x} {fault}"));
        }
    }
}

/// Traces end at the same instruction or at the limit, so one cannot be a mere prefix of another.
fn first_difference(a: &[Step], b: &[Step]) -> Option<(Step, &'static str)> {
    let index = a.iter().zip(b).position(|(a, b)| a != b)?;
    Some(if a[index].address == b[index].address {
        (a[index], "has a secret address, memory mask or dividend")
    } else {
        (a[index - 1], "branches on a secret")
    })
}
