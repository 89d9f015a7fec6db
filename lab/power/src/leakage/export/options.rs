//! Choosing what to export.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use catalogue::Filter;
use clap::ValueEnum;
use clap::builder::EnumValueParser;

use crate::leakage::targets::Target;
use crate::replay::{Channel, Point, Recording};

#[derive(clap::Args)]
#[group(id = "Export")]
#[command(next_help_heading = "Export")]
pub struct Options {
    /// Also write the traces, their data and a map of their columns to the results folder
    #[arg(id = "export", long = "export")]
    is_on: bool,
    /// Only these channels [default: all]
    #[arg(
        id = "export-channels",
        long = "export-channels",
        value_name = "LIST",
        requires = "export"
    )]
    #[arg(value_delimiter = ',', value_parser = EnumValueParser::<Channel>::new())]
    channels: Option<Vec<Channel>>,
    /// Only the first call whose name starts so, such as `key` or `encrypt`
    #[arg(id = "export-call", long = "export-call", value_name = "NAME", requires = "export")]
    call: Option<String>,
    /// Only these instructions of that call, or of the trace, as in `0..2000`
    #[arg(
        id = "export-steps",
        long = "export-steps",
        value_name = "FROM..TO",
        requires = "export"
    )]
    #[arg(value_parser = steps)]
    steps: Option<Range<u32>>,
    /// Give the random class the fixed key too, as a key recovery needs
    #[arg(id = "export-one-key", long = "export-one-key", requires = "export")]
    pub one_key: bool,
}

/// Either end may be left out.
fn steps(text: &str) -> Result<Range<u32>> {
    let number = |text: &str, default| if text.is_empty() { Ok(default) } else { text.parse() };
    let (from, to) = text.split_once("..").context("expected a range, such as `0..2000`")?;
    let steps = number(from, 0)?..number(to, u32::MAX)?;
    ensure!(!steps.is_empty(), "the range is empty");
    Ok(steps)
}

impl Options {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// A filter for a type also matches its controls, its other builds and its wider blocks. They
    /// count only if it names them.
    pub fn wants(&self, target: &Target, filter: &Filter) -> bool {
        let is_control = target.claims.is_control();
        let is_wide = target.subject.is_some_and(|subject| subject.block != 16);
        let is_named = target.words.last().is_some_and(|word| filter.names(word))
            || (is_control && filter.names("control"))
            || (is_wide && filter.names("wide"));
        self.is_on && (is_named || !(is_control || is_wide || target.program.cfg.is_some()))
    }

    pub(super) fn points(&self, recording: &Recording) -> Result<Vec<Point>> {
        let mut stretch = 0..recording.path.len() as u32;
        if let Some(name) = &self.call {
            let names: Vec<_> = recording.calls.iter().map(|call| call.name).collect();
            let call = names.iter().position(|it| it.starts_with(name));
            let call = call.with_context(|| {
                format!("no call starts with `{name}`; the calls are: {}", names.join(", "))
            })?;
            let end = recording.starts.get(call + 1).copied().unwrap_or(stretch.end);
            stretch = recording.starts[call]..end;
        }
        let is_wanted = |point: &Point| {
            stretch.contains(&point.step)
                && self.steps.as_ref().is_none_or(|it| it.contains(&(point.step - stretch.start)))
                && self.channels.as_ref().is_none_or(|it| it.contains(&point.channel))
        };
        let points: Vec<_> = recording.points.iter().copied().filter(is_wanted).collect();
        let len = stretch.len();
        ensure!(!points.is_empty(), "no sample of those {len} instructions is left to export");
        Ok(points)
    }
}

/// As on the command line.
pub fn word_for(channel: Channel) -> String {
    channel.to_possible_value().map_or(channel.name().into(), |word| word.get_name().into())
}
