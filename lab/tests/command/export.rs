use std::fs;
use std::path::Path;

use crate::elf::Assembled;

#[test]
fn the_classes_alternate_after_a_numpy_header() {
    // With one share, the loaded word is the secret: 0x0101_0101 in the fixed class.
    let image = Assembled::new("1, 4, 0", "ldr r3, [r0]; bx lr");
    image.test("--export --export-channels value,register,bus,load --traces 130 --fixed-key 01");
    let read = |part: &str, element: &str, shape: &str| {
        let file = fs::read(image.folder.path().join(format!("fixed-01/elf-code-{part}.npy")));
        let (header, rows) = file.as_ref().unwrap().split_at(128);
        let fields = format!("{{'descr': '<{element}', 'fortran_order': False, 'shape': {shape}}}");
        assert_eq!(header[..10], *b"\x93NUMPY\x01\0\x76\0");
        assert_eq!(header[10..], *format!("{fields:<117}\n").as_bytes());
        rows.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)).collect::<Vec<_>>()
    };
    assert_eq!(read("labels", "u2", "(260,)"), [0, 1].repeat(130));

    let weights = read("weight", "i2", "(260, 1)");
    let sum = |class| weights.iter().skip(class).step_by(2).sum::<u16>();
    assert_eq!(sum(0), 4 * 130);
    assert!((15 * 130..17 * 130).contains(&sum(1)));
    // The load latch, the bus and the register each held zero before.
    let thrice: Vec<_> = weights.iter().flat_map(|&weight| [weight; 3]).collect();
    assert_eq!(read("distance", "i2", "(260, 3)"), thrice);
}

#[test]
fn an_export_that_would_fill_the_disk_is_refused() {
    let code = "ldr r3, [r0]; movw r2, #999; 2: add r3, r3; subs r2, #1; bne 2b; bx lr";
    let run = Assembled::new("1, 4, 0", code).test("--export --traces 4000000");
    run.assert_fails(&["lower `--traces`"]);
}

/// The rows of an array of bytes.
fn rows(folder: &Path, name: &str, width: usize) -> Vec<Vec<u8>> {
    fs::read(folder.join(name)).unwrap()[128..].chunks(width).map(Vec::from).collect()
}

/// Flips every bit of a word in two shares.
const FLIP: &str =
    "ldr r2, [r0]; mvns r2, r2; str r2, [r1]; ldr r3, [r0, #4]; str r3, [r1, #4]; bx lr";

#[test]
fn each_trace_comes_with_its_data_and_each_column_with_its_instruction() {
    let image = Assembled::new("2, 4, 4", FLIP);
    let folder = image.folder.path();
    image.test("--export --traces 16");
    let run = image.test("--export --traces 16 --export-channels value --export-steps 1..4");
    assert!(run.log.contains("32 traces of 2 samples take"), "{}", run.log);
    let mut names: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    names.retain(|name| name.to_string_lossy().ends_with(".npy"));
    names.sort();
    let parts = ["input-shares", "input", "labels", "output-shares", "output", "weight"];
    assert_eq!(
        names,
        parts.map(|part| format!("elf-code-{part}.npy")).each_ref().map(String::as_str)
    );

    let map = fs::read_to_string(folder.join("elf-code-columns.tsv")).unwrap();
    let map: Vec<Vec<_>> = map.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!(map.len(), 3);
    assert_eq!(map[2][..6], ["weight", "1", "value", "r3", "leakage_entry", "3"]);
    assert!(map[1][7].starts_with("MVN") && map[2][7].starts_with("LDR r3"), "{map:?}");

    let read = |part: &str, width| rows(folder, &format!("elf-code-{part}.npy"), width);
    let (input, output) = (read("input", 4), read("output", 4));
    let word = |bytes: &[u8]| u32::from_le_bytes(bytes.try_into().unwrap());
    for (trace, (shares, weights)) in
        read("input-shares", 8).iter().zip(read("weight", 4)).enumerate()
    {
        let [first, second] = [word(&shares[..4]), word(&shares[4..])];
        assert_eq!([word(&input[trace]), !word(&output[trace])], [first ^ second; 2]);
        assert_eq!(first == second, trace % 2 == 0);
        assert_eq!(weights, [first.count_zeros() as u8, 0, second.count_ones() as u8, 0]);
    }
}

#[test]
fn a_choice_that_leaves_nothing_says_why() {
    let image = Assembled::new("2, 4, 4", FLIP);
    for (options, cause) in [
        ("--export --export-call decrypt", "the calls are: leakage_entry"),
        ("--export --export-steps 100..", "those 6 instructions"),
        ("--export --export-steps 5..2", "the range is empty"),
        ("--export --export-steps 5", "expected a range"),
        ("--export --export-one-key", "needs a cipher"),
        ("--export-channels value", "--export"),
    ] {
        let run = image.test(options);
        assert!(!run.passed && run.log.contains(cause), "{options}: {}", run.log);
    }
}
