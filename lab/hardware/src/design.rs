//! A copy of the Verilog in a folder of its own, where the tools run and leave their files.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use results::paths;

use super::tools::Tool;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Spartan2,
    /// With MixColumns and InvMixColumns as two units.
    SeparateMix,
    Ice40,
}

impl Build {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spartan2 => "Spartan-II",
            Self::SeparateMix => "Spartan-II, MixColumns not shared",
            Self::Ice40 => "iCE40 HX8K",
        }
    }

    /// The parameters of `aes_core`.
    pub fn parameters(self) -> [(&'static str, u8); 2] {
        [
            ("SHARED_MIX", (self != Self::SeparateMix).into()),
            ("TWO_WRITE_PORTS", (self != Self::Ice40).into()),
        ]
    }
}

pub struct Design {
    pub build: Build,
    pub folder: PathBuf,
    /// The core's files, in a fixed order, since the order sways synthesis.
    pub modules: Vec<String>,
}

impl Design {
    pub fn new(build: Build) -> Result<Self> {
        Self::in_folder(build, &format!("{build:?}").to_lowercase())
    }

    pub fn in_folder(build: Build, name: &str) -> Result<Self> {
        let source = paths::root().join("lab/hardware");
        let folder = paths::output().join("hardware").join(name);
        let core = source.join("core");
        let mut modules = Vec::new();
        let mut files = vec![source.join("testbench.v"), source.join("spartan2.ys")];
        for entry in fs::read_dir(&core).with_context(|| format!("cannot read {core:?}"))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            modules.extend(name.ends_with(".v").then_some(name));
            files.push(entry.path());
        }
        modules.sort();
        for file in files {
            let contents = fs::read(&file).with_context(|| format!("cannot read {file:?}"))?;
            paths::write(&folder.join(file.file_name().unwrap_or_default()), contents)?;
        }
        Ok(Self { build, folder, modules })
    }

    /// Any of Verilator's warnings is an error.
    pub fn lint(&self) -> Result<()> {
        let mut arguments = ["--lint-only", "-Wall", "aes_core.v"].map(String::from).to_vec();
        arguments.extend(self.build.parameters().map(|(name, value)| format!("-G{name}={value}")));
        Tool::VERILATOR.run(&self.folder, &arguments).map(drop)
    }

    pub fn read(&self, file: &str) -> Result<String> {
        let path = self.folder.join(file);
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write(&self, file: &str, contents: &str) -> Result<()> {
        paths::write(&self.folder.join(file), contents)
    }
}
