//! What is measured: the crate's types, software balancing, and the controls.

use std::fmt;

use anyhow::Result;
use catalogue::{Cipher, Filter, Subject, Variant};
use emulator::firmware::Program;

use super::key::Piece;
use super::traces::Weights;

/// Products of two samples can show nothing of more.
const MOST_SHARES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Type,
    /// The lab's own Serpent, in which each word holds bits and their complements.
    Balanced(Weights),
    /// A control: every mask is zero.
    ZeroMasks,
    /// A control: each trace is analysed under the plaintext or the class of another.
    Shuffled,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target {
    pub subject: Subject,
    pub kind: Kind,
}

impl Target {
    /// Those that the filter names, and those that their controls are compared with.
    pub fn select(filter: &Filter) -> Result<Vec<Self>> {
        let chosen = filter.select(Self::all(), Self::tags)?;
        let is_needed = |target: &Self| {
            let serves = |it: &Self| it.kind == Kind::ZeroMasks && it.unprotected() == *target;
            chosen.contains(target) || chosen.iter().any(serves)
        };
        Ok(Self::all().into_iter().filter(is_needed).collect())
    }

    fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for cipher in Cipher::ALL {
            let mut variants = Variant::ALL.to_vec();
            variants.retain(|&it| cipher.has(it) && it.shares() <= MOST_SHARES);
            // The window would hold only the first of its two computations, which is `Hardened`.
            variants.retain(|&it| it != Variant::Checked);
            variants.sort_by_key(|variant| variant.shares());
            let mut add = |variant, kind| all.push(Self::new(cipher, variant, kind));
            variants.into_iter().for_each(|variant| add(variant, Kind::Type));
            if cipher == Cipher::Serpent {
                add(Variant::Table, Kind::Balanced(Weights::Equal));
                add(Variant::Table, Kind::Balanced(Weights::Unequal));
            }
            if Piece::of(cipher).is_some() {
                add(Variant::Masked(2), Kind::ZeroMasks);
                add(Variant::Table, Kind::Shuffled);
            }
        }
        all
    }

    fn new(cipher: Cipher, variant: Variant, kind: Kind) -> Self {
        Self { subject: Subject::new(cipher, variant), kind }
    }

    /// Its cipher's `Table`.
    pub fn unprotected(&self) -> Self {
        Self::new(self.subject.cipher, Variant::Table, Kind::Type)
    }

    pub fn is_control(&self) -> bool {
        matches!(self.kind, Kind::ZeroMasks | Kind::Shuffled)
    }

    pub fn weights(&self) -> Weights {
        if let Kind::Balanced(weights) = self.kind { weights } else { Weights::Equal }
    }

    pub fn program(&self) -> Program {
        match self.kind {
            Kind::Balanced(_) => Program::new("serpent-balanced", "balanced_serpent!();\n"),
            _ => Program::traced(self.subject),
        }
    }

    /// Its name within its cipher, on command lines.
    pub fn variant(&self) -> String {
        match self.kind {
            Kind::Type => self.subject.variant.to_string(),
            Kind::Balanced(Weights::Equal) => "balanced-equal".into(),
            Kind::Balanced(Weights::Unequal) => "balanced-unequal".into(),
            Kind::ZeroMasks => "zero-masks".into(),
            Kind::Shuffled => "shuffled".into(),
        }
    }

    fn tags(&self) -> Vec<String> {
        let control = self.is_control().then(|| "control".into());
        [self.subject.cipher.name().into(), self.variant()].into_iter().chain(control).collect()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.subject.cipher.name(), self.variant())
    }
}
