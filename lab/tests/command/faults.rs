//! `faults --elf`, on checks that are short enough to know every weak instruction of.

use std::fs;

use crate::elf::Assembled;
use crate::{Run, lab};

/// Goes on to `install` only if the word at 0x9000 is `SEAL`.
const CHECK: &str = "mov r1, #0x9000; ldr r0, [r1]; cmp r0, #0x69696969; bne 2f;";
const SEAL: &[u8] = &[0x69; 4];

fn image(checks: usize) -> Assembled {
    let code = format!(
        "push {{r4, lr}}; {} bl install; 2: pop {{r4, pc}}; udf #0
         .global install; .type install, %function; install: bx lr
         .global spin; .type spin, %function; spin: b spin",
        CHECK.repeat(checks)
    );
    Assembled::new("1, 1, 0", &code)
}

fn faults(image: &Assembled, input: &[u8], words: &str) -> Run {
    let folder = image.folder.path();
    fs::write(folder.join("input"), input).unwrap();
    let words = format!("faults --results . --elf code --load 0x9000=input {words}");
    Run::of(lab(&words).current_dir(folder))
}

const USUAL: &str = "--entry leakage_entry --never install";

#[test]
fn one_branch_falls_at_the_instructions_that_decide() {
    let run = faults(&image(1), &[0x68, 0x69, 0x69, 0x69], USUAL);
    assert!(!run.passed, "{}", run.tables);
    let has = |fault: &str, instruction| {
        run.tables.lines().any(|line| line.contains(fault) && line.contains(instruction))
    };
    assert!(has("after 6 skips", "BNE") && has("after 1 flip", "BNE"), "{}", run.tables);
    assert!(has("after 1 flip", "CMP") && !has("Accepted after", "PUSH"), "{}", run.tables);
}

#[test]
fn two_branches_hold() {
    let run = faults(&image(2), &[0x68, 0x69, 0x69, 0x69], USUAL);
    assert!(run.passed, "{}{}", run.tables, run.log);
}

#[test]
fn a_run_that_tests_nothing_is_refused_with_the_cause() {
    let image = image(2);
    for (input, words, cause) in [
        (SEAL, USUAL, "the input must be a forgery"),
        (&[], USUAL, "is empty"),
        (b"junk", "--entry leakage_entry --never instal", "has no symbol `instal`"),
        (b"junk", "--entry leakage_entry --never 0x9000", "but it is memory"),
        (b"junk", "--never install", "does not begin with a vector table"),
        (b"junk", "--entry spin --never install", "has not ended"),
        (b"junk", &format!("{USUAL} --key 0xa000=input --tag 0x9000"), "nothing is loaded"),
        (
            b"junk",
            &format!("{USUAL} --key 0xa000=input --tag 0x9000 --tag-bytes 4"),
            "compares no tag",
        ),
    ] {
        faults(&image, input, words).assert_fails(&[cause]);
    }
}
