//! Where a trial starts, and how its end is judged.

use std::ops::Range;

use anyhow::{Result, bail};
use emulator::machine::POOL;
use results::Random;

use super::cpu::{Board, Cpu, Halt, LR, SP, Trap};
use super::program::{Program, SCRATCH};

const POOL_BYTES: usize = 1 << 20;
/// A call ends at this address, which holds no code.
const RETURN: u32 = 0x2700_0000;
/// The emulator gets through this many in a moment, but a campaign grows with their square.
pub const MOST_INSTRUCTIONS: usize = 10_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Outcome {
    /// The job gave its right output.
    Right,
    /// It ended in order, without accepting its input or finishing its output.
    Refused,
    /// It panicked, took a fault, or went on for ever.
    Stopped,
    Wrong,
    /// It accepted the forgery, or released its plaintext.
    Accepted,
    /// It refused this forgery, but accepts one that was made for this fault without the key.
    Prepared,
}

/// Which key a stage holds. The forgery is the same for both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    First,
    Other,
}

/// All that varies between the stages of one job.
#[derive(Clone, Copy)]
pub struct Draw {
    /// The seed of the keys and of the forgery.
    pub inputs: u64,
    pub masks: u64,
    pub device: Device,
}

/// What a job must give, or must not.
pub enum Output {
    Nothing,
    /// These bytes must be at this address.
    Block(u32, Vec<u8>),
    /// No word of these bytes may be at its place from this address on.
    Plaintext(u32, Vec<u8>),
    /// These bytes must go to the board's port.
    Stream(Vec<u8>),
}

/// What a check compares its result with.
pub enum Expected {
    /// The forgery's own tag, at these addresses.
    Sent(Range<u32>),
    /// The integrity value of a wrapped key.
    Fixed([u8; 8]),
}

pub struct Stage {
    pub board: Board,
    /// r0 to r14.
    registers: [u32; 15],
    start: u32,
    /// Functions that a forgery must not get to.
    forbidden: Vec<u32>,
    /// Addresses at which a run has ended in order.
    ends: Vec<u32>,
    /// A function before which no fault is tried.
    pub faults_from: Option<u32>,
    pub output: Output,
    pub tag: Option<Expected>,
}

impl Stage {
    /// Starts as the processor does.
    pub fn at_reset(program: &Program, masks: u64) -> Result<Self> {
        let (ram, start) = program.reset()?;
        let mut stage = Self::new(program.board(ram.clone()), start);
        stage.registers[usize::from(SP)] = ram.end;
        stage.board.entropy = masks;
        Ok(stage)
    }

    /// Has the lab's own stack and the pool, and needs [`call`](Self::call).
    pub fn for_calls(program: &Program, masks: u64) -> Self {
        let mut stage = Self::new(program.board(SCRATCH), RETURN);
        let random = &mut Random::new(masks);
        stage.board.add_words(POOL, (0..POOL_BYTES / 4).map(|_| random.word() as u32));
        stage.board.entropy = masks;
        stage
    }

    fn new(board: Board, start: u32) -> Self {
        let (forbidden, ends, output) = (Vec::new(), vec![RETURN], Output::Nothing);
        Self {
            board,
            registers: [0; 15],
            start,
            forbidden,
            ends,
            faults_from: None,
            output,
            tag: None,
        }
    }

    /// Makes trials start in an `extern "C"` function.
    pub fn call(&mut self, function: u32, arguments: &[u32]) {
        self.registers[..arguments.len()].copy_from_slice(arguments);
        self.registers[usize::from(SP)] = SCRATCH.end;
        self.registers[usize::from(LR)] = RETURN | 1;
        self.start = function;
    }

    /// Forbids running the code at `address`, or else writing to it.
    pub fn forbid(&mut self, address: u32) {
        if self.board.instruction(address).is_some() {
            self.board.end_at(address);
            self.forbidden.push(address);
        } else {
            self.board.guarded.push(address & !3);
        }
    }

