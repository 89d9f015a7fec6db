//! The comparisons of the AES selection, repeated on this machine. docs/comparison.md gives their
//! sources and explains the tables.

mod agility;
mod gladman;
mod message_length;
mod modes;

use contenders::ours;
use stopwatch::Options;

fn main() {
    let options = Options::of_bench();
    gladman::run(&options);
    let messages = message_length::run(&options);
    gladman::print_ranking(&messages);
    agility::run(&options);
    modes::run(&options);
    if options.check_matched() && options.measures() {
        ours::print_hardware();
    }
}
