//! Which targets a run tests, under which build choices.

use anyhow::Result;
use catalogue::{Cipher, Purpose, Subject, Variant};
use emulator::firmware::{Generator, Processor};

use super::claims::LONGEST_IN_PAIRS;
use super::correlation;
use super::options::Options;
use super::setting::{KeyLength, Setting};
use super::targets::{NO_ROTATION, PORTABLE, Target, modes};

// Traces in each class.
const FULL_TRACES: u32 = 10_000;
const BRIEF_TRACES: u32 = 2_000;
const QUICK_TRACES: u32 = 1_024;
/// A cipher without masks shows in far fewer.
const CONTROL_TRACES: u32 = 256;

/// The targets of one setting.
pub struct Stage {
    pub setting: Setting,
    pub targets: Vec<Target>,
    /// Whether the correlation analysis follows them.
    pub correlates: bool,
    /// Whether it follows the first stage of the published run.
    is_variation: bool,
}

impl Stage {
    /// In each class.
    pub fn traces(&self, options: &Options, target: &Target) -> u32 {
        let is_brief = self.is_variation && reach(target) > Reach::Fragile;
        options.traces.unwrap_or(match target.subject {
            Some(_) if target.claims.is_control() => CONTROL_TRACES,
            Some(_) if options.quick && reach(target) == Reach::Long => QUICK_TRACES / 2,
            Some(_) if options.quick => QUICK_TRACES,
            Some(_) if is_brief || target.is_mode() => BRIEF_TRACES,
            _ => FULL_TRACES,
        })
    }
}

/// In each class, for an image that the lab has not built.
pub fn traces_of_image(options: &Options, target: &Target) -> u32 {
    options.traces.unwrap_or(match options.bootloader {
        Some(_) if target.claims.is_control() => CONTROL_TRACES,
        Some(_) if options.quick => QUICK_TRACES,
        _ => FULL_TRACES,
    })
}

/// Which targets a stage has, each kind with those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// The gadgets, and the types that claim transitions with two shares. No proof backs those,
    /// so every build counts.
    Fragile,
    /// Rijndael and Serpent with two and three shares, and Serpent under `Checked`.
    Short,
    /// The same for the other ciphers, whose traces are up to 30 times as long.
    Long,
    /// The controls among the ciphers, the widest block, and one masked table.
    Quick,
    All,
    /// The modes over the other four ciphers, for a filter that has the word `mode`.
    OnRequest,
}

fn reach(target: &Target) -> Reach {
    let Some(subject) = target.subject else { return Reach::Fragile };
    let is_for_study = subject.variant.properties().purpose == Purpose::Study;
    match subject {
        modes::CHEAPEST if target.is_mode() => Reach::Quick,
        Subject { cipher: Cipher::Rijndael, .. } if target.is_mode() => Reach::All,
        _ if target.is_mode() => Reach::OnRequest,
        Subject { block: 20..32, .. } | Subject { variant: Variant::Masked(4..), .. } => Reach::All,
        _ if target.program.cfg == Some(PORTABLE) => Reach::All,
        // What `Checked` and the missing rotation add is the same for every cipher.
        Subject { cipher: Cipher::Serpent, variant: Variant::Checked, .. } => Reach::Short,
        Subject { variant: Variant::Checked, .. } => Reach::All,
        Subject { cipher: Cipher::Serpent, .. } if target.program.cfg == Some(NO_ROTATION) => {
            Reach::Quick
        }
        _ if target.program.cfg == Some(NO_ROTATION) => Reach::All,
        Subject { cipher: Cipher::Rijndael, .. } if is_for_study => Reach::Quick,
        _ if is_for_study => Reach::All,
        Subject { block: 32, .. } => Reach::Quick,
        _ if target.claims.is_control() => Reach::Quick,
        _ if target.claims.include_pairs() => Reach::Fragile,
        Subject { cipher: Cipher::Rijndael | Cipher::Serpent, .. } => Reach::Short,
        _ => Reach::Long,
    }
}

/// The published run.
fn matrix(core: Processor) -> Result<Vec<(Setting, Reach)>> {
    use Generator::{MaskRng, Pool};
    const SHORTEST: KeyLength = KeyLength::Bytes(16);
    const LONGEST: KeyLength = KeyLength::Longest;
    // The key of the examples in FIPS 197.
    const OTHER: &str = "2b7e151628aed2a6abf7158809cf4f3c";
    let rows = [
        ("3", false, Pool, SHORTEST, "00", Reach::All),
        ("3", true, MaskRng, LONGEST, OTHER, Reach::Short),
        ("s", false, Pool, LONGEST, OTHER, Reach::Long),
        ("s", true, MaskRng, SHORTEST, "00", Reach::Short),
        ("z", false, MaskRng, LONGEST, "00", Reach::Short),
        ("z", true, Pool, SHORTEST, OTHER, Reach::Short),
    ];
    let stage = |(opt_level, lto, generator, key_bytes, key, reach): (_, _, _, _, &str, _)| {
        let (fixed_key, odd_addresses) = (key.parse()?, lto && key == OTHER);
        Ok((
            Setting { core, opt_level, lto, generator, key_bytes, fixed_key, odd_addresses },
            reach,
        ))
    };
    rows.into_iter().map(stage).collect()
}

pub fn stages(options: &Options) -> Result<Vec<Stage>> {
    // Their traces are long, so a filter for a cipher or a type leaves them out.
    let names_modes = options.filter.names(modes::WORD);
    let skips_portable = !options.filter.is_empty() && !options.filter.names(PORTABLE);
    let skips_longest = options.quick && !options.filter.names(LONGEST_IN_PAIRS.cipher.name());
    let is_wanted = |it: &Target| {
        (!it.is_mode() || names_modes || options.filter.is_empty())
            && !(skips_portable && it.program.cfg == Some(PORTABLE))
            && !(skips_longest && it.subject == Some(LONGEST_IN_PAIRS))
    };
    let settings = match options {
        Options { matrix: true, .. } => matrix(options.setting.core)?,
        Options { quick: true, filter, .. } if filter.is_empty() => {
            vec![(options.setting.clone(), Reach::Quick)]
        }
        _ if names_modes => vec![(options.setting.clone(), Reach::OnRequest)],
        _ => vec![(options.setting.clone(), Reach::All)],
    };
    // `None` stands for the correlation analysis.
    let mut all = Vec::new();
    for (number, (setting, furthest)) in settings.iter().enumerate() {
        let targets = Target::all(setting).into_iter().filter(is_wanted);
        let targets = targets.filter(|it| reach(it) <= *furthest);
        let export = &options.export;
        let targets = targets.filter(|it| !export.is_on() || export.wants(it, &options.filter));
        let correlates = number == 0 && options.filter.names(correlation::NAME);
        all.extend(targets.map(Some).chain(correlates.then_some(None)).map(|it| (number, it)));
    }
    let tags = |(_, it): &(_, Option<Target>)| {
        it.as_ref().map_or(vec![correlation::NAME.into()], Target::tags)
    };
    let stage = |(number, (setting, _))| Stage {
        setting,
        targets: Vec::new(),
        correlates: false,
        is_variation: number > 0,
    };
    let mut stages: Vec<_> = settings.into_iter().enumerate().map(stage).collect();
    for (number, target) in options.filter.select(all, tags)? {
        stages[number].correlates |= target.is_none();
        stages[number].targets.extend(target);
    }
    stages.retain(|stage| stage.correlates || !stage.targets.is_empty());
    Ok(stages)
}
