//! Messerges' smart-card study, repeated on an emulated Cortex-M4.

mod baseline;
mod chart;
mod floors;
mod measure;
mod messerges;
mod profile;
mod report;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::firmware::{Build, Image, Interface, Program};
use crate::paths;
use crate::subject::{Cipher, Filter, Subject, Variant};
use measure::{Row, Rows};

const VARIANTS: [Variant; 8] = [
    Variant::Table,
    Variant::Default,
    Variant::Bitsliced,
    Variant::Compact,
    Variant::Masked(2),
    Variant::Masked(3),
    Variant::Masked(4),
    Variant::MaskedTable,
];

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
        let variants: Vec<_> = VARIANTS.into_iter().chain(more).collect();
        self.filter.select(Subject::all(&variants), Subject::tags)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let subjects = options.subjects()?;
    let pairs: Vec<_> = subjects.iter().copied().filter(is_measured_in_pairs).collect();
    let mut programs = Vec::new();
    programs.extend(subjects.iter().map(|&it| Program::cipher(it, Interface::OneBlock)));
    programs.extend(pairs.iter().map(|&it| Program::cipher(it, Interface::Batch)));
    if subjects.iter().any(|subject| subject.variant.is_masked()) {
        programs.push(Program::new("mask-rng", "mask_rng!();\n"));
    }
    let mut images = Build::CORTEX_M4.compile(&programs)?.into_iter();

    let mut failures = 0;
    let mut attempt = |name: String, work: &mut dyn FnMut(&Image) -> Result<()>| {
        if let Some(Err(error)) = images.next().map(|image| work(&image?)) {
            eprintln!("{name}: {error:#}");
            failures += 1;
        }
    };
    let mut rows = Rows::default();
    for &subject in &subjects {
        attempt(subject.to_string(), &mut |image| {
            rows.cost.push(Row::measure(subject, image)?);
            profile::print(&options.profile, subject, image, Interface::OneBlock)
        });
    }
    for &subject in &pairs {
        attempt(format!("{subject}, pair"), &mut |image| {
            rows.pairs.push((subject, measure::pair(subject, image)?));
            profile::print(&options.profile, subject, image, Interface::Batch)
        });
    }
    attempt("MaskRng".into(), &mut |image| {
        rows.mask_rng = Some(measure::mask_rng(image)?);
        Ok(())
    });

    if options.tsv {
        report::print_tsv(&rows);
    } else {
        report::print(&rows);
        floors::print(&rows);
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
