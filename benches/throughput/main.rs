//! Speed beside the RustCrypto crates, across batch lengths and under the modes, and the size of
//! each type. docs/performance.md explains the tables.

#[path = "../harness/mod.rs"]
mod harness;

mod cliff;
mod modes;
mod sizes;
mod speeds;

use harness::{host, options::Options};

fn main() {
    let options = Options::of_bench();
    speeds::run(&options);
    cliff::run(&options);
    modes::run(&options);
    sizes::run(&options);
    if options.measures() {
        host::print();
    }
}
