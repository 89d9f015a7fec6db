//! On a processor that QEMU emulates, different keys, data and masks take the same branches.
//!
//! The guest program runs each type several times between calls of a marker, and QEMU logs every
//! block of instructions that it enters. The log has no data addresses, so those go unchecked.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use results::Report;

/// How many times the guest runs each type, and its control after them.
const RUNS: usize = 3;

pub fn run(qemu: &str, options: &[&str], guest: &str) -> Result<()> {
    let mut command = Command::new(qemu);
    command.args(options).args(["-d", "exec,nochain", "-D", "/dev/stdout", guest]);
    let spawned = command.stdout(Stdio::piped()).spawn();
    let mut child = spawned.with_context(|| format!("cannot run {qemu}"))?;
    let mut log = BufReader::new(child.stdout.take().context("no pipe")?);

    let mut report = Report::new(["type", "blocks of instructions", "branches"]);
    let names =
        subjects::all().filter(|subject| !subject.leaks).map(|subject| (subject.name, false));
    for (name, is_control) in names.chain([("a comparison that stops early", true)]) {
        let traces: Vec<_> = (0..RUNS).map(|_| next_trace(&mut log)).collect::<Result<_>>()?;
        let first = &traces[0];
        let branch = traces.iter().find(|&trace| trace != first).map(|other| {
            let common = first.iter().zip(other).take_while(|(a, b)| a == b).count();
            first[common.saturating_sub(1)]
        });
        let verdict = match (branch, is_control) {
            (None, false) => "same",
            (Some(_), true) => "differ (control)",
            (None, true) => report.fail(name, "a control, and it passed"),
            (Some(at), false) => {
                report.fail(name, format!("the block at {at:#x} ends in a branch on a secret"))
            }
        };
        report.row(name, vec![first.len().to_string(), verdict.into()]);
    }
    ensure!(next_trace(&mut log).is_err(), "the guest was built from another list of types");
    ensure!(child.wait()?.success(), "the guest failed");
    report.finish()
}

/// The addresses between the next two markers.
fn next_trace(log: &mut impl BufRead) -> Result<Vec<u64>> {
    let mut trace: Option<Vec<u64>> = None;
    let mut line = String::new();
    loop {
        line.clear();
        ensure!(log.read_line(&mut line)? > 0, "the guest stopped early");
        // Trace 0: HOST_ADDRESS [BASE/ADDRESS/FLAGS/FLAGS] SYMBOL
        match (&mut trace, line.ends_with("] trace_marker\n")) {
            (None, false) => {}
            (None, true) => trace = Some(Vec::new()),
            (Some(trace), true) => return Ok(std::mem::take(trace)),
            (Some(trace), false) => {
                let address = line.split('/').nth(1).with_context(|| format!("QEMU logged {line}"));
                trace.push(u64::from_str_radix(address?, 16)?);
            }
        }
    }
}
