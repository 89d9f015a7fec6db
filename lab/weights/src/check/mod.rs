//! The command. It prints one table, and fails on a leak or on a control that passes.

mod inputs;
mod probe;
mod subjects;
mod t_test;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use catalogue::Filter;
use clap::Parser;
use indicatif::ProgressBar;
use probes::trap;
use results::Report;
use results::units::grouped;
use results::welch::FEWEST_TRACES;

use inputs::Masking;
use probe::{Point, Probe};
use subjects::Subject;
use t_test::{Finding, Outcome, TTest};

/// The gadget that must leak without its barriers. The compiler breaks it on every back end.
const NEEDS_BARRIERS: &[&str] = &["gadget", "mul", "masked-2"];
const QUICK_BATCH: &[&str] = &["serpent", "encrypt", "masked-2"];
/// How far the control with zero masks is followed. It leaks from the first subkey on.
const ZERO_MASK_STEPS: usize = 6_000;
/// Two shares of zero in one register double the variance. That gives |t| = √(traces / 10).
const SHARED_REGISTER_TRACES: u32 = 700;
/// How many leaking instructions are named, for each statistic.
const MOST_SITES: usize = 8;

/// Steps through the masked vector code, and compares the weights of the registers between fixed
/// and random secrets
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    filter: Filter,
    /// Take only one batch, and the controls of only one gadget
    #[arg(long)]
    quick: bool,
    /// How many traces each class has
    #[arg(long, default_value_t = 32)]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(FEWEST_TRACES)..=100_000))]
    traces: u32,
}

pub fn run() -> Result<()> {
    let options = Options::parse();
    let mut subjects = subjects::all();
    let widest = subjects.last().context("this processor has no vector back end")?.width.name;
    if options.quick {
        subjects.retain(|it| {
            it.has_tags(&["gadget"]) || it.has_tags(QUICK_BATCH) && it.width.name == widest
        });
    }
    let subjects = options.filter.select(subjects, |subject| subject.tags.clone())?;

    let mut report = Report::new([
        "subject",
        "instructions",
        "mean",
        "variance",
        "folded",
        "limit",
        "zero masks",
        "no barriers",
        "verdict",
    ]);
    let (probe, progress) = (&mut Probe::new(), ProgressBar::new(subjects.len() as u64));
    for subject in progress.wrap_iter(subjects.iter()) {
        let name = subject.tags.join(" ");
        let cells = check(subject, &options, probe, &mut |finding| report.fail(&name, finding));
        report.row(&name, cells.with_context(|| format!("in {name}"))?);
    }
    progress.finish_and_clear();
    report.finish()
}

/// Tests a subject and its controls, and returns its cells.
fn check(
    subject: &Subject,
    &Options { quick, traces, .. }: &Options,
    probe: &mut Probe,
    fail: &mut dyn FnMut(String) -> &'static str,
) -> Result<Vec<String>> {
    let mut verdict = "passes";
    let is_flawed = subject.has_tags(&["shared-register"]);
    let traces = if is_flawed { traces.max(SHARED_REGISTER_TRACES) } else { traces };
    let (code, most_steps) = (&subject.masked, usize::MAX);
    let test = TTest { subject, code, masking: Masking::Fresh, traces, most_steps };
    let Outcome { instructions, findings: [mean, variance, folded] } = test.run(probe)?;
    ensure!(mostly_writes(&mean.varying, 4 * subject.width.lanes), "it ran on other registers");
    let claims = [
        ("mean", &mean, false),
        ("variance", &variance, is_flawed),
        ("folded", &folded, is_flawed),
    ];
    for (name, finding, must_leak) in claims {
        if must_leak && finding.leaks.is_empty() {
            verdict = fail(format!("{name}: a control, and it passed"));
        } else if !must_leak {
            describe(finding).iter().for_each(|leak| verdict = fail(format!("{name}: {leak}")));
        }
    }

    let needs_barriers = subject.has_tags(NEEDS_BARRIERS);
    let has_controls = !quick || needs_barriers || subject.has_tags(QUICK_BATCH);
    let zero_masks = TTest {
        masking: Masking::Zero,
        traces: FEWEST_TRACES,
        most_steps: ZERO_MASK_STEPS,
        ..test
    };
    let no_barriers = subject.without_barriers.as_ref().map(|code| TTest { code, ..test });
    let mut control = |test: Option<TTest>, must_leak: bool, name: &str| -> Result<String> {
        let Some(test) = test.filter(|_| has_controls) else { return Ok("-".into()) };
        let [finding, ..] = test.run(probe)?.findings;
        if must_leak && finding.leaks.is_empty() {
            verdict = fail(format!("the control with {name} passed"));
        }
        Ok(peak(&finding))
    };
    Ok(vec![
        grouped(instructions as u64),
        peak(&mean),
        peak(&variance),
        peak(&folded),
        format!("{:.1}", mean.limit),
        control(Some(zero_masks), true, "zero masks")?,
        control(no_barriers, needs_barriers, "no barriers")?,
        verdict.into(),
    ])
}

/// A leak is bold.
fn peak(finding: &Finding) -> String {
    let text = format!("{:.1}", finding.peak);
    if finding.leaks.is_empty() { text } else { format!("**{text}**") }
}

/// Whether most of these instructions write a register of `size` bytes.
fn mostly_writes(points: &[Point], size: usize) -> bool {
    let has_size = |point: &&Point| trap::decode(point.address).op0_register().size() == size;
    2 * points.iter().filter(has_size).count() > points.len()
}

/// A line for each of the earliest instructions that leak.
fn describe(finding: &Finding) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let sites = finding.leaks.iter().filter(|(point, _)| seen.insert(point.address));
    sites.take(MOST_SITES).map(|&(point, t)| format!("t = {t:.1} for {}", site(point))).collect()
}

/// Names the instruction, and its file and address as `addr2line` takes them.
fn site(Point { address, register }: Point) -> String {
    let (file, place) = trap::place(address);
    format!("{register:?} after {:?} in {file} at {place:#x}", trap::decode(address).mnemonic())
}
