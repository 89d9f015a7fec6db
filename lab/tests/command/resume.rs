use std::path::Path;

/// The printed tables of testing one gadget, and whether a saved result was kept.
fn test_adder(results: &Path, options: &str) -> (String, bool) {
    let run = crate::leakage(results, &[], &format!("gadget boolean-add masked-3 {options}"));
    assert!(run.passed, "{}", run.log);
    (run.tables, run.log.contains("the saved result stands"))
}

#[test]
fn a_resumed_run_equals_one_run() {
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (expected, _) = test_adder(whole.path(), "--traces 300");
    assert_ne!(test_adder(parts.path(), "--traces 70").0, expected);

    let resume = "--traces 300 --resume --threads 1";
    assert_eq!(test_adder(parts.path(), resume), (expected.clone(), false));
    assert_eq!(test_adder(parts.path(), resume), (expected.clone(), true));
    assert_eq!(test_adder(parts.path(), "--report").0, expected);
}
