//! How many cores a command uses.

use std::num::NonZero;

use anyhow::Result;

#[derive(Clone, Copy, clap::Args)]
pub struct Threads {
    /// How many threads emulate; the results do not depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

impl Threads {
    pub fn start(self) -> Result<()> {
        let threads = self.threads.map_or(0, usize::from);
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }
}
