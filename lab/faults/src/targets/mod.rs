//! What is attacked, and what is claimed for it.

mod bootloader;
pub mod foreign;
mod library;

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
    Generated(Program),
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

pub struct Built {
    generated: Images,
    file: Option<Image>,
}

impl Built {
    /// `build` is for the generated programs.
    pub fn new(targets: &[Target], build: Build) -> Result<Self> {
        let (mut programs, mut file) = (Vec::new(), None);
        for target in targets {
            match &target.source {
                Source::Generated(program) => programs.push(program.clone()),
                _ if file.is_some() => {}
                Source::Bootloader => file = Some(bootloader::build()?),
                Source::File(path) => file = Some(Image::load(path)?),
            }
        }
        Ok(Self { generated: build.compile(programs)?, file })
    }

    pub fn of(&self, target: &Target) -> Result<&Image> {
        match &target.source {
            Source::Generated(program) => self.generated.get(program),
            _ => self.file.as_ref().context("its image was not loaded"),
        }
    }
}
