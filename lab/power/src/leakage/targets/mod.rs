//! What is tested: a firmware image, a job for it, and what the tests must show.

pub mod bootloader;
mod ciphers;
mod controls;
pub mod foreign;
mod gadgets;
pub mod modes;

use anyhow::Result;
use catalogue::{Cipher, Subject, Variant};
use emulator::firmware::{Image, Interface, Processor, Program};

use super::claims::{self, ANY_PAIR, Claims, FIRST_ORDER, Tests, VALUES};
use super::experiment::Job;
use super::experiment::inputs::Masking;
use super::setting::Setting;
use crate::replay::Channel;
use ciphers::Calls;
use controls::Planted;
use gadgets::{GADGETS, Gadget, TwoCalls, UNMASKING, WITHOUT_BARRIERS};

/// Not every cipher multiplies, or reads secrets from flash.
const UNMASKED_CIPHER: Tests =
    FIRST_ORDER.but(Tests::first_order(&[Channel::Multiplier, Channel::Flash]));

pub const PORTABLE: &str = "portable";
pub const NO_ROTATION: &str = "no_rotation";

type MakeJob = dyn Fn(&Image) -> Result<Box<dyn Job>> + Sync;

pub struct Target {
    /// The words of its name. The first is the cipher, `gadget` or `mode`.
    pub words: Vec<String>,
    /// The type that it tests, unless it is a gadget.
    pub subject: Option<Subject>,
    pub program: Program,
    pub job: Box<MakeJob>,
    pub masking: Masking,
    pub claims: Claims,
}

