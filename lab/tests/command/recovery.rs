//! Benefit and cost: `recovery`, and `study --elf`.

use crate::elf::Assembled;
use crate::{Run, lab};

#[test]
fn recovery_refuses_bad_options_before_it_builds() {
    for (options, cause) in [
        ("--snr 0", "from 0.001 to 100"),
        ("--snr -3", "not decibels"),
        ("--snr 1,NaN", "from 0.001 to 100"),
        ("--traces 10", "4096"),
        ("masked-4", "the words are"),
    ] {
        Run::of(&mut lab(&format!("recovery {options}"))).assert_fails(&[cause]);
    }
}

fn study(code: &str, options: &str) -> Run {
    let image = Assembled::new("1, 4, 0", code);
    Run::of(lab(&format!("study {options} --elf")).arg(image.folder.path().join("code")))
}

#[test]
fn the_study_counts_a_users_image() {
    let figures = |code| {
        let run = study(code, "--tsv");
        let (header, row) = run.tables.trim_end().split_once('\n').expect(&run.log);
        assert_eq!(header, "cycles\trandom_bytes\tram\trom");
        Vec::from_iter(row.split('\t').map(|figure| figure.parse::<u32>().unwrap()))
    };
    let empty = figures("bx lr");
    let more = figures("sub sp, #24; ldr r3, [r2]; ldr r3, [r2, #4]; add sp, #24; bx lr");
    let added: Vec<_> = more.iter().zip(empty).map(|(more, empty)| more - empty).collect();
    assert_eq!(added, [6, 8, 24, 8]);
}

#[test]
fn the_study_says_what_is_wrong_with_a_users_image() {
    study("bx lr", "--entry encrypt").assert_fails(&["no function `encrypt`"]);
    study("2: adds r3, #1; b 2b", "").assert_fails(&["has not returned after"]);
    let varying = study("ldrb r3, [r0]; 2: subs r3, #1; bcs 2b; bx lr", "--tsv");
    assert!(varying.passed && varying.log.contains("the cycles vary"), "{}", varying.log);
}
