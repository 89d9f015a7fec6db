//! The commands. Each prints one table, and fails on a finding or on a control that passes.

mod backend;
mod catalogue;
mod emulate;
mod fork;
mod memory;
mod random;
mod report;
mod residue;
mod stack;
#[cfg(feature = "step")]
mod step;
mod subject;
mod taint;
#[cfg(feature = "step")]
mod tracer;
#[cfg(feature = "step")]
mod trap;
mod valgrind;

use anyhow::{Result, bail, ensure};
use common::filter::Filter;

use subject::Subject;

/// Whether the subjects of this build do nothing to their messages.
const KEY_SETUP_ONLY: bool = cfg!(feature = "key-setup-only");

const USAGE: &str = "usage:
  native taint [WORD]...           under Valgrind, no secret decides a branch or an address
  native step [--quick] [WORD]...  on this processor, other secrets use the same addresses
  native memory [WORD]...          sizes, stack depths, and what stays on the stack
  native fork                      related processes draw different masks
  native emulate QEMU... GUEST     on another processor, other secrets take the same branches

Words choose the types whose names contain them all, as in `native taint twofish masked`.";

pub fn run(arguments: &[String]) -> Result<()> {
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["memory", ref words @ ..] => memory::run(&choose(words)?),
        _ if KEY_SETUP_ONLY => bail!("with the feature `key-setup-only`, there is only `memory`"),
        ["taint", ref words @ ..] => taint::run(&choose(words)?),
        #[cfg(feature = "step")]
        ["step", "--quick", ref words @ ..] => step::run(&choose(words)?, true),
        #[cfg(feature = "step")]
        ["step", ref words @ ..] => step::run(&choose(words)?, false),
        ["fork"] => fork::run(),
        ["emulate", qemu, ref options @ .., guest] => emulate::run(qemu, options, guest),
        _ => bail!(USAGE),
    }
}

fn choose(words: &[&str]) -> Result<Vec<&'static Subject>> {
    let filter = Filter::new(words);
    let subjects: Vec<_> = catalogue::subjects().filter(|it| filter.occurs_in(it.name)).collect();
    ensure!(!subjects.is_empty(), filter.nothing_matches());
    Ok(subjects)
}
