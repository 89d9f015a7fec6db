//! Markdown tables that also read well in a terminal.

use std::fmt;

pub struct Table {
    /// How many columns, from the left, hold text. The rest are aligned as numbers.
    text_columns: usize,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// Commas separate the headings.
    pub fn new(text_columns: usize, header: &str) -> Self {
        Self { text_columns, rows: vec![header.split(',').map(Into::into).collect()] }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// Prints the table under a heading, unless it has no rows.
    pub fn print(&self, heading: &str) {
        if self.rows.len() > 1 {
            println!("### {heading}\n\n{self}");
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).fold(2, usize::max)
        };
        let widths: Vec<_> = (0..self.rows[0].len()).map(width).collect();
        let rule = widths.iter().enumerate().map(|(column, width)| {
            "-".repeat(width - 1) + if column < self.text_columns { "-" } else { ":" }
        });
        let rule: Vec<_> = rule.collect();
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                if column < self.text_columns {
                    write!(f, "| {cell:<width$} ")?;
                } else {
                    write!(f, "| {cell:>width$} ")?;
                }
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `7.8x`.
pub fn ratio(numerator: u64, denominator: u64) -> String {
    format!("{:.1}x", numerator as f64 / denominator as f64)
}
