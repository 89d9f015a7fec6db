//! A command's Markdown table, and its findings.

use anyhow::{Result, ensure};

use crate::Table;

pub struct Report {
    table: Table,
    findings: Vec<String>,
}

impl Report {
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        Self { table: Table::new(header), findings: Vec::new() }
    }

    pub fn row(&mut self, name: &str, cells: Vec<String>) {
        self.table.row([vec![name.into()], cells].concat());
    }

    /// Records a finding, and returns the word for its cell.
    pub fn fail(&mut self, name: &str, finding: impl std::fmt::Display) -> &'static str {
        self.findings.push(format!("{name}: {finding}"));
        "FAILED"
    }

    /// Prints the table, and fails if there was a finding.
    pub fn finish(self) -> Result<()> {
        print!("{}", self.table);
        ensure!(self.findings.is_empty(), "the check failed\n\n{}", self.findings.join("\n"));
        Ok(())
    }
}
