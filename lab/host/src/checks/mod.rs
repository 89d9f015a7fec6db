//! The commands. Each prints one table, and fails on a finding or on a control that passes.

mod backend;
mod emulate;
mod fork;
mod memory;
mod random;
mod residue;
#[cfg(feature = "step")]
mod step;
mod taint;
#[cfg(feature = "step")]
mod tracer;
mod valgrind;

use anyhow::{Result, bail, ensure};
use catalogue::Filter;
use subjects::{KEY_SETUP_ONLY, Subject};

const USAGE: &str = "usage:
  host taint [WORD]...           under Valgrind, no secret decides a branch or an address
  host step [--quick] [WORD]...  on this processor, other secrets use the same addresses
  host memory [WORD]...          sizes, stack depths, and what stays on the stack
  host fork                      related processes draw different masks
  host emulate QEMU... GUEST     on another processor, other secrets take the same branches

Words choose the types whose names contain them all, as in `host taint twofish masked`.";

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
    let subjects: Vec<_> = subjects::all().filter(|it| filter.occurs_in(it.name)).collect();
    ensure!(!subjects.is_empty(), filter.nothing_matches());
    Ok(subjects)
}
