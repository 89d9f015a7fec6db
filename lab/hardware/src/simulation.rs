//! Runs a script in Icarus Verilog, and judges the results and their timing.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result, bail};

use super::design::Design;
use super::script::{Operation, Pace, Script};
use super::tools::Tool;

/// The timing when nothing stalls.
#[derive(Clone, Copy, PartialEq)]
pub struct Cycles {
    /// From a key's first word to that of the next command.
    pub key: u64,
    /// The same for a block.
    pub block: u64,
    /// From a block's first word in to its last word out.
    pub latency: u64,
}

/// What is wrong with a core, as opposed to an error of the tools.
#[derive(Debug)]
pub enum Defect {
    Interface(String),
    Count { what: &'static str, expected: usize, found: usize },
    Result { index: usize },
    Timing { what: &'static str, counts: BTreeSet<u64> },
}

impl fmt::Display for Defect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interface(violation) => f.write_str(violation),
            Self::Count { what, expected, found } => write!(f, "{found} {what}, not {expected}"),
            Self::Result { index } => write!(f, "block {index} differs from the crate's"),
            Self::Timing { what, counts } => write!(f, "the cycles of {what} vary: {counts:?}"),
        }
    }
}

impl std::error::Error for Defect {}

pub fn run(design: &Design, script: &Script) -> Result<Result<Cycles, Defect>> {
    let mut arguments = ["-g2012", "-o", "simulation", "testbench.v"].map(String::from).to_vec();
    let parameters = design.build.parameters();
    arguments.extend(parameters.map(|(name, value)| format!("-Ptestbench.{name}={value}")));
    arguments.extend_from_slice(&design.modules);
    Tool::IVERILOG.run(&design.folder, &arguments)?;

    design.write("script.txt", &script.to_string())?;
    let log = Tool::VVP.run(&design.folder, &["-n", "simulation"])?;
    design.write("log.txt", &log)?;
    Ok(Log::parse(&log).context("cannot read the test bench's output")?.judge(script))
}

#[derive(Default)]
struct Log {
    /// The cycle of each command's first word.
    starts: Vec<u64>,
    /// The cycle of each result's last word, and the result.
    blocks: Vec<(u64, u128)>,
    violation: Option<String>,
}

impl Log {
    fn parse(text: &str) -> Result<Self> {
        let mut log = Self::default();
        for line in text.lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["start", cycle] => log.starts.push(cycle.parse()?),
                ["block", cycle, data] => {
                    log.blocks.push((cycle.parse()?, u128::from_str_radix(data, 16)?));
                }
                ["violation", ref words @ ..] => log.violation = Some(words.join(" ")),
                // Icarus 12 and later say where the simulation ended.
                [_, "$finish", ..] => {}
                _ => bail!("unexpected line: {line}"),
            }
        }
        Ok(log)
    }

    fn judge(self, script: &Script) -> Result<Cycles, Defect> {
        let mut pairs = script.results().zip(&self.blocks);
        if let Some(index) = pairs.position(|(expected, &(_, found))| expected != found) {
            return Err(Defect::Result { index });
        }
        if let Some(violation) = self.violation {
            return Err(Defect::Interface(violation));
        }
        for (what, expected, found) in [
            ("commands", script.commands.len(), self.starts.len()),
            ("results", script.results().count(), self.blocks.len()),
        ] {
            if expected != found {
                return Err(Defect::Count { what, expected, found });
            }
        }
        self.cycles(script)
    }

    /// A command is timed if neither it nor the next one stalls.
    fn cycles(&self, script: &Script) -> Result<Cycles, Defect> {
        let [mut key, mut block, mut latency] = [const { BTreeSet::new() }; 3];
        let mut ends = self.blocks.iter().map(|&(cycle, _)| cycle);
        for (commands, starts) in script.commands.windows(2).zip(self.starts.windows(2)) {
            let end = commands[0].result.and_then(|_| ends.next());
            if commands.iter().all(|command| command.pace == Pace::Steady) {
                let is_key = commands[0].operation == Operation::Key;
                if is_key { &mut key } else { &mut block }.insert(starts[1] - starts[0]);
                latency.extend(end.map(|end| end - starts[0]));
            }
        }
        let only = |what, counts: BTreeSet<u64>| match counts.first() {
            Some(&count) if counts.len() == 1 => Ok(count),
            _ => Err(Defect::Timing { what, counts }),
        };
        Ok(Cycles {
            key: only("a key", key)?,
            block: only("a block", block)?,
            latency: only("the latency", latency)?,
        })
    }
}
