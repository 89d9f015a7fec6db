//! The source of each firmware image.

use catalogue::Subject;

/// Which methods of a cipher an image links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    /// `with_key`, `encrypt` and `decrypt`.
    OneBlock,
    /// The same, and the batch methods.
    Batch,
    /// `with_key_shares` and the four methods that take shares.
    Shares,
    /// `MaskedKey::from_shares`, `with_masked_key_in`, `encrypt` and `decrypt`.
    InPlace,
    /// The same key setup, and sealing with `modes::masked::Ccm`.
    Packet,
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
    /// A value for `--cfg aes_finalists_lab`, with which the crate builds a control.
    pub cfg: Option<&'static str>,
    pub name: String,
    body: String,
}

impl Program {
    pub fn new(name: impl Into<String>, body: impl Into<String>) -> Self {
        Self { cfg: None, name: name.into(), body: body.into() }
    }

    pub fn under(self, cfg: &'static str) -> Self {
        Self { cfg: Some(cfg), ..self }
    }

    /// With the pool, and through `Shares` if the type is masked.
    pub fn traced(subject: Subject) -> Self {
        let interface =
            if subject.variant.is_masked() { Interface::Shares } else { Interface::OneBlock };
        Self::cipher(subject, interface, Generator::Pool)
    }

    pub fn cipher(subject: Subject, interface: Interface, generator: Generator) -> Self {
        let (rng, seeded) = match generator {
            Generator::Pool => ("Pool", ""),
            Generator::MaskRng => ("masking::MaskRng", "-mask-rng"),
        };
        let (calls, kind) = match interface {
            Interface::OneBlock => ("one_block", ""),
            Interface::Batch => ("batch", "-batch"),
            Interface::Shares => ("shares", "-shares"),
            Interface::InPlace => ("in_place", "-in-place"),
            Interface::Packet => ("packet", "-packet"),
        };
        let (name, block, shares) =
            (subject.rust_type(rng), subject.block, subject.variant.shares());
        let body = format!("cipher!({calls}, {name}, {block}, {shares});\n");
        Self::new(subject.tags().join("-") + kind + seeded, body)
    }

    pub(super) fn source(&self) -> String {
        let prelude = "#![no_std]\n#![no_main]\n\n\
                       use firmware::{aes_finalists::*, *};\n\n";
        format!("{prelude}{}", self.body)
    }
}
