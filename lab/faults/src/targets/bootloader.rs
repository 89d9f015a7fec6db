//! `examples/bootloader`, from reset, on the image and the shares that are stored with it.

use std::{env, fs};

use anyhow::{Context, Result, ensure};
use emulator::firmware::{self, Build, Image};
use results::{Random, paths};

use super::foreign::{Contents, WholeImage};
use super::{Source, Target};
use crate::campaign::Job;
use crate::claims::Claim;
use crate::cpu::Access;
use crate::program::Program;
use crate::stage::{Draw, Outcome, Output, Stage};

const FOLDER: &str = "examples/bootloader";
/// The data register of the UART, which stands for the application's flash.
const PORT: u32 = 0x4000_4000;
/// Its control register. It sends nothing until it is enabled there.
const CONTROL: u32 = PORT + 8;
/// The salt and the length.
const HEADER: usize = 20;
const TAG: usize = 16;

pub fn targets() -> [Target; 2] {
    let target = |input, word: &str, claim, one_in| Target {
        words: vec!["bootloader".into(), word.into()],
        source: Source::Bootloader,
        job: Box::new(input),
        claims: vec![claim],
        one_in,
        thinning: 4,
    };
    [
        target(Input::Forged, "forged", Claim::AcceptsNothing, 1),
        target(Input::Genuine, "genuine", Claim::ReleasesNoDamage, 8),
    ]
}

/// With the example's own settings and in its own folder, so that this is the image that boots.
pub fn build() -> Result<Image> {
    let example = paths::root().join(FOLDER);
    eprintln!("Building the bootloader");
    let mut cargo = firmware::cargo();
    cargo.current_dir(&example).args(["build", "--quiet", "--release", "--target-dir", "target"]);
    let sysroot = env::var_os("FIRMWARE_SYSROOT").map(std::path::absolute).transpose()?;
    let flags = sysroot.map(|it| format!("--sysroot\x1f{}", it.display())).unwrap_or_default();
    let status =
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags).status().context("cannot run cargo")?;
    ensure!(status.success(), "the bootloader did not compile");
    Image::load(&example.join("target").join(Build::CORTEX_M4.target).join("release/bootloader"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Forged,
    Genuine,
}

impl Job for Input {
    fn stage(&self, program: &Program, draw: Draw) -> Result<Stage> {
        let stored = |name| {
            let path = paths::root().join(FOLDER).join("format-1").join(name);
            fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
        };
        let mut image = stored("image.bin")?;
        let tag_at = image.len() - TAG;
        if *self == Self::Forged {
            // One bit is the change that a fault is likeliest to undo.
            let bit = Random::new(draw.inputs).word() as usize;
            let part = [HEADER..tag_at, tag_at..image.len(), 0..HEADER - 4];
            let part = &mut image[part[draw.inputs as usize % part.len()].clone()];
            part[bit / 8 % part.len()] ^= 1 << (bit % 8);
        }
        let tag = format!("{:#x}", program.locate("UPDATE_SLOT")? + tag_at as u32);
        // Erased flash, which a damaged length may lead into.
        image.resize(4 << 10, 0xff);
        let whole = WholeImage {
            files: vec![Contents { place: "UPDATE_SLOT".into(), bytes: image }],
            key: Some(Contents { place: "DEVICE_KEY_SHARES".into(), bytes: stored("shares.bin")? }),
            tag: (*self == Self::Forged).then_some((tag, TAG as u32)),
            ..WholeImage::default()
        };
        let mut stage = whole.stage(program, draw)?;
        stage.board.add(CONTROL..CONTROL + 4, Access::Writable);
        stage.board.enable = Some(CONTROL);
        match self {
            Self::Forged => stage.forbid(PORT),
            Self::Genuine => {
                stage.faults_from = Some(program.locate("bootloader::install")?);
                (stage.board.port, stage.output) =
                    (Some(PORT), Output::Stream(stored("application.txt")?));
                let (outcome, _) = stage.run(program, |_| {})?;
                ensure!(outcome == Outcome::Right, "it does not install the image");
            }
        }
        Ok(stage)
    }
}
