use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::Run;

const TARGET: &str = "thumbv7em-none-eabi";
const CORTEX_M0: &str = "thumbv6m-none-eabi";
const RISCV: &str = "riscv32imc-unknown-none-elf";

fn sysroot_flag() -> Option<String> {
    env::var("FIRMWARE_SYSROOT").ok().map(|sysroot| format!("--sysroot={sysroot}"))
}

fn test(elf: &Path, results: &Path, options: &str) -> Run {
    crate::leakage(results, &["--elf".as_ref(), elf], options)
}

/// An image written in assembly, which rustc only assembles and links.
pub struct Assembled {
    pub folder: TempDir,
}

impl Assembled {
    pub fn new(sizes: &str, code: &str) -> Self {
        Self::on(TARGET, sizes, code)
    }

    fn on(target: &str, sizes: &str, code: &str) -> Self {
        Self::of(
            target,
            &format!(
                ".global leakage_sizes, leakage_entry; leakage_sizes: .word {sizes}
             .type leakage_entry, %function; leakage_entry: {code}"
            ),
        )
    }

    fn of(target: &str, assembly: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = format!(
            "#![no_std] #![no_main] core::arch::global_asm!({assembly:?}, options(raw));
             #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}"
        );
        fs::write(folder.path().join("code.rs"), source).unwrap();
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.arg(folder.path().join("code.rs")).arg("--out-dir").arg(folder.path());
        rustc.args(["--edition=2024", "--target", target, "-Clink-arg=--entry=leakage_entry"]);
        rustc.args(["-Clink-arg=--undefined=other"]).args(sysroot_flag());
        assert!(rustc.status().unwrap().success());
        Self { folder }
    }

    pub fn test(&self, options: &str) -> Run {
        test(&self.folder.path().join("code"), self.folder.path(), options)
    }
}

/// Builds a package as its user would, and gives the folder of its binary. All share one build of
/// the crate.
fn build(package: &str, options: &[&str]) -> PathBuf {
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join("users");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(package));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", sysroot_flag().unwrap_or_default());
    cargo.args(["rustc", "--quiet", "--release", "--target", TARGET, "--target-dir"]).arg(&output);
    assert!(cargo.args(options).status().unwrap().success());
    output.join(TARGET).join("release")
}

#[test]
fn the_example_passes_unless_its_flaw_is_planted() {
    let build_and_test = |features: &str, options: &str| {
        let folder = build("../examples/mask_your_own/firmware", &["--features", features]);
        test(&folder.join("speck"), &folder, options)
    };
    let sound = build_and_test("", "--pairs");
    assert!(sound.passed, "{}", sound.log);
    build_and_test("flaw", "--pairs").assert_fails(&["LEAKS", "with_two_shares", "main.rs:"]);
    assert!(build_and_test("flaw", "--channels value").passed);
}

#[test]
fn the_crates_own_assembly_passes_as_it_is_shipped() {
    // Many chips have their flash at 0, where the linker leaves the blocks of what it drops.
    let linking = ["--", "-Clink-arg=--entry=leakage_entry", "-Clink-arg=--image-base=0"];
    let folder = build("tests/shipped", &linking);
    let (elf, options) = (folder.join("shipped"), "--pairs --window 100 --traces 256");
    let shipped = test(&elf, &folder, &format!("{options} --interrupts --flash"));
    assert!(shipped.passed, "{}", shipped.log);

    let (mut bytes, name) = (fs::read(&elf).unwrap(), b".aes_finalists.blocks");
    let at = bytes.windows(name.len()).rposition(|it| it == name).unwrap();
    bytes[at..][..name.len()].make_ascii_uppercase();
    let unrecorded = folder.join("unrecorded");
    fs::write(&unrecorded, bytes).unwrap();
    test(&unrecorded, &folder, options).assert_fails(&["LEAKS: pairs"]);
}

#[test]
fn flash_and_interrupts_are_tested_when_asked() {
    let code = "ldr r2, [r0]; ldr r1, [sp, #-4]; ldr r3, [r0, #4]; bx lr";
    let image = Assembled::new("2, 4, 0", code);
    assert!(image.test("").passed);
    image.test("--flash").assert_fails(&["LEAKS: flash"]);
    image.test("--interrupts").assert_fails(&["LEAKS: interrupt", "saves r3 after r2"]);
    Assembled::new("2, 4096, 0", code).test("--flash").assert_fails(&["up to 4096 bytes"]);
}

#[test]
fn the_file_chooses_the_core() {
    let run = |target, code| Assembled::on(target, "2, 4, 0", code).test("");
    assert!(run(RISCV, "lw a2, 0(a0); lw a1, -4(sp); lw a3, 4(a0); ret").passed);
    run(RISCV, "lw a2, 0(a0); lw a2, 4(a0); ret").assert_fails(&["LEAKS: register", "lw a2"]);
    run(RISCV, "lw a2, 1(a0); ret").assert_fails(&["faulted at", "lw a2"]);

    let unaligned = "adds r0, #2; ldr r2, [r0]; bx lr";
    assert!(run(TARGET, unaligned).log.contains("code: 2 x"));
    run(CORTEX_M0, unaligned).assert_fails(&["faulted at", "LDR r2"]);
}

#[test]
fn a_file_that_cannot_be_run_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (text, folder) = (folder.path().join("text"), folder.path());
    test(&text, folder, "").assert_fails(&["cannot read"]);
    fs::write(&text, "Some notes on masking, which are not a program.").unwrap();
    test(&text, folder, "").assert_fails(&["is no ELF file"]);
    if cfg!(target_os = "linux") {
        test(&env::current_exe().unwrap(), folder, "").assert_fails(&["Cortex-M"]);
    }
    let other = Assembled::of(TARGET, ".global other; other: bx lr");
    other.test("").assert_fails(&["does not export `leakage_entry`"]);
    Assembled::new("0, 4, 4", "bx lr").test("").assert_fails(&["gives 0 shares"]);
}

#[test]
fn code_that_cannot_be_replayed_is_named() {
    let cases: [(&str, &[&str]); 8] = [
        ("b .", &["never returns"]),
        ("2: adds r3, #1; b 2b", &["has not returned after"]),
        ("mov r3, #0x40000000; ldr r3, [r3]; bx lr", &["faulted at", "LDR r3"]),
        ("ldr r3, [r0]; lsls r3, #1; bcs 2f; nop; 2: bx lr", &["branches on a secret", "BCS"]),
        ("ldr r3, [r0]; lsls r3, #1; it cs; ldrcs r3, [r0]; bx lr", &["whether a load", "LDR r3"]),
        ("ldrex r3, [r0]; bx lr", &["does not support", "LDREX", "in leakage_entry"]),
        ("ldr r3, [r0]; str r3, [r1]; bx lr", &["masks do not cancel"]),
        ("bx lr", &["does not use its input"]),
    ];
    for (code, causes) in cases {
        Assembled::new("2, 4, 4", code).test("").assert_fails(causes);
    }
}
