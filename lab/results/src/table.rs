//! Markdown tables that also line up in a terminal.

use std::fmt;

pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    gap_due: bool,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item: ToString>) -> Self {
        Self { header: cells(header), rows: Vec::new(), gap_due: false }
    }

    /// Adds a row. Cells missing at its end stay empty.
    pub fn row(&mut self, row: impl IntoIterator<Item: ToString>) {
        let mut row = cells(row);
        assert!(row.len() <= self.header.len(), "more cells than columns in {row:?}");
        row.resize(self.header.len(), String::new());
        if std::mem::take(&mut self.gap_due) {
            self.rows.push(vec![String::new(); row.len()]);
        }
        self.rows.push(row);
    }

    /// Adds a row of `labels` and `figures`, unless a filter left none of the figures measured.
    pub fn measured_row(
        &mut self,
        labels: &[&dyn ToString],
        figures: impl IntoIterator<Item = Option<String>>,
    ) {
        let figures: Vec<_> = figures.into_iter().collect();
        if figures.iter().any(Option::is_some) {
            let labels = labels.iter().map(|label| label.to_string());
            self.row(labels.chain(figures.into_iter().map(Option::unwrap_or_default)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Sets the rows so far apart from any that follow.
    pub fn gap(&mut self) {
        self.gap_due = !self.is_empty();
    }

    /// Prints the table under a heading, unless it has no rows.
    pub fn print(&self, heading: &str) {
        if !self.is_empty() {
            println!("## {heading}\n\n{self}");
        }
    }

    /// The same, with a `note` on how to read it.
    pub fn print_with_note(&self, heading: &str, note: &str) {
        if !self.is_empty() {
            println!("## {heading}\n\n{self}\n{note}\n");
        }
    }

    /// The header, rule and cells of a column, padded. Figures go to the right.
    fn column(&self, index: usize) -> Vec<String> {
        let header = &self.header[index];
        let body = self.rows.iter().map(|row| &row[index]);
        let is_text = |cell: &String| cell.starts_with(|c: char| c.is_alphabetic() || c == '`');
        let has_text = body.clone().any(is_text);
        let all = || [header].into_iter().chain(body.clone());
        let width = all().map(|cell| cell.chars().count()).fold(3, usize::max);
        let pad =
            |cell| if has_text { format!("{cell:<width$}") } else { format!("{cell:>width$}") };
        let mut column: Vec<_> = all().map(pad).collect();
        column.insert(1, format!("{:->width$}", if has_text { "" } else { ":" }));
        column
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns: Vec<_> = (0..self.header.len()).map(|index| self.column(index)).collect();
        (0..self.rows.len() + 2).try_for_each(|line| {
            let cells: Vec<_> = columns.iter().map(|column| column[line].as_str()).collect();
            writeln!(f, "| {} |", cells.join(" | "))
        })
    }
}

fn cells(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::grouped;

    #[test]
    fn text_goes_left_and_figures_right() {
        let mut table = Table::new(["Type", "Cycles"]);
        table.row(["Masked".into(), grouped(1_002_003)]);
        table.measured_row(&[&"left out"], [None]);
        table.row(["RC6", "-"]);
        let lines = [
            "| Type   |    Cycles |",
            "| ------ | --------: |",
            "| Masked | 1,002,003 |",
            "| RC6    |         - |",
        ];
        assert_eq!(table.to_string().lines().collect::<Vec<_>>(), lines);
    }
}