    pub fn end_at(&mut self, address: u32) {
        self.board.end_at(address);
        self.ends.push(address);
    }

    pub fn cpu(&self) -> Cpu<'_, 1> {
        let mut cpu = Cpu::new(&self.board);
        (0..).zip(self.registers).for_each(|(register, word)| cpu.set_register(register, word));
        cpu.pc = self.start;
        cpu
    }

    /// Runs without a fault, and shows the processor to `before` ahead of each instruction.
    pub fn run<'s>(
        &'s self,
        program: &Program,
        mut before: impl FnMut(&mut Cpu<'s, 1>),
    ) -> Result<(Outcome, Cpu<'s, 1>)> {
        let mut cpu = self.cpu();
        for _ in 0..MOST_INSTRUCTIONS {
            let address = cpu.pc;
            before(&mut cpu);
            let end = match (cpu.step_slowly(), cpu.trapped.pop()) {
                (_, Some((_, trap))) => End::Trapped(trap),
                (Err(halt), _) => End::Halted(halt),
                (Ok(()), None) => continue,
            };
            return match self.judge(&cpu, 0, end) {
                Outcome::Stopped => bail!(
                    "with no fault, it panics or faults at {}",
                    program.image.describe(address)
                ),
                outcome => Ok((outcome, cpu)),
            };
        }
        bail!(
            "with no fault, it has not ended after {MOST_INSTRUCTIONS} instructions, and is at {}",
            program.image.describe(cpu.pc)
        )
    }

    /// Runs without a fault, and leaves the memory and the registers as that run did.
    pub fn rehearse(&mut self, program: &Program) -> Result<()> {
        let (_, cpu) = self.run(program, |_| {})?;
        let registers = std::array::from_fn(|register| cpu.register(0, register as u8));
        let words = (0..self.board.words.len()).map(|index| cpu.memory.row(index).0[0]).collect();
        (self.registers, self.board.words) = (registers, words);
        Ok(())
    }

    pub fn judge<const N: usize>(&self, cpu: &Cpu<N>, lane: usize, end: End) -> Outcome {
        let in_order = match end {
            End::Trapped(Trap::Guarded) => return Outcome::Accepted,
            End::Halted(Halt::Arrived(at)) if self.forbidden.contains(&at) => {
                return Outcome::Accepted;
            }
            End::Halted(Halt::Arrived(at)) => self.ends.contains(&at),
            End::Halted(Halt::Exited) => true,
            _ => false,
        };
        let found = |at, right: &[u8]| cpu.memory.bytes(lane, at, right.len()).unwrap_or_default();
        let sent = &cpu.memory.sent[lane];
        match &self.output {
            Output::Plaintext(at, plain) if shares_a_word(plain, &found(*at, plain)) => {
                Outcome::Accepted
            }
            Output::Stream(right) if !right.starts_with(sent) => Outcome::Wrong,
            _ if !in_order => Outcome::Stopped,
            Output::Stream(right) if right == sent => Outcome::Right,
            Output::Stream(_) if claims_success(cpu, lane) => Outcome::Wrong,
            Output::Block(at, right) if *right == found(*at, right) => Outcome::Right,
            Output::Block(..) => Outcome::Wrong,
            _ => Outcome::Refused,
        }
    }
}

#[derive(Clone, Copy)]
pub enum End {
    Halted(Halt),
    Trapped(Trap),
    TimedOut,
}

/// Whether the status is zero in the request to exit that semihosting has just got.
fn claims_success<const N: usize>(cpu: &Cpu<N>, lane: usize) -> bool {
    cpu.memory.read(lane, cpu.register(lane, 1).wrapping_add(4), 4) == Ok(0)
}

fn shares_a_word(a: &[u8], b: &[u8]) -> bool {
    a.chunks_exact(4).zip(b.chunks_exact(4)).any(|(a, b)| a == b)
}
