//! Encrypts or decrypts a file of any size with any cipher, variant and mode.
//!
//! ```text
//! openssl rand -hex 32 > key.hex
//! cargo run --release --example encrypt_file -- encrypt --cipher serpent --key-file key.hex notes.txt notes.enc
//! cargo run --release --example encrypt_file -- decrypt --cipher serpent --key-file key.hex notes.enc copy.txt
//! ```
//!
//! None of these modes authenticates. For that, see the `sealed_stream` example.

mod chunks;
mod ciphers;
mod hex_text;
mod input;
mod modes;
mod output;
mod staged;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aes_finalists::with_clean_stack;
use aes_gcm::aead::Generate;
use clap::{Parser, ValueEnum};

use chunks::Chunks;
use ciphers::{Cipher, Variant};
use input::Input;
use modes::Mode;
use output::Output;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Encrypts or decrypts a file with one of the five AES finalists.
///
/// These modes do not authenticate: a changed file, a wrong key or a wrong option usually
/// decrypts to garbage with no error.
#[derive(Parser)]
#[command(about = "Encrypts or decrypts a file. These modes do not authenticate.")]
struct Options {
    direction: Direction,
    input: PathBuf,
    /// A file is created or replaced only when all has gone well. /dev/stdout and pipes are
    /// written as the work goes on
    output: PathBuf,
    /// A file with the key in hex. XTS takes the data key and then the tweak key
    #[arg(short, long)]
    key_file: PathBuf,
    #[arg(short, long, default_value = "rijndael", ignore_case = true)]
    cipher: Cipher,
    /// All variants of a cipher give the same bytes
    #[arg(short, long, default_value = "default", ignore_case = true)]
    variant: Variant,
    #[arg(short, long, default_value = "ctr", ignore_case = true)]
    mode: Mode,
    /// 32 hex digits, never used twice with one key; for XTS, the first sector's number,
    /// little-endian. Without it, a random IV is stored as the encrypted file's first 16 bytes
    #[arg(long)]
    iv: Option<String>,
    /// The bytes in an XTS sector
    #[arg(long, default_value_t = 4096, value_parser = clap::value_parser!(u32).range(16..=65536))]
    sector_size: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Direction {
    Encrypt,
    Decrypt,
}

fn main() -> ExitCode {
    match with_clean_stack(|| run(&Options::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let key = hex_text::read_key(&options.key_file)?;
    let mut input = Input::open(&options.input)?;
    let mut output = Output::create(&options.output, [&options.input, &options.key_file])?;

    let (iv, stores_iv) = match (&options.iv, options.direction) {
        (Some(text), _) => (hex_text::parse_iv(text)?, false),
        (None, Direction::Encrypt) => (Generate::try_generate()?, true),
        (None, Direction::Decrypt) => (input.read_iv()?, false),
    };
    let header = if stores_iv { &iv[..] } else { &[] };

    modes::run(options, &key, iv, Chunks { input: &mut input, output: &mut output, header })?;
    let note_would_spoil_it = output.is_also_stderr();
    output.commit()?;
    if options.direction == Direction::Encrypt && !note_would_spoil_it {
        tell("note: this mode does not authenticate, so changes to the file go unnoticed");
    }
    Ok(())
}

/// Unlike `eprintln!`, does not panic if standard error is closed or full.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Adds to an error what was being done, and to which file.
fn cannot(verb: &str, path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}
