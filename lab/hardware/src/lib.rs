//! The compact FPGA core in `lab/hardware`: linted, simulated against the crate, and synthesised.

mod design;
mod faults;
mod script;
mod simulation;
mod synthesis;
mod tools;

use anyhow::{Context, Result, ensure};
use results::Table;

use design::{Build, Design};
use script::Script;
use simulation::Cycles;
use synthesis::{Cells, Routed};
use tools::Tool;

const KEYS: usize = 1000;
/// The other builds differ from the main one in a single module, so they get a shorter run.
const FEW_KEYS: usize = 40;

/// Chodowiec and Gaj's results. Each of their 222 slices has two LUTs and two flip-flops.
const PAPER: Cells = Cells { luts: 444, shift_registers: 0, flip_flops: 444, block_rams: 3 };
const PAPER_CYCLES: u64 = 46;
const PAPER_MEGAHERTZ: f64 = 60.0;

/// Leaves room for other versions of Yosys.
const MAX_LUTS: u64 = 600;

#[derive(clap::Args)]
pub struct Options {
    /// Only lint and simulate, which needs neither Yosys nor nextpnr
    #[arg(long)]
    check: bool,
    /// Chooses the keys, the blocks, the stalls and the resets
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let needed = if options.check { &Tool::FOR_CHECKS[..] } else { &Tool::ALL[..] };
    let versions = needed.iter().map(|tool| tool.version()).collect::<Result<Vec<_>>>()?;
    println!("{}\n", versions.join("\n"));

    let cycles = check(options.seed)?;
    if options.check { Ok(()) } else { measure(cycles) }
}

fn check(seed: u64) -> Result<Cycles> {
    let (long, short) = (Script::new(seed, KEYS)?, Script::new(seed, FEW_KEYS)?);
    let mut table = Table::new([
        "Build",
        "Keys",
        "Blocks",
        "Resets",
        "Cycles a key",
        "Cycles a block",
        "Latency",
    ]);
    let mut simulate = |build: Build, script: &Script| -> Result<Cycles> {
        let design = Design::new(build)?;
        design.lint()?;
        let cycles = simulation::run(&design, script)?.with_context(|| build.name())?;
        let counts = [script.keys(), script.results().count(), script.resets()];
        let counts = counts.map(|count| count.to_string());
        let times = [cycles.key, cycles.block, cycles.latency].map(|count| count.to_string());
        table.row([build.name().to_string()].into_iter().chain(counts).chain(times));
        Ok(cycles)
    };
    let cycles = simulate(Build::Spartan2, &long)?;
    for build in [Build::SeparateMix, Build::Ice40] {
        ensure!(simulate(build, &short)? == cycles, "{} has another timing", build.name());
    }
    table.print("Simulation against the crate");
    ensure!(cycles.block <= PAPER_CYCLES, "a block takes more than {PAPER_CYCLES} cycles");

    let mut table = Table::new(["Planted fault", "Found as"]);
    for fault in &faults::ALL {
        table.row([fault.name.into(), fault.expose(&short)?.to_string()]);
    }
    table.print("Controls, which must fail");
    Ok(cycles)
}

fn measure(cycles: Cycles) -> Result<()> {
    let shared = synthesis::for_spartan2(&Design::new(Build::Spartan2)?)?;
    let separate = synthesis::for_spartan2(&Design::new(Build::SeparateMix)?)?;
    let Routed { cells: ice40, megahertz } = synthesis::for_ice40(&Design::new(Build::Ice40)?)?;

    let mut table =
        Table::new(["Core", "LUTs", "Flip-flops", "Block RAMs", "Cycles a block", "MHz", "Mbit/s"]);
    for (name, bound, cells, cycles, megahertz) in [
        ("The paper's, Spartan-II", "≤ ", PAPER, PAPER_CYCLES, Some(PAPER_MEGAHERTZ)),
        (Build::Spartan2.name(), "", shared, cycles.block, None),
        (Build::SeparateMix.name(), "", separate, cycles.block, None),
        (Build::Ice40.name(), "", ice40, cycles.block, Some(megahertz)),
    ] {
        let whole = |value: Option<f64>| value.map_or(String::new(), |x| x.floor().to_string());
        table.row([
            name.into(),
            format!("{bound}{}", cells.luts),
            format!("{bound}{}", cells.flip_flops),
            cells.block_rams.to_string(),
            cycles.to_string(),
            whole(megahertz),
            whole(megahertz.map(|megahertz| megahertz * 128.0 / cycles as f64)),
        ]);
    }
    table.print("Size and speed");

    let saved = separate.luts as f64 - shared.luts as f64;
    println!("On Spartan-II, {} of the LUTs are shift registers.", shared.shift_registers);
    println!(
        "Sharing MixColumns saves {saved} LUTs, or {:.0}% of the core with separate units.",
        100.0 * saved / separate.luts as f64,
    );
    ensure!(shared.luts <= MAX_LUTS, "the core takes more than {MAX_LUTS} LUTs");
    ensure!(shared.block_rams <= PAPER.block_rams, "the core takes more RAMs than the paper's");
    Ok(())
}
