//! The command line, and the processes that the comparison needs.

use crate::native::{self, Features};
use crate::{cases::Group, report};
use clap::{Parser, ValueEnum};
use common::options::Options;
use contenders::ours;
use std::env;
use std::process::{Command, ExitCode};

/// Compares this crate's speed with other libraries'
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Also list the time of every route of every library
    #[arg(long)]
    all_routes: bool,
    /// Set when the program starts itself again
    #[arg(long, hide = true)]
    features: Option<Features>,
}

pub fn main() -> ExitCode {
    let Arguments { options, all_routes, features } = Arguments::parse();
    let filter = options.filter();
    if !Group::ALL.into_iter().flat_map(Group::cases).any(|case| filter.occurs_in(&case.name())) {
        eprintln!("warning: {}; `--list` names the cases", filter.nothing_matches());
        return ExitCode::SUCCESS;
    }
    features.unwrap_or(Features::All).start_libraries();
    report::run(&options, features.unwrap_or(Features::All), all_routes);
    if features.is_some() {
        return ExitCode::SUCCESS;
    }
    if cfg!(target_arch = "x86_64") && ![Features::NoAes, Features::Tables].into_iter().all(restart)
    {
        return ExitCode::FAILURE;
    }
    if options.measures() {
        ours::print_hardware();
        println!("Peers: {}, and the RustCrypto crates of Cargo.lock.", native::versions());
    }
    ExitCode::SUCCESS
}

/// Runs this program again with fewer processor features, and says whether it succeeded.
fn restart(features: Features) -> bool {
    let name = features.to_possible_value().expect("no variant is skipped");
    let status = env::current_exe().and_then(|program| {
        Command::new(program)
            .args(["--features", name.get_name()])
            .args(env::args_os().skip(1))
            .env("OPENSSL_ia32cap", features.openssl_mask())
            .status()
    });
    status
        .inspect_err(|error| eprintln!("error: cannot restart: {error}"))
        .is_ok_and(|s| s.success())
}
