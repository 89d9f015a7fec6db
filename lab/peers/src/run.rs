//! The command line, and the processes that the comparison needs.

use std::env;
use std::process::{Command, ExitCode};

use aes_finalists::lab::Backend;
use catalogue::Cipher;
use clap::{Parser, ValueEnum};
use contenders::ours;
use stopwatch::Options;

use crate::native::{self, Features};
use crate::{cases::Group, messages, report};

/// Compares this crate's speed with other libraries'
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Also list the time of every route of every library
    #[arg(long)]
    all_routes: bool,
    /// Also compare with this copy of libgcrypt, such as `env/lib/libgcrypt.so.20`; newest first
    #[arg(long, value_name = "FILE")]
    libgcrypt: Vec<String>,
    /// Run this crate on a narrower back end, such as `avx2`, which hides AVX-512 from the peers too
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,
    /// Set when the program starts itself again
    #[arg(long, hide = true)]
    features: Option<Features>,
}

pub fn main() -> ExitCode {
    let Arguments { options, all_routes, libgcrypt, backend, features } = Arguments::parse();
    let filter = options.filter();
    let names = Group::ALL.into_iter().flat_map(Group::cases).map(|case| case.name());
    if !names.chain(messages::names()).any(|name| filter.occurs_in(&name)) {
        eprintln!("warning: {}; `--list` names the cases", filter.nothing_matches());
        return ExitCode::SUCCESS;
    }
    if let Err(error) = start(features.unwrap_or(Features::All), &libgcrypt, backend) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    report::run(&options, features.unwrap_or(Features::All), all_routes);
    if features.is_some() {
        return ExitCode::SUCCESS;
    }
    messages::run(&options, all_routes);
    if cfg!(target_arch = "x86_64") && ![Features::NoAes, Features::Tables].into_iter().all(restart)
    {
        return ExitCode::FAILURE;
    }
    if options.measures() {
        ours::print_hardware();
        println!("Peers: {}, and the crates of Cargo.lock.", native::versions());
    }
    ExitCode::SUCCESS
}

fn start(features: Features, libgcrypts: &[String], backend: Option<String>) -> Result<(), String> {
    if let Some(name) = backend {
        let all = Vec::from_iter(Backend::all());
        let names = Vec::from_iter(all.iter().map(|backend| backend.name)).join(", ");
        let backend = all.iter().find(|backend| backend.name == name);
        backend
            .ok_or(format!("this processor has the back ends {names}, but not {name}"))?
            .select();
    }
    features.start_libraries(libgcrypts, !ours::backend(Cipher::Rc6).starts_with("avx512"))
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
