//! `leakage --resume`, through the command. It builds firmware, so it needs the Cortex-M4 target.

use std::path::Path;
use std::process::Command;

/// The printed tables of testing one gadget, and whether a saved result was kept.
fn leakage(results: &Path, options: &str) -> (String, bool) {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_lab"));
    lab.args(["leakage", "gadget", "boolean-add", "masked-3", "--results"]).arg(results);
    let output = lab.args(options.split(' ')).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
    (String::from_utf8(output.stdout).unwrap(), log.contains("the saved result stands"))
}

#[test]
fn a_resumed_run_equals_one_run() {
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (expected, _) = leakage(whole.path(), "--traces 300");
    assert_ne!(leakage(parts.path(), "--traces 70").0, expected);

    let resume = "--traces 300 --resume --threads 1";
    assert_eq!(leakage(parts.path(), resume), (expected.clone(), false));
    assert_eq!(leakage(parts.path(), resume), (expected.clone(), true));
    assert_eq!(leakage(parts.path(), "--report").0, expected);
}
