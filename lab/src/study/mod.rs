//! Messerges' smart-card study, repeated on an emulated Cortex-M4.

mod baseline;
mod chart;
mod measure;
mod profile;
mod report;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use common::messerges;

use crate::filter::Filter;
use crate::firmware::{Build, Image, Interface, Program};
use crate::paths;
use crate::subject::{Cipher, Subject, Variant};
use measure::{Row, Rows};

const MOST_SHARES: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    filter: Filter,
    /// Print only the main figures, separated by tabs
    #[arg(long)]
    tsv: bool,
    /// Add 5 to 8 shares, as a run without a filter or `--tsv` does
    #[arg(long)]
    all_shares: bool,
    /// Show which functions spend the cycles of these calls
    #[arg(long, value_name = "CALL", value_delimiter = ',', conflicts_with = "tsv")]
    profile: Vec<profile::Call>,
    /// Fail if a figure is over 5% above lab/baseline.tsv under the same compiler
    #[arg(long)]
    check_baseline: bool,
    /// Write the figures to lab/baseline.tsv
    #[arg(long, conflicts_with = "check_baseline")]
    update_baseline: bool,
    /// Where a run without a filter puts its charts [default: target/lab/img]
    #[arg(long, value_name = "DIR")]
    charts: Option<PathBuf>,
}

impl Options {
    fn is_whole_study(&self) -> bool {
        self.filter.is_empty() && !self.tsv
    }

    fn subjects(&self) -> Result<Vec<Subject>> {
        let more = (5..=MOST_SHARES).map(Variant::Masked).filter(|variant| {
            self.all_shares || self.is_whole_study() || self.filter.names(&variant.to_string())
        });
        let variants: Vec<_> = Variant::ALL.iter().copied().chain(more).collect();
        self.filter.select(Subject::all(&variants), Subject::tags)
    }
}

/// One image to measure.
enum Job {
    OneBlock(Subject),
    Pair(Subject),
    MaskRng,
}

impl Job {
    fn program(&self) -> Program {
        match *self {
            Self::OneBlock(subject) => Program::cipher(subject, Interface::OneBlock),
            Self::Pair(subject) => Program::cipher(subject, Interface::Batch),
            Self::MaskRng => Program::new("mask-rng", "mask_rng!();\n"),
        }
    }

    fn run(&self, image: &Image, options: &Options, rows: &mut Rows) -> Result<()> {
        match *self {
            Self::OneBlock(subject) => {
                rows.cost.push(Row::measure(subject, image)?);
                profile::print(&options.profile, subject, image, Interface::OneBlock)
            }
            Self::Pair(subject) => {
                rows.pairs.push((subject, measure::pair(subject, image)?));
                profile::print(&options.profile, subject, image, Interface::Batch)
            }
            Self::MaskRng => measure::mask_rng(image).map(|cycles| rows.mask_rng = Some(cycles)),
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let subjects = options.subjects()?;
    let pairs = subjects.iter().copied().filter(is_measured_in_pairs);
    let mut jobs: Vec<_> = subjects.iter().copied().map(Job::OneBlock).collect();
    jobs.extend(pairs.map(Job::Pair));
    jobs.extend(subjects.iter().any(|it| it.variant.is_masked()).then_some(Job::MaskRng));
    let images = Build::CORTEX_M4.compile(jobs.iter().map(Job::program))?;

    let mut rows = Rows::default();
    let mut failures = 0;
    for job in jobs {
        let program = job.program();
        if let Err(error) = images.get(&program).and_then(|it| job.run(it, options, &mut rows)) {
            eprintln!("{}: {error:#}", program.name);
            failures += 1;
        }
    }

    if options.tsv {
        report::print_tsv(&rows);
    } else {
        report::print(&rows);
    }
    ensure!(failures == 0, "{failures} measurements failed");
    if options.is_whole_study() {
        chart::draw(&rows, &options.charts.clone().unwrap_or(paths::output().join("img")))?;
    }
    if options.update_baseline {
        baseline::update(&rows)?;
    }
    if options.check_baseline {
        baseline::check(&rows)?;
    }
    Ok(())
}

/// Fixsliced AES works on two blocks at once, and that is how others publish its cost.
fn is_measured_in_pairs(subject: &Subject) -> bool {
    subject.cipher == Cipher::Rijndael
        && matches!(subject.variant, Variant::Default | Variant::Masked(2))
}
