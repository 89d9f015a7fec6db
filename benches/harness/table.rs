//! Markdown tables that also line up in a terminal.

pub struct Table {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    gap_due: bool,
}

impl Table {
    pub fn new(title: &str, header: impl IntoIterator<Item: ToString>) -> Self {
        Self { title: title.to_owned(), header: cells(header), rows: Vec::new(), gap_due: false }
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

    /// Sets the rows so far apart from any that follow.
    pub fn gap(&mut self) {
        self.gap_due = !self.rows.is_empty();
    }

    /// Prints the table and a `note` on how to read it, unless it has no rows.
    pub fn print(&self, note: &str) {
        if self.rows.is_empty() {
            return;
        }
        let columns: Vec<_> = (0..self.header.len()).map(|index| self.column(index)).collect();
        println!("\n## {}\n", self.title);
        for line in 0..self.rows.len() + 2 {
            let cells: Vec<_> = columns.iter().map(|column| column[line].as_str()).collect();
            println!("| {} |", cells.join(" | "));
        }
        println!("\n{note}");
    }

    /// The header, rule and cells of a column, padded. Figures go to the right.
    fn column(&self, index: usize) -> Vec<String> {
        let header = &self.header[index];
        let body = self.rows.iter().map(|row| &row[index]);
        let is_text = |cell: &String| cell.starts_with(|c: char| !c.is_ascii_digit());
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

fn cells(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
