//! The targets for `modes::masked` and `MaskedKey`. `lab/firmware/src/modes/` is the other side.
//!
//! A mode's control is the same job over the same masked cipher, through RustCrypto's crate. A task
//! has no such twin, so its control is itself with zeros for masks.

pub mod exchange;
mod job;
mod tasks;

use anyhow::Result;
use catalogue::{Cipher, Subject, Variant};
use emulator::firmware::{Generator, Program, RUSTCRYPTO};

use super::Target;
use crate::leakage::claims::{self, ANY_PAIR, Claims, VALUES};
use crate::leakage::experiment::Job;
use crate::leakage::experiment::inputs::Masking;
use crate::leakage::setting::Setting;
use job::{ModeJob, Scenario};
use tasks::{Task, TaskJob, keys, recipes};

/// The first word of these targets' names.
pub const WORD: &str = "mode";

/// The controls and `--quick` use this type, whose traces are the shortest.
pub const CHEAPEST: Subject = Subject::new(Cipher::Rijndael, Variant::MaskedTable);

pub fn targets(setting: &Setting) -> Vec<Target> {
    let mut subjects = Subject::listed();
    subjects.retain(|it| {
        matches!(it.variant, Variant::Hardened | Variant::MaskedTable | Variant::Masked(3))
    });
    let mut all = controls(setting);
    for subject in subjects {
        all.extend(Scenario::ALL.map(|scenario| mode(scenario, subject, setting)));
        all.extend(key_tasks(subject, setting));
        all.extend(recipe_tasks(subject, setting));
    }
    all
}

fn controls(setting: &Setting) -> Vec<Target> {
    let control = |mut target: Target, word: &str| {
        target.words.push(word.into());
        Target { claims: Claims::control(VALUES), ..target }
    };
    let through_rustcrypto = Scenario::ALL.map(|scenario| {
        let program = modes_program(CHEAPEST, RUSTCRYPTO, setting.generator).under(RUSTCRYPTO);
        let target = mode(scenario, CHEAPEST, setting);
        control(Target { program, ..target }, RUSTCRYPTO)
    });
    // `MaskRng` cannot give zeros.
    let pool = &Setting { generator: Generator::Pool, ..setting.clone() };
    let hardened = Subject::new(Cipher::Rijndael, Variant::Hardened);
    let tasks = key_tasks(CHEAPEST, pool).into_iter().chain(recipe_tasks(hardened, pool));
    let unmasked = tasks.map(|it| control(Target { masking: Masking::Zero, ..it }, "zero-masks"));
    through_rustcrypto.into_iter().chain(unmasked).collect()
}

fn mode(scenario: Scenario, subject: Subject, setting: &Setting) -> Target {
    let program = modes_program(subject, "on_shares", setting.generator);
    let key = setting.key(subject.cipher);
    target(scenario.name(), subject, program, move || ModeJob::new(scenario, subject, key.clone()))
}

fn key_tasks(subject: Subject, setting: &Setting) -> Vec<Target> {
    let (cipher, shares) = (subject.rust_type("R"), subject.variant.shares());
    let program = program(subject, "keys", setting.generator, &format!("keys!({cipher}, {shares}"));
    let compose = (subject.cipher == Cipher::Rijndael).then_some(&keys::COMPOSE);
    let tasks = compose.into_iter().chain(&keys::WITH_A_CIPHER);
    tasks.map(|it| task(it, subject, program.clone(), setting)).collect()
}

fn recipe_tasks(subject: Subject, setting: &Setting) -> Vec<Target> {
    let module = match (subject.cipher, subject.variant) {
        (Cipher::Rijndael, Variant::Hardened) => "hardened",
        (Cipher::Rijndael, Variant::Masked(3)) => "masked_3",
        _ => return Vec::new(),
    };
    let program = program(subject, "recipes", setting.generator, &format!("recipes!({module}"));
    recipes::ALL.iter().map(|it| task(it, subject, program.clone(), setting)).collect()
}

fn task(task: &'static Task, subject: Subject, program: Program, setting: &Setting) -> Target {
    let key = setting.key(subject.cipher);
    target(task.name, subject, program, move || TaskJob::new(task, subject, key.clone()))
}

fn target<J: Job + 'static>(
    name: &str,
    subject: Subject,
    program: Program,
    job: impl Fn() -> Result<J> + Sync + 'static,
) -> Target {
    let mut claims = claims::of(subject.variant);
    // Its traces would need up to 20 GiB there. The cipher takes the pair test alone, and the modes'
    // own code takes it over the other ciphers.
    if subject == claims::LONGEST_IN_PAIRS {
        claims = Claims::clean(claims.clean.but(ANY_PAIR));
    }
    let words = [WORD, name].map(String::from).into_iter().chain(subject.tags());
    Target { subject: Some(subject), ..Target::new(words, program, claims, move |_| job()) }
}

fn modes_program(subject: Subject, jobs: &str, generator: Generator) -> Program {
    let rng = if generator == Generator::Pool { "Pool" } else { "masking::MaskRng" };
    let (cipher, shares) = (subject.rust_type(rng), subject.variant.shares());
    program(subject, jobs, generator, &format!("modes!({cipher}, {shares}, {jobs}"))
}

/// `call` is that of a firmware macro, up to its last argument, which makes the generator.
fn program(subject: Subject, kind: &str, generator: Generator, call: &str) -> Program {
    let (make, suffix) = match generator {
        Generator::Pool => ("Ok::<_, Error>", ""),
        Generator::MaskRng => ("seeded", "-mask-rng"),
    };
    let name = format!("{}-{kind}{suffix}", subject.tags().join("-"));
    Program::new(name, format!("{call}, {make});\n"))
}
