//! Where the cycles of a call go.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use catalogue::Subject;
use emulator::cost::{INPUT, MASKS, key_shares};
use emulator::device::Direction::{Decrypt, Encrypt};
use emulator::device::{Device, Operation};
use emulator::firmware::{Image, Interface};
use emulator::machine::{Observer, SP, STACK_TOP, Step};
use results::Table;
use results::units::grouped;

const MOST_FUNCTIONS: usize = 25;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Call {
    Key,
    Encrypt,
    Decrypt,
    /// Encrypting two blocks, where the study measures that
    Pair,
}

#[derive(Clone, Copy, Default)]
struct Use {
    cycles: u64,
    instructions: u64,
    transfers: u64,
    stack_transfers: u64,
}

impl Use {
    fn add(&mut self, other: Self) {
        self.cycles += other.cycles;
        self.instructions += other.instructions;
        self.transfers += other.transfers;
        self.stack_transfers += other.stack_transfers;
    }
}

/// By instruction address.
#[derive(Default)]
struct Profile(BTreeMap<u32, Use>);

impl Observer for Profile {
    fn step(&mut self, step: &Step) {
        let stack = step.before.r[SP].min(step.after.r[SP])..STACK_TOP;
        let on_stack = step.transfers.iter().filter(|&address| stack.contains(address));
        self.0.entry(step.address()).or_default().add(Use {
            cycles: step.cycles,
            instructions: 1,
            transfers: step.transfers.len() as u64,
            stack_transfers: on_stack.count() as u64,
        });
    }
}

/// Profiles those of `calls` that the study measures through `interface`.
pub fn print(calls: &[Call], subject: Subject, image: &Image, interface: Interface) -> Result<()> {
    for &call in calls.iter().filter(|&&it| (it == Call::Pair) == (interface == Interface::Batch)) {
        let operation = match call {
            Call::Key => None,
            Call::Encrypt => Some(Operation::One(Encrypt)),
            Call::Decrypt => Some(Operation::One(Decrypt)),
            Call::Pair => Some(Operation::Batch(Encrypt, 2)),
        };
        let mut device = Device::new(image)?;
        let mut profile = Profile::default();
        let key = if interface == Interface::InPlace { key_shares(subject) } else { INPUT.into() };
        device.set_key(&key, MASKS, &mut profile)?;
        if let Some(operation) = operation {
            profile.0.clear();
            device.run(operation, &INPUT.repeat(operation.blocks()), &mut profile)?;
        }
        let name = operation.map_or("key setup", Operation::name);
        let [linked, inlined] = by_function(&profile, image)?;
        let total = linked.values().map(|used| used.cycles).sum();
        table(linked, total).print(&format!("{subject}, {name}: {}", image.path.display()));
        table(inlined, total).print("Inlined into those, each with what it inlines in turn");
    }
    Ok(())
}

/// The totals of the functions that the linker sees, and of the inlined ones.
fn by_function(profile: &Profile, image: &Image) -> Result<[BTreeMap<String, Use>; 2]> {
    let [mut linked, mut inlined] = [BTreeMap::<_, Use>::new(), BTreeMap::new()];
    let addresses: Vec<_> = profile.0.keys().copied().collect();
    for (mut frames, &used) in image.frames(&addresses)?.into_iter().zip(profile.0.values()) {
        if let Some(outermost) = frames.pop() {
            linked.entry(outermost.function).or_default().add(used);
        }
        let ours = frames.into_iter().filter(|frame| !frame.is_from_core());
        for function in ours.map(|frame| frame.function).collect::<BTreeSet<_>>() {
            inlined.entry(function).or_default().add(used);
        }
    }
    Ok([linked, inlined])
}

fn table(functions: BTreeMap<String, Use>, total_cycles: u64) -> Table {
    let mut functions: Vec<_> = functions.into_iter().collect();
    functions.sort_by_key(|(_, used)| std::cmp::Reverse(used.cycles));
    let mut table = Table::new("Function,Share,Cycles,Instr.,Accesses,To stack".split(','));
    for (function, used) in functions.into_iter().take(MOST_FUNCTIONS) {
        let share = format!("{:.1}%", 100.0 * used.cycles as f64 / total_cycles as f64);
        let counts = [used.cycles, used.instructions, used.transfers, used.stack_transfers];
        table.row([function, share].into_iter().chain(counts.map(grouped)));
    }
    table
}
