//! The command line of a benchmark.

use catalogue::Filter;
use std::cell::Cell;

#[derive(clap::Parser)]
pub struct Options {
    /// Run only the cases whose names hold all of these words, such as `twofish 128`
    filter: Vec<String>,
    /// Print the names of the cases
    #[arg(long)]
    pub list: bool,
    /// Run each case once, and time nothing
    #[arg(long)]
    pub test: bool,
    /// How many turns each job gets; more of them ride out a busier machine
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    pub rounds: u32,
    /// Passed by `cargo bench`, and not by `cargo test --benches`
    #[arg(long, hide = true)]
    bench: bool,
    #[arg(skip)]
    matched: Cell<bool>,
}

impl Options {
    /// Reads the command line of a bench target.
    pub fn of_bench() -> Self {
        let options: Self = clap::Parser::parse();
        Self { test: options.test || !options.bench, ..options }
    }

    /// Whether anything will be timed.
    pub fn measures(&self) -> bool {
        !self.list && !self.test
    }

    pub fn filter(&self) -> Filter {
        Filter::new(&self.filter)
    }

    /// Whether the filter has selected any case. If not, this says so. That is no failure, since
    /// `cargo bench` gives one filter to every benchmark and stops at the first that fails.
    pub fn check_matched(&self) -> bool {
        if !self.matched.get() {
            eprintln!("warning: {}; `--list` names the cases", self.filter().nothing_matches());
        }
        self.matched.get()
    }

    /// Whether to build the case of this name. Under `--list` it is printed instead.
    pub fn selects(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let wanted = self.filter().occurs_in(&name);
        self.matched.set(self.matched.get() || wanted);
        if wanted && self.list {
            println!("{name}: benchmark");
        } else if wanted && self.test {
            println!("Testing {name}");
        }
        wanted && !self.list
    }
}
