//! `leakage --resume`, through the command. It builds firmware, so it needs the Cortex-M4 target.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The printed table and the saved result of testing one gadget.
fn leakage(results: &Path, options: &str) -> String {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_lab"));
    lab.args(["leakage", "gadget", "boolean-add", "masked-3", "--results"]).arg(results);
    let output = lab.args(options.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let saved = fs::read_to_string(results.join("gadget-boolean-add-masked-3.json")).unwrap();
    String::from_utf8(output.stdout).unwrap() + &saved
}

#[test]
fn a_run_in_parts_equals_one_run() {
    let [whole, parts, altered] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let expected = leakage(whole.path(), "--traces 200");
    leakage(parts.path(), "--traces 70 --threads 1");

    // The control: changed sums must show, or the saved ones are not being used.
    let name = "gadget-boolean-add-masked-3.sums";
    let mut sums = fs::read(parts.path().join(name)).unwrap();
    sums.rchunks_mut(4).take(100).for_each(|square| square[2] += 1);
    fs::write(altered.path().join(name), sums).unwrap();
    assert_ne!(leakage(altered.path(), "--traces 200 --resume"), expected);

    assert_eq!(leakage(parts.path(), "--traces 200 --resume"), expected);
    assert_eq!(leakage(parts.path(), "--report"), expected);
}
