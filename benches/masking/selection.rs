//! Which cases the command line selects.
//!
//! The turns need to know that from the start. Criterion owns the filter and does not show it, so
//! this program asks a second copy of itself for Criterion's `--list`.

use crate::case::Case;
use std::env;
use std::process::{Command, Stdio};

/// Set for that second copy.
const ONLY_LISTS: &str = "MASKING_BENCH_ONLY_LISTS";

/// Says so if there are none. That is no failure, since `cargo bench` gives one filter to every
/// benchmark and stops at the first that fails.
pub fn cases() -> Vec<Case> {
    if env::var_os(ONLY_LISTS).is_some() {
        return Vec::new();
    }
    let list = list();
    let ids: Vec<_> = list.lines().filter_map(|line| line.strip_suffix(": benchmark")).collect();
    let mut cases = Case::all();
    cases.retain(|case| ids.contains(&case.names().join("/").as_str()));
    if cases.is_empty() {
        eprintln!(
            "warning: nothing matches the filter; cases have names such as \
             `twofish/masked-2/batch`, and `--list` gives them all"
        );
    }
    cases
}

/// A profiler should see only the case that it was asked for.
pub fn is_profiling() -> bool {
    env::args().any(|argument| argument.starts_with("--profile-time"))
}

fn list() -> String {
    let mut command = Command::new(env::current_exe().expect("the program has a path"));
    command.env(ONLY_LISTS, "1").env_remove("CARGO_CRITERION_PORT").arg("--list");
    // Criterion takes only one of these modes.
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--list" | "--test" => {}
            "--profile-time" => _ = arguments.next(),
            other if other.starts_with("--profile-time=") => {}
            other => _ = command.arg(other),
        }
    }
    let output = command.stderr(Stdio::inherit()).output().expect("the program can start itself");
    assert!(output.status.success(), "Criterion did not list its cases");
    String::from_utf8_lossy(&output.stdout).into_owned()
}
