//! `leakage`, through the command. These tests build firmware, so they need the three targets.

mod elf;
mod export;
mod faults;
mod recovery;
mod resume;

use std::path::Path;
use std::process::Command;

struct Run {
    passed: bool,
    tables: String,
    log: String,
}

/// Runs `leakage` with `arguments`, and with `words` that spaces separate.
fn leakage(results: &Path, arguments: &[&Path], words: &str) -> Run {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_lab"));
    lab.args(["leakage", "--results"]).arg(results).args(arguments).args(words.split_whitespace());
    let output = lab.output().unwrap();
    let [tables, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { passed: output.status.success(), tables, log }
}
