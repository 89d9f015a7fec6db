//! `leakage correlation`, which is a few rows of `recovery`.

use anyhow::Result;
use catalogue::Filter;

use crate::recovery;

pub const NAME: &str = "correlation";

pub fn run() -> Result<()> {
    let rows = ["rijndael", "table,zero-masks,masked-2"];
    eprintln!("`leakage {NAME}` runs `recovery {}`", rows.join(" "));
    recovery::demonstrate(&Filter::new(rows))
}
