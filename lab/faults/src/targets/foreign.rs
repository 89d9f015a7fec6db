//! A whole image, with its inputs in files: a user's from `--elf`, or the bootloader.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use emulator::machine::POOL;
use results::Random;

use super::{Source, Target};
use crate::campaign::Job;
use crate::claims::Claim;
use crate::program::Program;
use crate::stage::{Device, Draw, Expected, Stage};

/// No Cortex-M has more memory in one piece.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Your own image (a PLACE is a symbol, or an address such as 0x8000)")]
pub struct Options {
    /// Test this linked image, whose input must be a forgery
    #[arg(long, value_name = "FILE", requires = "never")]
    elf: Option<PathBuf>,
    /// A function that a forgery must not reach, or a peripheral's register that it must not write
    #[arg(long, value_name = "PLACE", requires = "elf")]
    never: Vec<String>,
    /// Call this function, with a pointer to random words, instead of starting at reset
    #[arg(long, value_name = "PLACE", requires = "elf")]
    entry: Option<String>,
    /// A function that ends a run, for code that neither returns nor exits
    #[arg(long, value_name = "PLACE", requires = "elf")]
    end: Vec<String>,
    /// Put a file in memory
    #[arg(long, value_name = "PLACE=FILE", requires = "elf", value_parser = assignment)]
    load: Vec<(String, PathBuf)>,
    /// The same for the key's shares, which the search for prepared forgeries replaces
    #[arg(long, value_name = "PLACE=FILE", requires_all = ["elf", "tag"], value_parser = assignment)]
    key: Option<(String, PathBuf)>,
    /// Where that search writes its tags
    #[arg(long, value_name = "PLACE", requires = "key")]
    tag: Option<String>,
    /// The length of a tag
    #[arg(long, value_name = "N", default_value_t = 16, requires = "tag")]
    #[arg(value_parser = clap::value_parser!(u32).range(4..=16))]
    tag_bytes: u32,
}

fn assignment(text: &str) -> Result<(String, PathBuf)> {
    let (place, file) = text.split_once('=').context("it needs the form PLACE=FILE")?;
    Ok((place.into(), file.into()))
}

impl Options {
    pub fn target(&self) -> Result<Option<Target>> {
        let Some(elf) = &self.elf else { return Ok(None) };
        let read = |(place, path): &(String, PathBuf)| {
            let context = || format!("cannot read {}", path.display());
            let len = fs::metadata(path).with_context(context)?.len();
            ensure!(
                (1..=LARGEST_FILE).contains(&len),
                "{} is empty, or over 64 MiB",
                path.display()
            );
            Ok(Contents { place: place.clone(), bytes: fs::read(path).with_context(context)? })
        };
        let job = WholeImage {
            entry: self.entry.clone(),
            never: self.never.clone(),
            ends: self.end.clone(),
            files: self.load.iter().map(read).collect::<Result<_>>()?,
            key: self.key.as_ref().map(read).transpose()?,
            tag: self.tag.clone().map(|place| (place, self.tag_bytes)),
        };
        let name = elf.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Some(Target {
            words: vec!["elf".into(), name.into()],
            source: Source::File(elf.clone()),
            job: Box::new(job),
            claims: vec![Claim::AcceptsNothing],
            one_in: 1,
            thinning: 1,
        }))
    }
}

pub struct Contents {
    pub place: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct WholeImage {
    pub entry: Option<String>,
    pub never: Vec<String>,
    pub ends: Vec<String>,
    pub files: Vec<Contents>,
    pub key: Option<Contents>,
    /// Its place and its length.
    pub tag: Option<(String, u32)>,
}

impl Job for WholeImage {
    fn stage(&self, program: &Program, draw: Draw) -> Result<Stage> {
        let mut stage = match &self.entry {
            None => Stage::at_reset(program, draw.masks)?,
            Some(entry) => {
                let mut stage = Stage::for_calls(program, draw.masks);
                stage.call(program.locate(entry)?, &[POOL]);
                stage
            }
        };
        for Contents { place, bytes } in self.files.iter().chain(&self.key) {
            let start = program.locate(place)?;
            let fits = start.checked_add(bytes.len() as u32 + 4).is_some();
            ensure!(fits, "the file for `{place}` goes past the end of memory");
            stage.board.load(start, bytes);
        }
        if let (Some(key), Device::Other) = (&self.key, draw.device) {
            let other = Random::new(draw.inputs).bytes(key.bytes.len());
            stage.board.load(program.locate(&key.place)?, &other);
        }
        if let Some((place, len)) = &self.tag {
            let start = program.locate(place)?;
            let is_there = |address| stage.board.find(address).is_some();
            let end = start.checked_add(*len).filter(|&end| (start..end).all(is_there));
            let end = end.with_context(|| format!("nothing is loaded at `{place}`"))?;
            stage.tag = Some(Expected::Sent(start..end));
        }
        for place in &self.never {
            let address = program.locate(place)?;
            ensure!(
                stage.board.instruction(address).is_some() || stage.board.find(address).is_none(),
                "`--never {place}` must name a function or a peripheral's register, but it is memory"
            );
            stage.forbid(address);
        }
        for place in &self.ends {
            stage.end_at(program.locate(place)?);
        }
        Ok(stage)
    }
}
