//! What is attacked, and what is claimed for it.

mod bootloader;
pub mod foreign;
mod library;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use catalogue::Filter;
use emulator::firmware::{Build, Image, Images, Program};

use super::campaign::Job;
use super::claims::Claim;

pub struct Target {
    /// The job's name comes first. A control has the same one.
    pub words: Vec<String>,
    source: Source,
    pub job: Box<dyn Job>,
    pub claims: Vec<Claim>,
    /// A long job is sampled this many times more thinly.
    pub one_in: u64,
    /// The same for its rounds and loops alone.
    pub thinning: u64,
}

enum Source {
    /// With a value for `--cfg aes_finalists_lab`, or none.
    Generated(Program, Option<&'static str>),
    Bootloader,
    File(PathBuf),
}

/// The crate's jobs and the bootloader. Each control comes before the jobs that it is for.
pub fn own(filter: &Filter, quick: bool) -> Result<Vec<Target>> {
    let is_sample = quick && filter.is_empty();
    let (mut targets, [forged, genuine]) = (library::targets(is_sample), bootloader::targets());
    targets.push(forged);
    targets.extend((!is_sample).then_some(genuine));
    Ok(filter.select(targets, |target| target.words.clone())?)
}

#[derive(Default)]
pub struct Built {
    generated: HashMap<Option<&'static str>, Images>,
    file: Option<Image>,
}

impl Built {
    pub fn of(&self, target: &Target) -> Result<&Image> {
        match &target.source {
            Source::Generated(program, cfg) => self.generated[cfg].get(program),
            _ => self.file.as_ref().context("its image was not loaded"),
        }
    }
}

pub fn build(targets: &[Target], opt_level: &str) -> Result<Built> {
    let (mut built, mut programs) = (Built::default(), HashMap::<_, Vec<_>>::new());
    for target in targets {
        match &target.source {
            Source::Generated(program, cfg) => {
                programs.entry(*cfg).or_default().push(program.clone())
            }
            _ if built.file.is_some() => {}
            Source::Bootloader => built.file = Some(bootloader::build()?),
            Source::File(path) => built.file = Some(Image::load(path)?),
        }
    }
    let opt_level = opt_level.to_owned().leak();
    for (cfg, programs) in programs {
        let build = Build { opt_level, lto: true, cfg, ..Build::CORTEX_M4 };
        built.generated.insert(cfg, build.compile(programs.into_iter())?);
    }
    Ok(built)
}
