//! Messerges' smart-card study, repeated on an emulated core.

mod baseline;
mod chart;
mod elf;
mod measure;
mod packet;
mod profile;
mod report;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use catalogue::{Cipher, Filter, Power, Purpose, Subject, Variant};
use emulator::cost::{self, Row};
use emulator::firmware::{Build, Generator, Images, Interface, Processor, Program};
use results::paths;

use crate::generator;
use measure::{MaskRng, Rows};
use packet::Packet;

const MOST_SHARES: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    filter: Filter,
    /// Print only the main figures, separated by tabs
    #[arg(long)]
    tsv: bool,
    /// Add 5 to 8 shares, as a run without a filter, `--tsv` or `--check-baseline` does
    #[arg(long)]
    all_shares: bool,
    /// The emulated core
    #[arg(long, value_enum, default_value_t)]
    core: Processor,
    /// Build the firmware for speed (3) or for size (s, z)
    #[arg(long, value_name = "LEVEL", default_value = "3")]
    #[arg(value_parser = Build::opt_level_parser(&["3", "s", "z"]))]
    opt_level: &'static str,
    /// Build the firmware with link-time optimisation
    #[arg(long)]
    lto: bool,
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
    #[command(flatten)]
    elf: elf::Options,
}

impl Options {
    /// The whole baseline takes long to build. Its check leaves out the images that add least:
    /// those with over four shares, those with `MaskRng` and over two, and `Checked` but for AES.
    fn is_short_check(&self) -> bool {
        self.check_baseline
            && self.filter.is_empty()
            && !(self.tsv || self.all_shares || self.charts.is_some())
    }

    fn is_whole_study(&self) -> bool {
        self.filter.is_empty() && !self.tsv && !self.is_short_check()
    }

    fn links_mask_rng(&self, subject: Subject) -> bool {
        subject.variant.is_masked() && (subject.variant.shares() == 2 || !self.is_short_check())
    }

    fn subjects(&self) -> Result<Vec<Subject>> {
        let more = (5..=MOST_SHARES).map(Variant::Masked).filter(|variant| {
            self.all_shares || self.is_whole_study() || self.filter.names(&variant.to_string())
        });
        let variants: Vec<_> = Variant::ALL.iter().copied().chain(more).collect();
        let mut subjects = Subject::all(&variants);
        subjects.retain(|&subject| self.core.supports(subject));
        subjects.retain(|it| {
            !self.is_short_check()
                || it.variant != Variant::Checked
                || it.cipher == Cipher::Rijndael
        });
        Ok(self.filter.select(subjects, Subject::tags)?)
    }

    /// The types that the firmware guide offers. The short check takes only the cheapest AES.
    fn seals_packets(&self, subject: Subject) -> bool {
        let (properties, is_aes) =
            (subject.variant.properties(), subject.cipher == Cipher::Rijndael);
        let is_framed = properties.power == Power::Frames && properties.purpose == Purpose::Defence;
        match self.is_short_check() {
            true => is_aes && subject.variant == Variant::Hardened,
            false => is_framed || (is_aes && subject.variant == Variant::Masked(3)),
        }
    }
}

/// One thing to measure.
#[derive(Clone, Copy)]
enum Job {
    Cipher(Subject, Interface),
    Packet(Subject),
    MaskRng,
}

impl Job {
    /// A cipher's second, if it has one, is its first with `MaskRng` for the pool.
    fn programs(self, options: &Options) -> Vec<Program> {
        let (subject, interface) = match self {
            Self::Cipher(subject, interface) => (subject, interface),
            Self::Packet(subject) => {
                return vec![Program::cipher(subject, Interface::Packet, Generator::MaskRng)];
            }
            Self::MaskRng => {
                return vec![Program::new("mask-rng", "mask_rng!();\n"), generator::program()];
            }
        };
        let mask_rng = options.links_mask_rng(subject).then_some(Generator::MaskRng);
        let generators = [Generator::Pool].into_iter().chain(mask_rng);
        generators.map(|it| Program::cipher(subject, interface, it)).collect()
    }

    fn run(self, images: &Images, options: &Options, rows: &mut Rows) -> Result<()> {
        let programs = self.programs(options);
        let image = images.get(&programs[0])?;
        let firmware = (image, programs.get(1).map(|it| images.get(it)).transpose()?);
        match self {
            Self::Cipher(subject, Interface::Batch) => {
                rows.pairs.push((subject, cost::pair(subject, firmware)?));
            }
            Self::Cipher(subject, _) => rows.cost.push(Row::measure(subject, firmware)?),
            Self::Packet(subject) => rows.packets.push(Packet::measure(subject, image)?),
            Self::MaskRng => {
                rows.mask_rng = Some(MaskRng::measure(image, images.get(&programs[1])?)?)
            }
        }
        let Self::Cipher(subject, interface) = self else { return Ok(()) };
        profile::print(&options.profile, subject, image, interface)
    }
}

pub fn run(options: &Options) -> Result<()> {
    if let Some(outcome) = options.elf.run(options.tsv) {
        return outcome;
    }
    let subjects = options.subjects()?;
    let build = Build { opt_level: options.opt_level, lto: options.lto, ..options.core.build() };
    let pairs = subjects.iter().filter(|it| is_measured_in_pairs(it));
    let interface =
        |it: Subject| if it.variant.is_masked() { Interface::InPlace } else { Interface::OneBlock };
    let mut jobs: Vec<_> = subjects.iter().map(|&it| Job::Cipher(it, interface(it))).collect();
    jobs.extend(pairs.map(|&it| Job::Cipher(it, Interface::Batch)));
    jobs.extend(
        subjects.iter().filter(|&&it| options.seals_packets(it)).map(|&it| Job::Packet(it)),
    );
    jobs.extend(subjects.iter().any(|it| it.variant.is_masked()).then_some(Job::MaskRng));
    let images = build.compile(jobs.iter().flat_map(|job| job.programs(options)))?;

    let mut rows = Rows::default();
    let mut failures = 0;
    for job in jobs {
        if let Err(error) = job.run(&images, options, &mut rows) {
            eprintln!("{}: {error:#}", job.programs(options)[0].name);
            failures += 1;
        }
    }

    if options.tsv {
        report::print_tsv(&rows);
    } else {
        report::print(&rows, options.core, build);
    }
    ensure!(failures == 0, "{failures} measurements failed");
    if options.is_whole_study() && options.core == Processor::CortexM4 {
        chart::draw(&rows, &options.charts.clone().unwrap_or(paths::output().join("img")))?;
    }
    if options.update_baseline {
        baseline::update(&rows, options.core, build)?;
    }
    if options.check_baseline {
        baseline::check(&rows, options.core, build)?;
    }
    Ok(())
}

/// Fixsliced AES works on two blocks at once, and that is how others publish its cost.
fn is_measured_in_pairs(subject: &Subject) -> bool {
    let is_masked_circuit = matches!(subject.variant, Variant::Masked(2) | Variant::Hardened);
    subject.cipher == Cipher::Rijndael && (subject.variant == Variant::Default || is_masked_circuit)
}
