//! Checks `MaskRng`'s Cortex-M code against the `chacha20` crate.

use anyhow::{Result, ensure};
use chacha20::rand_core::{Rng, SeedableRng};
use chacha20::{ChaCha8Rng, ChaCha12Rng};
use emulator::device::{DATA, Device};
use emulator::firmware::{Build, Contents, Image, Program};
use emulator::machine::{Masks, Observer, Step};
use results::units::grouped;
use results::{Random, Table};

const BUILDS: [Build; 4] = [
    Build::CORTEX_M4,
    Build { opt_level: "s", ..Build::CORTEX_M4 },
    Build { opt_level: "z", lto: true, ..Build::CORTEX_M4 },
    // This core has no Thumb-2, and runs the portable code.
    Build { target: "thumbv6m-none-eabi", opt_level: "s", ..Build::CORTEX_M4 },
];

/// Enough to cross the 16 KiB at which `fill_bytes` splits its work.
const BYTES: usize = 20 << 10;

/// ChaCha's four words. Any more would be a panic's location, which brings the formatter with it.
const MOST_CONSTANTS: usize = 16;

/// The cost of a call, and the addresses of its instructions and data.
#[derive(Default, PartialEq)]
struct Trace {
    cycles: u64,
    addresses: Vec<u32>,
}

impl Observer for Trace {
    fn step(&mut self, step: &Step) {
        self.cycles += step.cycles;
        self.addresses.push(step.address());
        self.addresses.extend(step.transfers);
    }
}

struct Run {
    seeding: Trace,
    drawing: Trace,
    output: Vec<u8>,
}

fn draw(image: &Image, function: &str, answers: &[u8]) -> Result<Run> {
    let (mut seeding, mut drawing) = Default::default();
    let mut device = Device::new(image)?;
    device.set_key(answers, Masks::Zero, &mut seeding)?;
    device.call(function, BYTES, &mut drawing)?;
    let output = device.machine.bus.load(DATA, BYTES + 4);
    Ok(Run { seeding, drawing, output })
}

/// Whether `function` wrote the stream of `R` for this seed, and nothing else.
fn is_stream<R>(run: &Run, function: &str, answers: &[u8]) -> bool
where
    R: Rng + SeedableRng<Seed = [u8; 32]>,
{
    let mut expected = vec![0; run.output.len()];
    let stream = &mut expected[usize::from(function == "unaligned")..][..BYTES];
    R::from_seed(std::array::from_fn(|i| answers[i])).fill_bytes(stream);
    if function == "words" {
        // The buffer of four blocks is read from its top.
        stream.chunks_mut(256).for_each(|buffer| buffer.as_chunks_mut::<4>().0.reverse());
    }
    run.output == expected
}

pub struct Cycles {
    seeding: u64,
    pub per_byte: f64,
}

pub fn program() -> Program {
    Program::new("generator", "mask_rng_stream!();\n")
}

/// Checks one function of [`program`], and gives its cost.
pub fn check(image: &Image, function: &str) -> Result<Cycles> {
    let mut runs = Vec::new();
    for seed in 0..2 {
        let answers = Random::new(seed).bytes(64);
        let run = draw(image, function, &answers)?;
        ensure!(is_stream::<ChaCha12Rng>(&run, function, &answers), "`{function}` is not ChaCha12");
        ensure!(!is_stream::<ChaCha8Rng>(&run, function, &answers), "the control, ChaCha8, passed");
        runs.push(run);
    }
    let (first, second) = (&runs[0], &runs[1]);
    ensure!(
        first.seeding == second.seeding && first.drawing == second.drawing,
        "the seed changes a branch or an address"
    );
    Ok(Cycles {
        seeding: first.seeding.cycles,
        per_byte: first.drawing.cycles as f64 / BYTES as f64,
    })
}

pub fn run() -> Result<()> {
    let program = program();
    let mut table = Table::new("Build,next_u32,fill_bytes,Unaligned,Seeding,ROM".split(','));
    for build in BUILDS {
        let images = build.compile([program.clone()])?;
        let image = images.get(&program)?;
        ensure!(draw(image, "words", &[7; 64]).is_err(), "a constant seed was accepted");
        ensure!(image.size(Contents::Constants) <= MOST_CONSTANTS, "{build} links a panic message");
        let Cycles { seeding, per_byte: words } = check(image, "words")?;
        let per_byte =
            [words, check(image, "bytes")?.per_byte, check(image, "unaligned")?.per_byte];
        let cells = [build.to_string()].into_iter().chain(per_byte.map(|it| format!("{it:.2}")));
        table.row(cells.chain([seeding, image.rom() as u64].map(grouped)));
    }
    table.print_with_note(
        "MaskRng gives the chacha20 crate's ChaCha12",
        "Estimated Cortex-M4 cycles for a byte and for seeding, and bytes of ROM for all of it.",
    );
    Ok(())
}
