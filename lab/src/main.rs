//! The lab's command. `docs/lab.md` is its manual.
//!
//! | Under `lab/` | Job |
//! |---|---|
//! | `src` | This command, with `study`, `timing` and `generator` |
//! | `power`, `faults` | `leakage` and `recovery`; `faults` |
//! | `emulator`, `firmware` | What all those stand on: emulated cores, and the code that they run |
//! | `hardware` | The FPGA core, and its driver |
//! | `host`, `weights`, `probes` | Two commands on x86-64 code, and what they watch it with |
//! | `stopwatch`, `contenders`, `peers` | The benches' harness and subjects, and other libraries |
//! | `catalogue`, `results` | For all of them: the list of types; tables, charts and statistics |

mod generator;
mod study;
mod timing;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use emulator::firmware;
use power::{leakage, recovery};
use results::paths;

/// Checks and measurements on the compiled code of aes-finalists
#[derive(Parser)]
enum Command {
    /// Count cycles, random bytes, RAM and ROM on an emulated core
    Study(study::Options),
    /// Test simulated power traces of the masked types, or of your own code, for leaks
    Leakage(leakage::Options),
    /// Count the noisy simulated traces that show a leak, or give up a piece of the key
    Recovery(recovery::Options),
    /// Check that secrets change no branch or address on Cortex-M4 and Cortex-M0
    Timing(timing::Options),
    /// Skip an instruction or flip a bit, and see whether a forgery passes or a key shows
    Faults(faults::Options),
    /// Check the Cortex-M code of `MaskRng` against the `chacha20` crate
    Generator,
    /// Simulate the compact FPGA core against the crate, and synthesise it
    Hardware(hardware::Options),
    /// Compare speed with libgcrypt, Botan, Crypto++ and OpenSSL
    #[command(disable_help_flag = true)]
    Peers {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Study(options) => study::run(&options),
        Command::Leakage(options) => leakage::run(&options),
        Command::Recovery(options) => recovery::run(&options),
        Command::Timing(options) => timing::run(&options),
        Command::Faults(options) => faults::run(&options),
        Command::Generator => generator::run(),
        Command::Hardware(options) => hardware::run(&options),
        Command::Peers { arguments } => peers(&arguments),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// The comparison is a package of its own, because only it needs the native libraries.
fn peers(arguments: &[OsString]) -> Result<()> {
    let mut cargo = firmware::cargo();
    cargo.args(["run", "--release", "-p", "peers", "--features=aead-crates", "--manifest-path"]);
    cargo.arg(paths::root().join("Cargo.toml")).arg("--").args(arguments);
    let status = cargo.status().context("cannot run cargo")?;
    ensure!(status.success(), "the comparison with peers failed ({status})");
    Ok(())
}
