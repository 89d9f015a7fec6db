//! The source of each firmware image.

use crate::subject::Subject;

/// Which methods of a cipher an image links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    /// `with_key`, `encrypt` and `decrypt`.
    OneBlock,
    /// The same, and the batch methods.
    Batch,
    /// `with_key_shares` and the four methods that take shares.
    Shares,
}

/// Where a masked type's random words come from.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Generator {
    /// Words that are ready in memory
    #[default]
    Pool,
    /// The crate's `MaskRng`, which key setup seeds from those
    MaskRng,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Program {
    pub name: String,
    body: String,
}

impl Program {
    pub fn new(name: impl Into<String>, body: impl Into<String>) -> Self {
        Self { name: name.into(), body: body.into() }
    }

    pub fn cipher(subject: Subject, interface: Interface) -> Self {
        Self::with_generator(subject, interface, Generator::Pool)
    }

    pub fn with_generator(subject: Subject, interface: Interface, generator: Generator) -> Self {
        let bytes = format!("[u8; {}]", subject.block);
        let (setup, block, owner, suffix) = match interface {
            Interface::Shares => (
                "Cipher::with_key_shares(split(key), rng)",
                format!("[{bytes}; {}]", subject.variant.shares()),
                "Cipher",
                "_shares",
            ),
            _ if subject.variant.is_masked() => {
                ("Cipher::with_key(key, rng)", bytes, "BlockCipher", "")
            }
            _ => ("Cipher::with_key(key)", bytes, "BlockCipher", ""),
        };
        let [encrypt, decrypt] = ["encrypt", "decrypt"].map(|it| format!("{owner}::{it}{suffix}"));
        let (rng, setup, seeded) = match generator {
            Generator::Pool => ("Pool", format!("|key, rng| {setup}"), ""),
            Generator::MaskRng => (
                "masking::MaskRng",
                format!("|key, pool| {{ let rng = seeded(pool).ok()?; {setup} }}"),
                "-mask-rng",
            ),
        };
        let mut body = format!("setup!({}, {setup});\n", subject.rust_type(rng));
        body += &format!("one_block!({block}, {encrypt}, {decrypt});\n");
        if interface != Interface::OneBlock {
            body += &format!("batch!({block}, {encrypt}_batch, {decrypt}_batch);\n");
        }
        let kind = ["", "-batch", "-shares"][interface as usize];
        Self::new(subject.tags().join("-") + kind + seeded, body)
    }

    pub(super) fn source(&self) -> String {
        let prelude = "#![no_std]\n#![no_main]\n\n\
                       use firmware::{aes_finalists::*, *};\n\n";
        format!("{prelude}{}", self.body)
    }
}
