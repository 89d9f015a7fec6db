//! Speed beside the RustCrypto crates, across batch lengths and under the modes, and the size of
//! each type. docs/performance.md explains the tables.

mod cliff;
mod modes;
mod sizes;
mod speeds;

use contenders::ours;
use stopwatch::Options;

fn main() {
    let options = Options::of_bench();
    speeds::run(&options);
    cliff::run(&options);
    modes::run(&options);
    sizes::run(&options);
    if options.check_matched() && options.measures() {
        ours::print_hardware();
    }
}
