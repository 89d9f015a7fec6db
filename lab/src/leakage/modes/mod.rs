//! The targets for `modes::masked`. `lab/firmware/src/modes/` is the other side.
//!
//! The control for each is the same job over the same masked cipher, through RustCrypto's crate.

mod exchange;
mod job;

use super::claims::{self, Claims, VALUES};
use super::inputs::Masking;
use super::setting::Setting;
use super::target::Target;
use crate::firmware::{Generator, Program, RUSTCRYPTO};
use crate::subject::{Cipher, Subject, Variant};
use job::{ModeJob, Scenario};

/// The first word of these targets' names.
pub const WORD: &str = "mode";

/// The controls and `--quick` use this type, whose traces are the shortest.
pub const CHEAPEST: Subject = Subject::new(Cipher::Rijndael, Variant::MaskedTable);

pub fn targets(setting: &Setting) -> Vec<Target> {
    let mut subjects = Subject::listed();
    subjects.retain(|it| {
        matches!(it.variant, Variant::Hardened | Variant::MaskedTable | Variant::Masked(3))
    });
    let control = |scenario| {
        let mut target = target(scenario, CHEAPEST, setting);
        target.words.push(RUSTCRYPTO.into());
        let program = program(CHEAPEST, RUSTCRYPTO, setting.generator);
        Target { program, cfg: Some(RUSTCRYPTO), claims: Claims::control(VALUES), ..target }
    };
    let claims = |subject| Scenario::ALL.map(|scenario| target(scenario, subject, setting));
    Scenario::ALL.map(control).into_iter().chain(subjects.into_iter().flat_map(claims)).collect()
}

fn target(scenario: Scenario, subject: Subject, setting: &Setting) -> Target {
    let key = setting.key(subject.cipher);
    Target {
        words: [WORD, scenario.name()]
            .map(String::from)
            .into_iter()
            .chain(subject.tags())
            .collect(),
        subject: Some(subject),
        program: program(subject, "on_shares", setting.generator),
        cfg: None,
        job: Box::new(move |_| Ok(Box::new(ModeJob::new(scenario, subject, key.clone())?))),
        masking: Masking::Fresh,
        claims: claims::of(subject.variant),
    }
}

fn program(subject: Subject, jobs: &str, generator: Generator) -> Program {
    let (rng, make, suffix) = match generator {
        Generator::Pool => ("Pool", "Ok::<_, Error>", ""),
        Generator::MaskRng => ("masking::MaskRng", "seeded", "-mask-rng"),
    };
    let (cipher, shares) = (subject.rust_type(rng), subject.variant.shares());
    let name = format!("{}-{jobs}{suffix}", subject.tags().join("-"));
    Program::new(name, format!("modes!({cipher}, {shares}, {jobs}, {make});\n"))
}
