//! Checks that the Cortex-M code does the same for every key and block.

mod operands;
mod record;

use anyhow::{Result, ensure};
use catalogue::{Addresses, Batches, Cipher, Filter, Properties, Purpose, Subject, Variant};
use emulator::device::Direction::{Decrypt, Encrypt};
use emulator::device::{Device, Operation};
use emulator::firmware::{Build, Generator, Image, Interface, Processor, Program};
use emulator::machine::Masks;
use emulator::{Coverage, Reference, Threads};
use rayon::prelude::*;
use results::units::grouped;
use results::{Random, Table};

use operands::OperandTable;
use record::{Channel, Record};

const CORTEX_M0: &str = Processor::CortexM0.build().target;
const BUILDS: [Build; 4] = [
    Build::CORTEX_M4,
    Build { opt_level: "s", ..Build::CORTEX_M4 },
    Build { target: CORTEX_M0, ..Build::CORTEX_M4 },
    Build { target: CORTEX_M0, opt_level: "s", ..Build::CORTEX_M4 },
];

/// For each key length: all zeros, all ones, and then random secrets, more often in short code.
const FEWEST_RUNS: usize = 3;
const MOST_RUNS: usize = 16;
const INSTRUCTIONS_FOR_ALL_RUNS: usize = 300_000;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy)]
enum Target {
    Cipher(Subject),
    /// Firmware that branches and divides on its input, which no `Table` need do.
    VariableTime,
}

impl Target {
    fn all() -> Vec<Self> {
        use Variant::{Bitsliced, Default, Masked, Table};
        let mut subjects = Subject::listed();
        subjects.retain(|it| {
            it.variant.properties().purpose != Purpose::Study && it.variant.shares() <= 3
        });
        // `Checked` is the same code over every cipher.
        subjects.retain(|it| it.variant != Variant::Checked || it.cipher == Cipher::Serpent);
        // Serpent's classic form is already a circuit, so it is no control.
        subjects.retain(|&subject| subject != Subject::new(Cipher::Serpent, Table));
        for block in [20, 24, 28, 32] {
            let wide = |variant| Subject { cipher: Cipher::Rijndael, variant, block };
            subjects.extend([Default, Bitsliced, Masked(2)].map(wide));
        }
        subjects.into_iter().map(Self::Cipher).chain([Self::VariableTime]).collect()
    }

    fn words(self) -> Vec<String> {
        match self {
            Self::Cipher(subject) => subject.tags(),
            Self::VariableTime => vec!["variable-time".into()],
        }
    }

    fn program(self) -> Program {
        match self {
            Self::Cipher(subject) => Program::cipher(subject, Interface::Batch, Generator::Pool),
            Self::VariableTime => Program::new("variable-time", "variable_time!();\n"),
        }
    }

    /// The channels on which a control must be caught.
    fn must_vary(self, build: Build) -> &'static [Channel] {
        match self {
            // This core divides in software, with branches.
            Self::VariableTime if build.target == CORTEX_M0 => &[Channel::Branches],
            Self::VariableTime => &[Channel::Branches, Channel::Divides],
            Self::Cipher(subject) => match (subject.variant, subject.cipher) {
                (Variant::Table, Cipher::Rc6) => &[Channel::Multiplies, Channel::Shifts],
                (Variant::Table, _) => &[Channel::Addresses],
                _ => &[],
            },
        }
    }

    fn must_not_vary(self) -> &'static [Channel] {
        match self {
            Self::VariableTime => &[],
            Self::Cipher(subject) => match subject.variant.properties() {
                Properties { addresses: Addresses::Secret, .. } => &[],
                Properties { batches: Batches::Planes, .. } => &Channel::ALL,
                _ => &[Channel::Branches, Channel::Addresses, Channel::Divides],
            },
        }
    }

    /// Each key length, with the calls that follow its setup.
    fn calls(self, image: &Image) -> Result<Vec<(usize, Vec<Operation>)>> {
        let one = [Encrypt, Decrypt].map(Operation::One).to_vec();
        let Self::Cipher(subject) = self else { return Ok(vec![(16, one)]) };
        let blocks = Coverage::find(subject, 16, 1, image)?.batch;
        let batch = [Encrypt, Decrypt].map(|direction| Operation::Batch(direction, blocks));
        let all = [&one[..], &batch].concat();
        // Only the rounds of Rijndael and Twofish depend on the length of the key.
        let (lengths, operations): (&[_], _) = match (subject.cipher, subject.variant) {
            (Cipher::Rijndael, Variant::Compact) => (&[24, 32], one),
            (Cipher::Rijndael, _) => (&[20, 24, 28, 32], one),
            (Cipher::Twofish, Variant::Default | Variant::Bitsliced) => (&[21, 32], all.clone()),
            (Cipher::Twofish, _) => (&[21, 32], one),
            (Cipher::Serpent | Cipher::Rc6, _) => (&[21, 32], Vec::new()),
            (Cipher::Mars, _) => (&[56], Vec::new()),
        };
        Ok([(16, all)]
            .into_iter()
            .chain(lengths.iter().map(|&it| (it, operations.clone())))
            .collect())
    }
}

