//! Building firmware images.
//!
//! Each image is a few generated lines that call the macros of `lab/firmware`. They are the
//! binaries of one generated package, so the crate is compiled once for each `Build`, and cargo
//! rebuilds only what has changed.

mod blocks;
mod image;
mod processor;
mod program;
mod riscv;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use results::paths;

pub use image::{Contents, Image};
pub use processor::Processor;
pub use program::{Generator, Interface, Program};
pub use riscv::RiscVInstruction;

/// A `cfg` that also links RustCrypto's modes, which no other build has to compile.
pub const RUSTCRYPTO: &str = "rustcrypto";

/// How firmware is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Build {
    pub target: &'static str,
    pub opt_level: &'static str,
    pub lto: bool,
}

impl Build {
    pub const CORTEX_M4: Self = Processor::CortexM4.build();

    /// Reads one of these `levels` from the command line.
    pub fn opt_level_parser(
        levels: &'static [&str],
    ) -> impl TypedValueParser<Value = &'static str> {
        let find =
            |text| *levels.iter().find(|&&level| level == text).expect("clap has checked it");
        PossibleValuesParser::new(levels).map(find)
    }

    /// Compiles `programs`. One that fails to compile does not hold back the others.
    pub fn compile(self, programs: impl IntoIterator<Item = Program>) -> Result<Images> {
        let programs = Vec::from_iter(BTreeSet::from_iter(programs));
        let mut images = BTreeMap::new();
        for alike in programs.chunk_by(|a, b| a.cfg == b.cfg) {
            let binaries = self.run_cargo(alike[0].cfg, alike)?;
            for program in alike.iter().filter(|it| binaries.join(&it.name).exists()) {
                images.insert(program.clone(), Image::load(&binaries.join(&program.name))?);
            }
        }
        Ok(Images(images))
    }

    /// Gives the folder of the binaries.
    fn run_cargo(self, cfg: Option<&str>, programs: &[Program]) -> Result<PathBuf> {
        let package = paths::output().join("firmware");
        write_package(&package, programs)?;
        let words = [Some("opt"), Some(self.opt_level), self.lto.then_some("lto"), cfg];
        let target_dir = package.join(words.into_iter().flatten().collect::<Vec<_>>().join("-"));
        let binaries = target_dir.join(self.target).join("release");

        let control = cfg.map(|value| format!(", {value}")).unwrap_or_default();
        eprintln!("Building {} images for {self}{control}", programs.len());
        let mut cargo = cargo();
        cargo.current_dir(&package);
        cargo.args(["build", "--quiet", "--release", "--keep-going", "--target", self.target]);
        cargo.args((cfg == Some(RUSTCRYPTO)).then_some("--features=firmware/rustcrypto"));
        cargo.arg("--target-dir").arg(&target_dir);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", self.rustflags(cfg, &package)?.join("\x1f"));
        // The counts must not depend on the caller's cargo settings.
        for (setting, value) in [
            ("OPT_LEVEL", self.opt_level),
            ("CODEGEN_UNITS", "1"),
            ("LTO", if self.lto { "fat" } else { "false" }),
            ("DEBUG", "limited"),
            ("STRIP", "none"),
        ] {
            cargo.env(format!("CARGO_PROFILE_RELEASE_{setting}"), value);
        }
        cargo.env("CARGO_INCREMENTAL", "0");
        cargo.env("FIRMWARE_SOURCE", paths::root().join("lab/firmware/src"));
        for program in programs {
            cargo.args(["--bin", &program.name]);
            // Cargo links the file again if it is up to date, and leaves it out if it fails.
            fs::remove_file(binaries.join(&program.name)).ok();
        }
        cargo.status().context("cannot run cargo")?;
        Ok(binaries)
    }

    fn rustflags(self, cfg: Option<&str>, package: &Path) -> Result<Vec<String>> {
        let sysroot = match env::var_os("FIRMWARE_SYSROOT") {
            Some(sysroot) => std::path::absolute(sysroot).context("FIRMWARE_SYSROOT is empty")?,
            None => PathBuf::from(rustc(&["--print", "sysroot"])?),
        };
        ensure!(
            sysroot.join("lib/rustlib").join(self.target).join("lib").is_dir(),
            "{} has no library for {1}: run `rustup target add {1}`, \
             or set FIRMWARE_SYSROOT to a sysroot that has it",
            sysroot.display(),
            self.target
        );
        let root = paths::root();
        let mut flags = vec![
            format!("--sysroot={}", sysroot.display()),
            "-Aunused".into(),
            "--cfg=aes_finalists_lab".into(),
            format!("-Clink-arg=-T{}", root.join("lab/firmware/link.x").display()),
            // Panic locations are constants, so the checkout's path would count as ROM.
            format!("--remap-path-prefix={}=", root.display()),
            format!("--remap-path-prefix={}=", package.display()),
        ];
        flags.extend(cfg.map(|value| format!("--cfg=aes_finalists_lab={value:?}")));
        Ok(flags)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at opt-level {}", self.target, self.opt_level)?;
        f.write_str(if self.lto { " with LTO" } else { "" })
    }
}

/// The programs that compiled.
pub struct Images(BTreeMap<Program, Image>);

impl Images {
    pub fn get(&self, program: &Program) -> Result<&Image> {
        self.0.get(program).context("its firmware did not compile")
    }
}

/// The cargo that started this program, if one did.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The compiler's name and release, such as `rustc 1.95.0`.
pub fn compiler_version() -> Result<String> {
    Ok(rustc(&["--version"])?.split(' ').take(2).collect::<Vec<_>>().join(" "))
}

fn rustc(arguments: &[&str]) -> Result<String> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output = rustc.args(arguments).output().context("cannot run rustc")?;
    ensure!(output.status.success(), "rustc failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

fn write_package(package: &Path, programs: &[Program]) -> Result<()> {
    let firmware = paths::root().join("lab/firmware");
    let manifest = format!(
        "[package]\nname = \"images\"\nedition = \"2024\"\n\n\
         [dependencies]\nfirmware = {{ path = {firmware:?} }}\n\n[workspace]\n"
    );
    update(&package.join("Cargo.toml"), &manifest)?;
    fs::copy(firmware.join("Cargo.lock"), package.join("Cargo.lock"))?;
    for program in programs {
        update(&package.join(format!("src/bin/{}.rs", program.name)), &program.source())?;
    }
    Ok(())
}

/// Leaves an unchanged file alone, since cargo goes by its date.
fn update(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    paths::write(path, text)
}
