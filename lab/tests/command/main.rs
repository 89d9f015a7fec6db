//! The commands, as a user runs them. These tests build firmware, so they need the three targets.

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

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [tables, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { passed: output.status.success(), tables, log }
    }

    #[track_caller]
    fn assert_fails(&self, causes: &[&str]) {
        let has_causes = causes.iter().all(|cause| self.log.contains(cause));
        assert!(!self.passed && has_causes, "expected {causes:?} in: {}", self.log);
    }
}

/// The command, with `words` that spaces separate.
fn lab(words: &str) -> Command {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_lab"));
    lab.args(words.split_whitespace());
    lab
}

fn leakage(results: &Path, arguments: &[&Path], words: &str) -> Run {
    Run::of(lab(&format!("leakage {words} --results")).arg(results).args(arguments))
}