/// What comparing the runs of one image showed.
#[derive(Default)]
struct Comparison {
    instructions: u64,
    /// For each `Channel`, a call and an instruction that depend on a secret.
    varies: [Option<(&'static str, u32)>; 5],
}

impl Comparison {
    fn new(target: Target, image: &Image) -> Result<Self> {
        let mut comparison = Self::default();
        let (operands, mut device) = (OperandTable::new(image), Device::new(image)?);
        for (key_len, operations) in target.calls(image)? {
            let mut record =
                |run| record(target, &mut device, &operands, key_len, &operations, run);
            let first = record(0)?;
            let length: usize = first.iter().map(|(_, record)| record.instructions()).sum();
            for run in 1..(INSTRUCTIONS_FOR_ALL_RUNS / length).clamp(FEWEST_RUNS, MOST_RUNS) as u64
            {
                for ((call, ours), (_, theirs)) in first.iter().zip(record(run)?) {
                    comparison.instructions += theirs.instructions() as u64;
                    for (channel, varies) in Channel::ALL.into_iter().zip(&mut comparison.varies) {
                        *varies =
                            varies.or(ours.difference(&theirs, channel).map(|at| (*call, at)));
                    }
                }
            }
        }
        Ok(comparison)
    }

    fn check(&self, target: Target, build: Build, image: &Image) -> Result<()> {
        for &channel in target.must_vary(build) {
            let caught = self.varies[channel as usize].is_some();
            ensure!(caught, "the control's secret {} was not caught", channel.name());
        }
        for &channel in target.must_not_vary() {
            if let Some((call, address)) = self.varies[channel as usize] {
                let (channel, place) = (channel.name(), image.describe(address));
                anyhow::bail!(
                    "a secret {channel} in {call}, at {place}\n    of {}",
                    image.path.display()
                );
            }
        }
        Ok(())
    }
}

/// Makes the calls with the secrets of one run, and checks their results.
fn record<'a>(
    target: Target,
    device: &mut Device,
    operands: &'a OperandTable,
    key_len: usize,
    operations: &[Operation],
    run: u64,
) -> Result<Vec<(&'static str, Record<'a>)>> {
    let mut random = Random::new(run << 8 | key_len as u64);
    let masks = if run == 0 { Masks::Zero } else { Masks::Seeded(random.word()) };
    let mut secret = |len| match run {
        0 => vec![0; len],
        1 => vec![0xff; len],
        _ => random.bytes(len),
    };
    let key = secret(key_len);
    let mut setup = Record::new(operands);
    device.set_key(&key, masks, &mut setup)?;
    let mut records = vec![("key setup", setup)];
    for &operation in operations {
        let subject = if let Target::Cipher(subject) = target { Some(subject) } else { None };
        let data = secret(subject.map_or(16, |subject| subject.block) * operation.blocks());
        let mut record = Record::new(operands);
        let output = device.run(operation, &data, &mut record)?;
        if let Some(subject) = subject {
            Reference::new(subject, &key)?.check(operation, &data, &output)?;
        }
        records.push((operation.name(), record));
    }
    Ok(records)
}

fn build_tags(build: Build) -> [String; 2] {
    [build.target.replace("-none-eabi", ""), format!("opt-{}", build.opt_level)]
}

pub fn run(options: &Options) -> Result<()> {
    options.threads.start()?;
    let all = BUILDS.iter().flat_map(|&build| Target::all().into_iter().map(move |it| (build, it)));
    let all = all.filter(|(build, target)| match *target {
        Target::Cipher(subject) if build.target == CORTEX_M0 => {
            Processor::CortexM0.supports(subject)
        }
        _ => true,
    });
    let tags =
        |&(build, target): &(Build, Target)| [&target.words()[..], &build_tags(build)].concat();
    let chosen = options.filter.select(all.collect(), tags)?;

    let mut table =
        Table::new("Type,Build,Depends on secrets,Verdict,Instructions compared".split(','));
    let mut failures = 0;
    for cases in chosen.chunk_by(|a, b| a.0 == b.0) {
        let images = cases[0].0.compile(cases.iter().map(|(_, target)| target.program()))?;
        let results = cases.par_iter().map(|&(build, target)| {
            let image = images.get(&target.program())?;
            let comparison = Comparison::new(target, image)?;
            anyhow::Ok((comparison.check(target, build, image), comparison))
        });
        for (&(build, target), result) in cases.iter().zip(results.collect::<Vec<_>>()) {
            let (check, found) = result.unwrap_or_else(|error| (Err(error), Comparison::default()));
            let (name, build_name) = (target.words().join(" "), build_tags(build).join(" "));
            let verdict = match check {
                Ok(()) if target.must_vary(build).is_empty() => "passes",
                Ok(()) => "control, caught",
                Err(error) => {
                    eprintln!("{name}, {build_name}: {error:#}");
                    failures += 1;
                    "FAILS"
                }
            };
            let varying =
                Channel::ALL.into_iter().filter(|&it| found.varies[it as usize].is_some());
            let varying = varying.map(Channel::name).collect::<Vec<_>>().join(", ");
            table.row([name, build_name, varying, verdict.into(), grouped(found.instructions)]);
        }
    }
    table.print("Runs with different keys, data and masks, compared instruction by instruction");
    ensure!(failures == 0, "{failures} of {} checks failed", chosen.len());
    println!("All {} checks passed.", chosen.len());
    Ok(())
}
