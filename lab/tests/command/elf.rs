use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::Run;

const TARGET: &str = "thumbv7em-none-eabi";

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
        Self::of(&format!(
            ".global leakage_sizes, leakage_entry; leakage_sizes: .word {sizes}
             .thumb_func; leakage_entry: {code}"
        ))
    }

    fn of(assembly: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = format!(
            "#![no_std] #![no_main] core::arch::global_asm!({assembly:?}, options(raw));
             #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}"
        );
        fs::write(folder.path().join("code.rs"), source).unwrap();
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.arg(folder.path().join("code.rs")).arg("--out-dir").arg(folder.path());
        rustc.args(["--edition=2024", "--target", TARGET, "-Clink-arg=--entry=leakage_entry"]);
        rustc.args(["-Clink-arg=--undefined=other"]).args(sysroot_flag());
        assert!(rustc.status().unwrap().success());
        Self { folder }
    }

    pub fn test(&self, options: &str) -> Run {
        test(&self.folder.path().join("code"), self.folder.path(), options)
    }
}

#[track_caller]
fn assert_fails(run: Run, causes: &[&str]) {
    assert!(!run.passed && causes.iter().all(|cause| run.log.contains(cause)), "{}", run.log);
}

#[test]
fn the_example_passes_unless_its_flaw_is_planted() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/mask_your_own/firmware");
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speck");
    let build_and_test = |features: &str, options: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(&package)
            .env("CARGO_ENCODED_RUSTFLAGS", sysroot_flag().unwrap_or_default());
        cargo.args(["build", "--quiet", "--release", "--target", TARGET, "--features", features]);
        assert!(cargo.arg("--target-dir").arg(&output).status().unwrap().success());
        test(&output.join(TARGET).join("release/speck"), &output, options)
    };
    let sound = build_and_test("", "--pairs");
    assert!(sound.passed, "{}", sound.log);
    assert_fails(build_and_test("flaw", "--pairs"), &["LEAKS", "with_two_shares", "main.rs:"]);
    assert!(build_and_test("flaw", "--channels value").passed);
}

#[test]
fn a_file_that_cannot_be_run_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (text, folder) = (folder.path().join("text"), folder.path());
    assert_fails(test(&text, folder, ""), &["cannot read"]);
    fs::write(&text, "Some notes on masking, which are not a program.").unwrap();
    assert_fails(test(&text, folder, ""), &["is no ELF file"]);
    if cfg!(target_os = "linux") {
        assert_fails(test(&env::current_exe().unwrap(), folder, ""), &["Cortex-M"]);
    }
    let other = Assembled::of(".global other; other: bx lr");
    assert_fails(other.test(""), &["does not export `leakage_entry`"]);
    assert_fails(Assembled::new("0, 4, 4", "bx lr").test(""), &["gives 0 shares"]);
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
        assert_fails(Assembled::new("2, 4, 4", code).test(""), causes);
    }
}
