//! The `sealed_stream` example.

use std::fs::{self, File};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::PROGRAMS;

const KEY: &str = "c0ffee00112233445566778899aabbcc0f0e0d0c0b0a09080706050403020100\n";
const SALT: usize = 32;
const SEGMENT: usize = 64 << 10;
const SEALED_SEGMENT: usize = SEGMENT + 16;

fn run(verb: &str, key: &str, input: &[u8]) -> Output {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("key"), key).unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let mut command = Command::new(&PROGRAMS["sealed_stream"]);
    command.current_dir(folder.path()).args([verb, "key"]);
    command.stdin(File::open(folder.path().join("input")).unwrap()).output().unwrap()
}

fn output_of(verb: &str, input: &[u8]) -> Vec<u8> {
    let output = run(verb, KEY, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn plaintext(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

#[test]
fn streams_of_any_length_open_and_never_repeat() {
    for len in [0, 1, SEGMENT - 1, SEGMENT, SEGMENT + 1, 3 * SEGMENT] {
        let [first, second] = [(); 2].map(|()| output_of("seal", &plaintext(len)));
        assert_eq!(first.len(), SALT + len + 16 * (len / SEGMENT + 1));
        assert!(first[SALT..] != second[SALT..]);
        assert!(output_of("open", &first) == plaintext(len), "{len} bytes");
    }
}

#[test]
fn a_stored_stream_opens() {
    let sealed = include_bytes!("format_1/sealed_stream.bin");
    assert_eq!(output_of("open", sealed), b"Nine herons stood in the fog.\n");
}

#[test]
fn a_changed_reordered_or_cut_stream_is_refused() {
    let plain = plaintext(2 * SEGMENT + 9);
    let [sealed, other] = [(); 2].map(|()| output_of("seal", &plain));
    let (salt, rest) = sealed.split_at(SALT);
    let [first, second, last] = Vec::from_iter(rest.chunks(SEALED_SEGMENT))[..] else { panic!() };
    let flipped = |at: usize| [&sealed[..at], &[sealed[at] ^ 1], &sealed[at + 1..]].concat();
    for (change, stream, good_segments) in [
        ("the salt", flipped(SALT - 1), 0),
        ("a bit", flipped(SALT + SEALED_SEGMENT + 5), 1),
        ("the last tag", flipped(sealed.len() - 1), 2),
        ("swapped", [salt, second, first, last].concat(), 0),
        ("repeated", [salt, first, first, last].concat(), 1),
        ("dropped", [salt, first, last].concat(), 1),
        ("spliced", [salt, first, &other[SALT + SEALED_SEGMENT..]].concat(), 1),
        ("cut between segments", [salt, first, second].concat(), 2),
        ("cut by a byte", sealed[..sealed.len() - 1].to_vec(), 2),
        ("cut to the salt", salt.to_vec(), 0),
        ("empty", Vec::new(), 0),
        ("extended", [&sealed[..], &[0]].concat(), 2),
    ] {
        let Output { status, stdout, stderr } = run("open", KEY, &stream);
        assert_eq!(status.code(), Some(1), "{change}");
        assert!(String::from_utf8(stderr).unwrap().contains("changed or cut"), "{change}");
        assert!(stdout == plain[..good_segments * SEGMENT], "{change}");
    }
    assert_eq!(run("open", &KEY.replace('c', "d"), &sealed).status.code(), Some(1));
}

#[test]
fn a_bad_key_file_is_named_and_nothing_is_written() {
    for key in ["", &KEY[2..], &format!("\u{feff}{KEY}"), &KEY.repeat(9)] {
        let Output { status, stdout, stderr } = run("seal", key, b"text");
        assert_eq!((status.code(), stdout.len()), (Some(1), 0));
        assert!(String::from_utf8(stderr).unwrap().contains("64 hex digits"));
    }
    assert!(run("seal", &KEY.to_uppercase().replace('\n', "\r\n"), b"text").status.success());
}
