//! The result of a test, saved so that a long run can be done in parts.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};
use results::paths;
use serde::{Deserialize, Serialize};

use crate::leakage::claims::{Claim, Test, Tests};

pub const PLOT_COLUMNS: usize = 200;
/// Stands for an infinite t, which JSON cannot hold.
pub const INFINITE: f32 = 1e9;

/// What one test showed.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub test: Test,
    pub claim: Claim,
    /// The points that are not constant, the pairs, or the words.
    pub tested: u64,
    /// The largest |t| under the first seed, and its limit. Only t-tests have them.
    pub peak: f32,
    pub threshold: f32,
    /// How many stood out under the first seed, and how many of those did so again.
    pub suspects: usize,
    pub repeats: usize,
    /// Where a claim is broken: a text for each place in the source, the earliest first.
    pub sites: Vec<String>,
}

impl Finding {
    pub fn new(test: Test, claim: Claim) -> Self {
        let (tested, peak, threshold, suspects, repeats, sites) = Default::default();
        Self { test, claim, tested, peak, threshold, suspects, repeats, sites }
    }

    pub fn leaks(&self) -> bool {
        self.repeats > 0
    }

    pub fn passes(&self) -> bool {
        match self.claim {
            Claim::NoLeak => !self.leaks(),
            Claim::MustLeak => self.leaks(),
            Claim::Nothing => true,
        }
    }
}

/// The largest first-order |t| in each stretch of the trace: of values, and of all transitions.
pub type Peaks = [Vec<f32>; 2];

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    /// Its row in the summary, which several gadgets share.
    pub title: String,
    /// Of the code that ran.
    pub fingerprint: u64,
    /// In each class.
    pub traces: u32,
    /// In one trace.
    pub instructions: u64,
    /// In words, if the pair test ran.
    pub window: Option<usize>,
    /// The name of each call, and how far into the trace it starts, from 0 to 1.
    pub calls: Vec<(String, f32)>,
    pub peaks: Peaks,
    pub findings: Vec<Finding>,
}

impl Outcome {
    pub fn passes(&self) -> bool {
        self.findings.iter().all(Finding::passes)
    }

    pub fn is_control(&self) -> bool {
        self.findings.iter().any(|finding| finding.claim == Claim::MustLeak)
    }

    pub fn select(&self, tests: Tests) -> Vec<&Finding> {
        self.findings.iter().filter(|finding| tests.contains(finding.test)).collect()
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        paths::write(&paths::result(folder, &self.name, ".json"), serde_json::to_vec(self)?)
    }

    pub fn load(folder: &Path, name: &str) -> Result<Option<Self>> {
        let path = paths::result(folder, name, ".json");
        let parse = || match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            json => anyhow::Ok(Some(serde_json::from_slice(&json?)?)),
        };
        parse().with_context(|| format!("cannot read {}", path.display()))
    }
}
