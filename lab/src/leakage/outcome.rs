//! The result of a test, saved so that a long run can be done in parts.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::target::Claim;
use crate::paths;

pub const PLOT_COLUMNS: usize = 200;
/// Stands for an infinite t, which JSON cannot hold.
pub const INFINITE: f32 = 1e9;

/// What one model showed.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub claim: Claim,
    /// How many are not constant.
    pub points: usize,
    pub threshold: f32,
    /// The largest |t| in each stretch of the trace, under the first seed.
    pub peaks: Vec<f32>,
    /// How many points were over the threshold.
    pub suspects: usize,
    /// Whether any of them was again under the second seed.
    pub leaks: bool,
    /// Where the strongest of those are.
    pub sites: Vec<String>,
}

impl Finding {
    pub fn peak(&self) -> f32 {
        self.peaks.iter().copied().fold(0.0, f32::max)
    }

    pub fn passes(&self) -> bool {
        match self.claim {
            Claim::NoLeak => !self.leaks,
            Claim::MustLeak => self.leaks,
            Claim::Nothing => true,
        }
    }

    pub fn verdict(&self) -> &'static str {
        match (self.claim, self.leaks) {
            (Claim::NoLeak, true) => "LEAKS",
            (Claim::MustLeak, true) => "leaks, as it must",
            (Claim::MustLeak, false) => "CONTROL NOT CAUGHT",
            (Claim::Nothing, true) => "leaks, no claim",
            (_, false) if self.suspects > 0 => "none repeats",
            (_, false) => "none",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    /// Of the code that ran.
    pub fingerprint: u64,
    /// In each class.
    pub traces: u32,
    /// In one trace.
    pub instructions: u64,
    pub batch: Option<usize>,
    /// The name of each call, and how far into the trace it starts, from 0 to 1.
    pub calls: Vec<(String, f32)>,
    /// By `Model`.
    pub findings: [Finding; 2],
}

impl Outcome {
    pub fn passes(&self) -> bool {
        self.findings.iter().all(Finding::passes)
    }
}

fn path(folder: &Path, name: &str) -> PathBuf {
    paths::result(folder, name, ".json")
}

pub fn save(folder: &Path, name: &str, result: &impl Serialize) -> Result<()> {
    paths::write(&path(folder, name), serde_json::to_vec(result)?)
}

pub fn load<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>> {
    let path = path(folder, name);
    let parse = || match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        json => anyhow::Ok(Some(serde_json::from_slice(&json?)?)),
    };
    parse().with_context(|| format!("cannot read {}", path.display()))
}
