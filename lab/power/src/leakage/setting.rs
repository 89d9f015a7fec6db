//! The choices that a user of the crate makes, and that can change what leaks.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use catalogue::Cipher;
use emulator::firmware::{Build, Generator, Processor};

#[derive(Clone, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Build choices")]
pub struct Setting {
    /// The emulated core
    #[arg(long, value_enum, default_value_t)]
    pub core: Processor,
    /// The firmware's optimisation level
    #[arg(long, value_name = "LEVEL", default_value = OPT_LEVELS[0])]
    #[arg(value_parser = Build::opt_level_parser(&OPT_LEVELS))]
    pub opt_level: &'static str,
    /// Build with fat link-time optimisation
    #[arg(long)]
    pub lto: bool,
    /// Where the ciphers' masks come from
    #[arg(long, value_enum, default_value_t)]
    pub generator: Generator,
    /// The length of the ciphers' keys, or `longest`: 56 bytes for MARS and 32 for the others
    #[arg(long, value_name = "N", default_value_t)]
    pub key_bytes: KeyLength,
    /// The key of the fixed class in hex, repeated to the key's length
    #[arg(long, value_name = "HEX", default_value_t)]
    pub fixed_key: Pattern,
    /// Pass the shares of the ciphers' keys and blocks at odd addresses
    #[arg(long)]
    pub odd_addresses: bool,
}

const OPT_LEVELS: [&str; 3] = ["3", "s", "z"];

impl Default for Setting {
    fn default() -> Self {
        let (core, lto, generator, key_bytes, fixed_key, odd_addresses) = Default::default();
        Self { core, opt_level: OPT_LEVELS[0], lto, generator, key_bytes, fixed_key, odd_addresses }
    }
}

impl Setting {
    pub fn build(&self) -> Build {
        Build { opt_level: self.opt_level, lto: self.lto, ..self.core.build() }
    }

    pub fn key(&self, cipher: Cipher) -> Vec<u8> {
        self.fixed_key.repeat(match (self.key_bytes, cipher) {
            (KeyLength::Bytes(len), _) => len.into(),
            (KeyLength::Longest, Cipher::Mars) => 56,
            (KeyLength::Longest, _) => 32,
        })
    }

    /// The name of its results' folder: the choices that differ from the usual ones.
    pub fn folder(&self) -> String {
        let usual = Self::default();
        let words = [
            (self.core != usual.core).then(|| self.core.name().into()),
            (self.opt_level != usual.opt_level).then(|| format!("opt-{}", self.opt_level)),
            self.lto.then(|| "lto".into()),
            (self.generator != usual.generator).then(|| "mask-rng".into()),
            (self.key_bytes != usual.key_bytes).then(|| format!("key-{}", self.key_bytes)),
            (self.fixed_key != usual.fixed_key).then(|| format!("fixed-{}", self.fixed_key)),
            self.odd_addresses.then(|| "odd".into()),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join("-")
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lto = if self.lto { " with LTO" } else { "" };
        let generator = match self.generator {
            Generator::Pool => "masks from memory",
            Generator::MaskRng => "`MaskRng`",
        };
        write!(f, "{}, opt-level {}{lto}, {generator}, ", self.core, self.opt_level)?;
        match self.key_bytes {
            KeyLength::Bytes(len) => write!(f, "{len}-byte keys")?,
            KeyLength::Longest => f.write_str("longest keys")?,
        }
        f.write_str(if self.odd_addresses { ", odd addresses" } else { "" })?;
        write!(f, ", fixed key {}…", hex::encode(self.fixed_key.repeat(4)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyLength {
    Bytes(u8),
    /// Of the usual ones.
    Longest,
}

impl Default for KeyLength {
    fn default() -> Self {
        Self::Bytes(16)
    }
}

impl FromStr for KeyLength {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "longest" {
            return Ok(Self::Longest);
        }
        let len = text.parse().ok().filter(|&len| len > 0);
        len.map(Self::Bytes).context("expected a number from 1 to 255, or `longest`")
    }
}

impl fmt::Display for KeyLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes(len) => len.fmt(f),
            Self::Longest => f.write_str("longest"),
        }
    }
}

/// At least one byte.
#[derive(Clone, PartialEq, Eq)]
pub struct Pattern(Vec<u8>);

impl Pattern {
    pub fn repeat(&self, len: usize) -> Vec<u8> {
        self.0.iter().copied().cycle().take(len).collect()
    }
}

impl Default for Pattern {
    fn default() -> Self {
        Self(vec![0])
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bytes = hex::decode(text)?;
        ensure!((1..=64).contains(&bytes.len()), "expected 1 to 64 bytes");
        Ok(Self(bytes))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(&self.0))
    }
}
