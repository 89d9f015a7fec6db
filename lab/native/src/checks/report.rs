//! A command's Markdown table, and its findings.

use anyhow::{Result, ensure};

pub struct Report {
    rows: Vec<Vec<String>>,
    findings: Vec<String>,
}

impl Report {
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        Self { rows: vec![header.into_iter().map(String::from).collect()], findings: Vec::new() }
    }

    pub fn row(&mut self, name: &str, cells: Vec<String>) {
        self.rows.push([vec![name.into()], cells].concat());
    }

    /// Records a finding, and returns the word for its cell.
    pub fn fail(&mut self, name: &str, finding: impl std::fmt::Display) -> &'static str {
        self.findings.push(format!("{name}: {finding}"));
        "FAILED"
    }

    /// Prints the table, and fails if there was a finding.
    pub fn finish(mut self) -> Result<()> {
        let width = |column: usize| self.rows.iter().map(|row| row[column].len()).max();
        let widths: Vec<_> = (0..self.rows[0].len()).filter_map(width).collect();
        self.rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        for row in &self.rows {
            let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} "));
            println!("{}|", cells.collect::<String>());
        }
        ensure!(self.findings.is_empty(), "the check failed\n\n{}", self.findings.join("\n"));
        Ok(())
    }
}