impl Target {
    /// With fresh masks, and no subject.
    fn new<J: Job + 'static>(
        words: impl IntoIterator<Item: ToString>,
        program: Program,
        claims: Claims,
        job: impl Fn(&Image) -> Result<J> + Sync + 'static,
    ) -> Self {
        let words = words.into_iter().map(|word| word.to_string()).collect();
        let job: Box<MakeJob> = Box::new(move |image| Ok(Box::new(job(image)?)));
        Self { words, subject: None, program, job, masking: Masking::Fresh, claims }
    }

    pub fn all(setting: &Setting) -> Vec<Self> {
        let mut all = gadgets(setting.core);
        let masked = masked_types();
        for cipher in Cipher::ALL {
            all.push(Self::control(Subject::new(cipher, Variant::Table), None, setting));
            let plain = Subject::new(cipher, Variant::Masked(2));
            let words = vec![cipher.name().into(), "zero-masks".into()];
            all.push(Self { words, ..Self::control(plain, None, setting) });
            for &subject in masked.iter().filter(|subject| subject.cipher == cipher) {
                // The type inside `Checked` has its own controls.
                if claims::of(subject.variant).include_pairs()
                    && subject.variant != Variant::Checked
                {
                    all.extend(Self::rotation_controls(subject, setting));
                    all.push(Self::portable(subject, setting));
                }
                all.push(Self::cipher(subject, setting));
            }
        }
        all.extend(modes::targets(setting));
        all.retain(|target| target.subject.is_none_or(|subject| setting.core.supports(subject)));
        all
    }

    pub fn is_mode(&self) -> bool {
        self.words[0] == modes::WORD
    }

    pub fn name(&self) -> String {
        self.words.join(" ")
    }

    pub fn tags(&self) -> Vec<String> {
        let kind = if self.claims.is_control() { "control" } else { "claim" };
        let narrow = self.subject.filter(|subject| subject.block == 16).map(|_| "narrow".into());
        self.words.iter().cloned().chain([kind.into()]).chain(narrow).collect()
    }

    /// How the summary names it.
    pub fn title(&self) -> String {
        match self.subject {
            Some(Subject { cipher, variant, .. }) if self.is_mode() => {
                format!("`modes::masked` over `{}::{}`", cipher.name(), variant.title())
            }
            Some(Subject { cipher, variant: Variant::Checked, .. }) => {
                format!("`Checked<{}::Hardened>`", cipher.name())
            }
            Some(subject @ Subject { block: 16, .. }) => {
                let build =
                    if self.program.cfg == Some(PORTABLE) { " without assembly" } else { "" };
                format!("`{}::{}`{build}", subject.cipher.name(), subject.variant.title())
            }
            Some(Subject { block, variant, .. }) => {
                format!("`rijndael::wide::Masked<{block}, {}>`", variant.shares())
            }
            None => format!("{}s, {}", self.words[0], self.words[self.words.len() - 1]),
        }
    }

    fn cipher(subject: Subject, setting: &Setting) -> Self {
        let (key, offset) = (setting.key(subject.cipher), setting.odd_addresses.into());
        let program = Program::cipher(subject, Interface::Shares, setting.generator);
        let job = move |image: &_| Ok(Calls::all(subject, key.clone(), image)?.at_offset(offset));
        let target = Self::new(subject.tags(), program, claims::of(subject.variant), job);
        Self { subject: Some(subject), ..target }
    }

    /// A type that keeps one share rotated, built as for a target without its assembly.
    fn portable(subject: Subject, setting: &Setting) -> Self {
        let mut target = Self::cipher(subject, setting);
        target.words.push(PORTABLE.into());
        Self { program: target.program.under(PORTABLE), claims: Claims::clean(VALUES), ..target }
    }

    /// One encryption with zeros for masks, which `MaskRng` cannot give.
    fn control(subject: Subject, word: Option<&str>, setting: &Setting) -> Self {
        let key = setting.key(subject.cipher);
        let words = subject.tags().into_iter().chain(word.map(Into::into));
        let (program, claims) = (Program::traced(subject), Claims::control(UNMASKED_CIPHER));
        let target =
            Self::new(words, program, claims, move |_| Calls::control(subject, key.clone()));
        Self { subject: Some(subject), masking: Masking::Zero, ..target }
    }

    /// For a type that keeps one share rotated: the same code without masks, and without rotation.
    fn rotation_controls(subject: Subject, setting: &Setting) -> [Self; 2] {
        let unrotated = Self {
            program: Program::traced(subject).under(NO_ROTATION),
            masking: Masking::Fresh,
            claims: Claims::control(ANY_PAIR.and(Tests::first_order(&[Channel::Register]))),
            ..Self::control(subject, Some("no-rotation"), setting)
        };
        [Self::control(subject, Some("zero-masks"), setting), unrotated]
    }

    fn gadget(gadget: &'static Gadget, shares: usize, kind: &str, claims: Claims) -> Self {
        let words = ["gadget", &gadget.name.replace('_', "-"), kind];
        let program = Program::new(format!("gadgets-{shares}"), format!("gadgets!({shares});\n"));
        Self::new(words, program, claims, move |_| Ok(TwoCalls { gadget, shares }))
    }
}

fn masked_types() -> Vec<Subject> {
    let mut types = Subject::listed();
    types.retain(|subject| subject.variant.is_masked());
    types.sort_by_key(|subject| subject.variant.shares());
    for block in [20, 24, 28, 32] {
        let wide =
            |shares| Subject { cipher: Cipher::Rijndael, variant: Variant::Masked(shares), block };
        types.extend([2, 3].map(wide));
    }
    types
}

fn gadgets(core: Processor) -> Vec<Target> {
    let unmasked = Claims::control(VALUES);
    let mut all = Vec::new();
    for flaw in controls::flaws(core) {
        let words = ["gadget", &flaw.name.replace('_', "-"), "planted"];
        let program = Program::new("flaws", "flaws!();\n");
        all.push(Target::new(words, program, flaw.claims, move |_| Ok(Planted(flaw))));
    }
    for gadget in &WITHOUT_BARRIERS {
        let program = Program::new("no-barriers", "gadgets_without_barriers!();\n");
        all.push(Target { program, ..Target::gadget(gadget, 2, "no-barriers", unmasked) });
    }
    all.extend(UNMASKING.iter().map(|gadget| Target::gadget(gadget, 2, "masked-2", unmasked)));
    for shares in [2, 3, 4] {
        let variant = Variant::Masked(shares);
        let (kind, claims) = (variant.to_string(), claims::of(variant));
        all.extend(GADGETS.iter().map(|gadget| Target::gadget(gadget, shares, &kind, claims)));
    }
    all
}
