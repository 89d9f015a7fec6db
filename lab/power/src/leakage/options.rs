//! The command line of `leakage`.

use std::path::PathBuf;

use catalogue::Filter;
use clap::builder::{EnumValueParser, RangedU64ValueParser};
use emulator::Threads;
use results::paths;
use results::welch::FEWEST_TRACES;

use super::measure::welch::MOST_TRACES;
use super::setting::Setting;
use crate::replay::Channel;

// In words.
const FULL_WINDOW: usize = 1_000;
const QUICK_WINDOW: usize = 300;

/// The choices that a finished image has already made. `--matrix` makes all but the first.
const BUILD: [&str; 6] = ["core", "opt_level", "lto", "generator", "key_bytes", "odd_addresses"];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub filter: Filter,
    /// Test the ciphers on up to 1,024 traces a class, and leave out the rarer types unless named
    #[arg(long)]
    pub quick: bool,
    /// Make the published run, which varies every build choice but the core
    #[arg(long, conflicts_with_all = ["quick", "fixed_key"], conflicts_with_all = &BUILD[1..])]
    pub matrix: bool,
    /// Test your own Cortex-M or RV32 code instead; docs/lab.md describes its entry point
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["Filter", "matrix", "report", "bootloader"], conflicts_with_all = BUILD)]
    pub elf: Option<PathBuf>,
    /// Let that code's input lie in flash
    #[arg(long, requires = "elf")]
    pub flash: bool,
    /// The channels on which that code must not leak [default: all]
    #[arg(long, value_name = "LIST", requires = "elf", value_delimiter = ',')]
    #[arg(value_parser = EnumValueParser::<Channel>::new())]
    pub channels: Option<Vec<Channel>>,
    /// Test this build of examples/bootloader instead, with its key in flash
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["Filter", "matrix", "report"], conflicts_with_all = BUILD)]
    pub bootloader: Option<PathBuf>,
    /// Traces in each class [default: 10,000]
    #[arg(long, value_name = "N", conflicts_with = "quick")]
    #[arg(value_parser = clap::value_parser!(u32).range(FEWEST_TRACES as i64..=MOST_TRACES as i64))]
    pub traces: Option<u32>,
    /// Run the pair test and the search for equal masks also where they are not claimed
    #[arg(long)]
    pub pairs: bool,
    /// Run the interrupt test also where it is not claimed
    #[arg(long)]
    pub interrupts: bool,
    /// How many words apart a pair may be [default: 1,000, and 300 with --quick]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 24))]
    window: Option<usize>,
    /// Keep each saved result that has enough traces, where the code has not changed
    #[arg(long, conflicts_with = "export")]
    pub resume: bool,
    /// Run nothing, and report the saved results
    #[arg(long, conflicts_with_all = ["resume", "export", "traces"])]
    pub report: bool,
    /// Where results are saved [default: target/lab/leakage, or leakage-quick]
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Where the plots go [default: the results folder]
    #[arg(long, value_name = "DIR")]
    pub charts: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub export: super::export::Options,
    #[command(flatten)]
    pub setting: Setting,
}

impl Options {
    pub fn folder(&self, setting: &Setting) -> PathBuf {
        let name = if self.quick { "leakage-quick" } else { "leakage" };
        self.results.clone().unwrap_or_else(|| paths::output().join(name)).join(setting.folder())
    }

    pub fn window(&self) -> usize {
        self.window.unwrap_or(if self.quick { QUICK_WINDOW } else { FULL_WINDOW })
    }
}
