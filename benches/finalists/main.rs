//! The comparisons of the AES selection, repeated on this machine. docs/comparison.md gives their
//! sources and explains the tables.

#[path = "../harness/mod.rs"]
mod harness;

mod agility;
mod gladman;
mod message_length;
mod modes;

use harness::{host, options::Options};

fn main() {
    let options = Options::of_bench();
    gladman::run(&options);
    let messages = message_length::run(&options);
    gladman::print_ranking(&messages);
    agility::run(&options);
    modes::run(&options);
    if options.measures() {
        host::print();
    }
}
