//! Following the emulator through the calls of one trace.

use std::hash::{Hash, Hasher};

use anyhow::{Result, bail, ensure};
use emulator::firmware::Image;
use emulator::machine::{LR, Machine, Map, Observer, PC, ROLES, Step};
use rsemu::cpu::arm::v7m::isa::Insn;
use rsemu::cpu::riscv::isa::{self as riscv, Op as RiscVOp};
use rustc_hash::FxHasher;

use super::channel::{Wire, X0};
use super::core::{Core, Exceptions, Unsupported, it_condition};
use super::path::Path;
use super::tape::memory::{Held, Memory};
use super::tape::words::Words;
use super::tape::{Decision, Op, Origin, Source};
use super::{Call, Recording, Trace, Watch, words_of};

/// A longer trace would take many gigabytes.
const MOST_STEPS: usize = 30_000_000;

enum Failure {
    Unsupported,
    Mismatch(u8),
    TooLong,
}

struct Recorder<'a> {
    image: &'a Image,
    core: Core<'a>,
    exceptions: Option<Exceptions<'a>>,
    path: Path,
    code: FxHasher,
    is_entering: bool,
    failure: Option<Failure>,
}

pub fn record<'a>(
    image: &'a Image,
    calls: Vec<Call>,
    trace: &Trace,
    watch: Watch,
) -> Result<Recording<'a>> {
    let (map, machine) = (Map::new(image)?, Machine::new(image)?);
    machine.bus.set_masks(trace.masks);
    let words = watch.words.then(|| Words::new(image));
    let mut recorder = Recorder {
        image,
        core: Core::new(Memory::new(&map, trace.masks), words),
        exceptions: watch.exceptions.then(|| Exceptions::new(image)),
        path: Path::default(),
        code: FxHasher::default(),
        is_entering: true,
        failure: None,
    };
    if watch.masks {
        recorder.core.probes.least_origin = Origin::Masks;
    }

    let (mut inputs, mut input_words) = (trace.inputs.iter(), 0..);
    let (mut starts, mut returned) = (Vec::new(), Vec::new());
    for call in &calls {
        let Core { tape, memory, .. } = &mut recorder.core;
        for (buffer, bytes) in call.inputs.iter().zip(&mut inputs) {
            let words: Vec<_> = words_of(bytes).collect();
            machine.bus.store(buffer.address, bytes);
            for ((address, word), index) in buffer.words().zip(words).zip(&mut input_words) {
                let value = tape.define(Source::Input(index), word, Origin::Inputs);
                memory.store(tape, address.into(), Held { value, since: None });
            }
        }

        starts.push(recorder.path.len() as u32);
        returned.push(recorder.call(&machine, call, &call.words(&returned))?);

        let Core { tape, memory, .. } = &mut recorder.core;
        for address in call.outputs.iter().flat_map(|buffer| buffer.words()) {
            let value = memory.load(tape, address.into()).value;
            let op = Op::Output(tape.slot(value));
            tape.push(op);
        }
    }

    let Recorder { core: Core { tape, probes, words, .. }, path, code, .. } = recorder;
    Ok(Recording {
        image,
        calls,
        starts,
        returned,
        path,
        fingerprint: code.finish(),
        points: probes.points,
        samples: probes.samples as usize,
        words: words.as_ref().map_or(0, Words::count),
        sightings: words.map(|words| words.sightings).unwrap_or_default(),
        tape: tape.finish(),
        map,
    })
}

impl Recorder<'_> {
    fn call(&mut self, machine: &Machine, call: &Call, arguments: &[u32]) -> Result<u32> {
        self.is_entering = true;
        let returned = machine.call(call.function, arguments, self);
        if let Some(failure) = &self.failure {
            let place = self.path.place(self.image, self.core.tape.step);
            match *failure {
                Failure::Unsupported => {
                    bail!("the replay does not support the instruction {place}")
                }
                Failure::Mismatch(register) => bail!(
                    "the replay and the emulator disagree on {} after {place}",
                    Wire::Register(register)
                ),
                Failure::TooLong => bail!("the trace passes {MOST_STEPS} instructions at {place}"),
            }
        }
        let returned = returned?;
        if call.returns_non_zero {
            ensure!(returned != 0, "{} returned an error", call.name);
            let result = if self.image.processor.is_arm() { 0 } else { X0 + ROLES[0].1 as u8 };
            self.core.tape.require(self.core.read(result), Decision::ReturnValue);
        }
        Ok(returned)
    }

    fn follow_arm(&mut self, step: &Step) -> Result<(), Unsupported> {
        let encoding = self.image.encoding(step.address());
        let instruction = decode(encoding, step);
        let is_call = matches!(instruction, Insn::BranchLink { .. } | Insn::Blx { .. });
        let is_made = is_call && step.after.r[PC] != step.address() + Insn::width_of(encoding[0]);
        self.path.push(step.address(), is_made.then_some(step.after.r[LR] & !1));
        (step.address(), encoding).hash(&mut self.code);
        self.core.execute(instruction, step)
    }

    fn follow_riscv(&mut self, step: &Step) -> Result<(), Unsupported> {
        let it = self.image.riscv_instruction(step.address()).expect("the emulator has run it");
        let is_call = matches!(it.op, RiscVOp::Jal | RiscVOp::Jalr) && riscv::rd(it.word) != 0;
        self.path.push(step.address(), is_call.then_some(step.address() + it.len));
        (step.address(), it.word).hash(&mut self.code);
        self.core.execute_riscv(it, step)
    }
}

impl Observer for Recorder<'_> {
    fn step(&mut self, step: &Step) {
        if std::mem::take(&mut self.is_entering) {
            self.core.enter(step.before);
        }
        self.core.tape.step = self.path.len() as u32;
        let is_arm = self.image.processor.is_arm();
        let followed = if is_arm { self.follow_arm(step) } else { self.follow_riscv(step) };
        if let Some(exceptions) = &mut self.exceptions {
            self.core.interrupt(exceptions, step);
        }
        self.failure = match followed {
            Err(Unsupported) => Some(Failure::Unsupported),
            Ok(()) if self.path.len() > MOST_STEPS => Some(Failure::TooLong),
            Ok(()) => self.core.difference(step).map(Failure::Mismatch),
        };
    }

    fn has_seen_enough(&self) -> bool {
        self.failure.is_some()
    }
}

/// In an IT block, 16-bit instructions other than comparisons leave the flags alone.
fn decode([first, second]: [u16; 2], step: &Step) -> Insn {
    let mut instruction = rsemu::cpu::arm::v7m::isa::decode(first, second);
    if Insn::width_of(first) == 2 && it_condition(step.before.xpsr).is_some() {
        match &mut instruction {
            Insn::DataProc { op, s, .. } => *s = op.is_test(),
            Insn::ShiftReg { s, .. } | Insn::Mul { s, .. } => *s = false,
            _ => {}
        }
    }
    instruction
}
