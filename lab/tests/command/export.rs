use std::fs;

use crate::elf::Assembled;

#[test]
fn the_classes_alternate_after_a_numpy_header() {
    // With one share, the loaded word is the secret: 0x0101_0101 in the fixed class.
    let image = Assembled::new("1, 4, 0", "ldr r3, [r0]; bx lr");
    image.test("--export --traces 130 --fixed-key 01");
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
    assert!(!run.passed && run.log.contains("lower `--traces`"), "{}", run.log);
}
