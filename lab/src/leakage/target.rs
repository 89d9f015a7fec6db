//! What is tested, and what each test must show.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::ciphers::Calls;
use super::gadgets::{GADGETS, Gadget, UNMASKING, WITHOUT_BARRIERS};
use super::inputs::Inputs;
use super::trace::Probe;
use crate::device::Device;
use crate::firmware::{Image, Interface, Program};
use crate::subject::{Cipher, Subject, Variant};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Claim {
    NoLeak,
    /// A control.
    MustLeak,
    /// Measured and reported as it is.
    Nothing,
}

#[derive(Clone, Copy)]
pub enum Target {
    Gadget(&'static Gadget, usize),
    Cipher(Subject),
    Unmasking(&'static Gadget),
    WithoutBarriers(&'static Gadget),
    /// Zeros for the generator's words and for all shares but the first.
    ZeroMasks(Subject),
}

impl Target {
    pub fn all() -> Vec<Self> {
        let mut all: Vec<_> = WITHOUT_BARRIERS.iter().map(Self::WithoutBarriers).collect();
        all.extend(UNMASKING.iter().map(Self::Unmasking));
        for shares in [2, 3] {
            all.extend(GADGETS.iter().map(|gadget| Self::Gadget(gadget, shares)));
        }
        for cipher in Cipher::ALL {
            all.push(Self::Cipher(Subject::new(cipher, Variant::Table)));
            all.push(Self::ZeroMasks(Subject::new(cipher, Variant::Masked(2))));
            let masked =
                Subject::all(&[Variant::MaskedTable, Variant::Masked(2), Variant::Masked(3)]);
            all.extend(masked.into_iter().filter(|it| it.cipher == cipher).map(Self::Cipher));
            if cipher == Cipher::Rijndael {
                let widest =
                    |shares| Subject { cipher, variant: Variant::Masked(shares), block: 32 };
                all.extend([2, 3].map(widest).map(Self::Cipher));
            }
        }
        all
    }

    /// The words of its name. The first is the cipher, or `gadget`.
    pub fn words(&self) -> Vec<String> {
        let of_gadget = |gadget: &Gadget, variant: String| {
            vec!["gadget".into(), gadget.name.replace('_', "-"), variant]
        };
        match *self {
            Self::Gadget(gadget, shares) => of_gadget(gadget, Variant::Masked(shares).to_string()),
            Self::Unmasking(gadget) => of_gadget(gadget, Variant::Masked(2).to_string()),
            Self::WithoutBarriers(gadget) => of_gadget(gadget, "no-barriers".into()),
            Self::Cipher(subject) => subject.tags(),
            Self::ZeroMasks(subject) => vec![subject.cipher.name().into(), "zero-masks".into()],
        }
    }

    pub fn tags(&self) -> Vec<String> {
        self.words().into_iter().chain(self.is_control().then(|| "control".into())).collect()
    }

    pub fn name(&self) -> String {
        self.words().join(" ")
    }

    pub fn subject(&self) -> Option<Subject> {
        match *self {
            Self::Cipher(subject) | Self::ZeroMasks(subject) => Some(subject),
            _ => None,
        }
    }

    /// For Hamming weight and for Hamming distance. A transition combines two shares.
    pub fn claims(&self) -> [Claim; 2] {
        let shares = match *self {
            Self::Gadget(_, shares) => shares,
            Self::Cipher(subject) => subject.variant.shares(),
            _ => 1,
        };
        match shares {
            1 => [Claim::MustLeak; 2],
            2 => [Claim::NoLeak, Claim::Nothing],
            _ => [Claim::NoLeak; 2],
        }
    }

    pub fn is_control(&self) -> bool {
        self.claims().contains(&Claim::MustLeak)
    }

    pub fn program(&self) -> Program {
        let gadgets =
            |shares| Program::new(format!("gadgets-{shares}"), format!("gadgets!({shares});\n"));
        match *self {
            Self::Gadget(_, shares) => gadgets(shares),
            Self::Unmasking(_) => gadgets(2),
            Self::WithoutBarriers(_) => {
                Program::new("no-barriers", "gadgets_without_barriers!();\n")
            }
            Self::Cipher(subject) | Self::ZeroMasks(subject) => {
                let masked = subject.variant.is_masked();
                Program::cipher(
                    subject,
                    if masked { Interface::Shares } else { Interface::OneBlock },
                )
            }
        }
    }

    pub fn experiment(&self, key_len: usize, image: &Image) -> Result<Experiment> {
        let work = match *self {
            Self::Gadget(gadget, shares) => Work::Gadget(gadget, shares),
            Self::Unmasking(gadget) | Self::WithoutBarriers(gadget) => Work::Gadget(gadget, 2),
            Self::Cipher(it) if !self.is_control() => Work::Cipher(Calls::all(it, key_len, image)?),
            Self::Cipher(it) | Self::ZeroMasks(it) => Work::Cipher(Calls::control(it, key_len)),
        };
        Ok(Experiment { work, masked: !matches!(self, Self::ZeroMasks(_)) })
    }
}

enum Work {
    Gadget(&'static Gadget, usize),
    Cipher(Calls),
}

/// A target that is ready to make traces.
pub struct Experiment {
    work: Work,
    masked: bool,
}

impl Experiment {
    pub fn inputs(&self, seed: u32, trace: usize) -> Inputs {
        Inputs::new(seed, trace, self.masked)
    }

    /// Makes the calls of one trace, and checks their results.
    pub fn trace(
        &self,
        device: &mut Device,
        mut inputs: Inputs,
        probe: &mut impl Probe,
    ) -> Result<()> {
        match &self.work {
            Work::Gadget(gadget, shares) => {
                gadget.trace(*shares, &device.machine, &mut inputs, probe)
            }
            Work::Cipher(calls) => calls.trace(device, &mut inputs, probe),
        }
    }

    /// The length of the batches in a trace.
    pub fn batch(&self) -> Option<usize> {
        match &self.work {
            Work::Gadget(..) => None,
            Work::Cipher(calls) => calls.batch(),
        }
    }
}
