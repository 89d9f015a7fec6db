//! Single faults in the compiled Cortex-M code. See `docs/faults.md`.

mod batch;
mod campaign;
mod claims;
mod cpu;
mod plan;
mod probe;
mod program;
mod report;
mod stage;
mod targets;
mod trials;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use catalogue::Filter;
use clap::value_parser;
use emulator::Threads;
use emulator::firmware::Build;
use results::paths;

use campaign::Kind;
use claims::{Claim, Flips};
use plan::Effort;
use program::Program;
use stage::Outcome;
use targets::{Target, foreign};

const FULL: Effort = Effort { seeds: 6, one_in: 1, thinning: 1 };
const QUICK: Effort = Effort { seeds: 3, one_in: 32, thinning: 1 };

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    filter: Filter,
    /// Try a sample, on Rijndael and the bootloader
    #[arg(long)]
    quick: bool,
    /// Repeat with this many sets of masks [default: 6, or 3 with --quick]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1000))]
    seeds: Option<u64>,
    /// Try one in N of the flips, and of the skips in rounds and loops [default: 1, or 32 with --quick]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    sample: Option<u64>,
    /// How the crate's own calls are compiled, always with LTO
    #[arg(long, default_value = "s", conflicts_with = "elf")]
    #[arg(value_parser = Build::opt_level_parser(&["1", "2", "3", "s", "z"]))]
    opt_level: &'static str,
    /// Where the lists of source lines go [default: target/lab/faults]
    #[arg(long, value_name = "FOLDER")]
    results: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    foreign: foreign::Options,
}

pub fn run(options: &Options) -> Result<()> {
    options.threads.start()?;
    let usual = if options.quick { QUICK } else { FULL };
    let effort = Effort {
        seeds: options.seeds.unwrap_or(usual.seeds),
        one_in: options.sample.unwrap_or(usual.one_in),
        ..usual
    };
    let targets = match options.foreign.target()? {
        Some(target) => {
            ensure!(options.filter.is_empty(), "`--elf` tests one image, and takes no filter");
            vec![target]
        }
        None => targets::own(&options.filter, options.quick)?,
    };
    let build = Build { opt_level: options.opt_level, lto: true, ..Build::CORTEX_M4 };
    let images = targets::Built::new(&targets, build)?;
    let folder = options.results.clone().unwrap_or_else(|| paths::output().join("faults"));

    let (mut table, mut objections) = (report::table(), Vec::new());
    let (mut controls, mut flips) = (HashMap::new(), BTreeMap::<_, Flips>::new());
    for (index, target @ Target { words, claims, .. }) in targets.iter().enumerate() {
        let (name, image) = (words.join(" "), images.of(target)?);
        eprintln!("[{}/{}] {name}", index + 1, targets.len());
        let (one_in, thinning) = (effort.one_in * target.one_in, target.thinning);
        let effort = Effort { one_in, thinning, ..effort };
        let tally = match campaign::run(&name, &Program::new(image)?, &*target.job, effort) {
            Ok(tally) => tally,
            Err(error) if targets.len() == 1 => {
                return Err(error.context(format!("cannot test `{name}`")));
            }
            Err(error) => {
                objections.push(format!("cannot test `{name}`: {error:#}\n"));
                continue;
            }
        };

        report::add_rows(&mut table, &name, &tally);
        let sites = report::sites(image, &tally, |site| site.outcome >= Outcome::Wrong);
        paths::write(&paths::result(&folder, &name, ".txt"), sites.concat())?;
        objections.extend(claims.iter().filter_map(|&claim| {
            let objection = claim.objection(&tally)?;
            Some(format!("{name}: {objection}\n{}", report::evidence(image, &tally, claim)))
        }));
        let accepted = tally.of(Kind::Flip, Outcome::Accepted);
        if claims.contains(&Claim::FallsToSkips) {
            controls.insert(&words[0], accepted);
        } else if let Some(in_control) = controls.get(&words[0]) {
            let sums = flips.entry(words[1..].join(" ")).or_default();
            sums.accepted += accepted;
            sums.in_controls += in_control;
        }
    }
    let note = format!("The source lines of the last three columns are in {}.", folder.display());
    table.print_with_note("Single faults, simulated on Cortex-M4", &note);
    for (name, sums @ Flips { accepted, in_controls }) in &flips {
        println!("{name}: {accepted} flips were accepted, and {in_controls} in the controls");
        if !sums.are_few(effort.one_in > 1) {
            objections.push(format!("{name}: over a tenth of the controls' flips remain\n"));
        }
    }
    objections.iter().for_each(|objection| print!("\nFAILED {objection}"));
    ensure!(objections.is_empty(), "{} of the claims failed", objections.len());
    Ok(())
}
