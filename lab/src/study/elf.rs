//! The cost of one call in somebody else's image, from `--elf`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use emulator::cost::Cost;
use emulator::device::DATA;
use emulator::firmware::{Contents, Image};
use emulator::machine::{Machine, Masks, POOL};
use results::units::grouped;
use results::{Random, Table};

/// As much as `leakage --elf` gives to each of its input and its output.
const BUFFER_LEN: u32 = 64 << 10;
const RUNS: u64 = 4;

#[derive(clap::Args)]
#[group(id = "Elf")]
pub struct Options {
    /// Measure a call in your own image instead; docs/lab.md describes its arguments
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["Filter", "all_shares", "opt_level", "lto", "profile", "charts"])]
    #[arg(conflicts_with_all = ["core", "check_baseline", "update_baseline"])]
    elf: Option<PathBuf>,
    /// The function of that image to call
    #[arg(long, value_name = "NAME", default_value = "leakage_entry", requires = "elf")]
    entry: String,
}

impl Options {
    /// Measures and prints, if there is an image.
    pub fn run(&self, is_tsv: bool) -> Option<Result<()>> {
        let path = self.elf.as_ref()?;
        Some(Image::load(path).and_then(|image| report(&image, &self.entry, is_tsv)))
    }
}

fn report(image: &Image, entry: &str, is_tsv: bool) -> Result<()> {
    image.entry(entry).context("`--entry` names the function to call")?;
    let costs = (0..RUNS).map(|seed| call(image, entry, seed)).collect::<Result<Vec<_>>>()?;
    let most = |figure: fn(&Cost) -> u64| costs.iter().map(figure).fold(0, u64::max);
    let (cycles, random_bytes) = (most(|it| it.cycles), most(|it| it.random_bytes));
    let stack = most(|it| it.stack);
    let ram = stack + image.size(Contents::Statics) as u64;
    // Statics that do not start as zeros have a copy in ROM.
    let statics = image.sections.iter().filter(|it| it.contents == Contents::Statics);
    let copied = statics.filter(|it| it.bytes.iter().any(|&byte| byte != 0));
    let rom = (image.rom() + copied.map(|it| it.bytes.len()).sum::<usize>()) as u64;

    if is_tsv {
        println!("cycles\trandom_bytes\tram\trom\n{cycles}\t{random_bytes}\t{ram}\t{rom}");
    } else {
        let header = "Instructions,Estimated cycles,Random bytes,RAM,Of it stack,ROM";
        let mut table = Table::new(header.split(','));
        table.row([most(|it| it.instructions), cycles, random_bytes, ram, stack, rom].map(grouped));
        table.print(&format!("One call of `{entry}`, and the ROM of the whole image"));
    }
    if costs.iter().any(|cost| cost.cycles != cycles) {
        eprintln!(
            "warning: the cycles vary with the input or the masks; this is the most of {RUNS}"
        );
    }
    Ok(())
}

/// On a random input.
fn call(image: &Image, entry: &str, seed: u64) -> Result<Cost> {
    let (machine, mut random) = (Machine::new(image)?, Random::new(seed));
    machine.bus.store(DATA, &random.bytes(BUFFER_LEN as usize));
    machine.bus.set_masks(Masks::Seeded(random.word()));
    Cost::of_foreign_call(&machine, entry, &[DATA, DATA + BUFFER_LEN, POOL])
}
