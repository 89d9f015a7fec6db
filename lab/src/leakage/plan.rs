//! Which targets a run tests, under which build choices.

use anyhow::Result;

use super::correlation;
use super::options::Options;
use super::setting::{KeyLength, Setting};
use super::target::Target;
use crate::firmware::Generator;
use crate::subject::{Subject, Variant};

/// The targets of one setting.
pub struct Stage {
    pub setting: Setting,
    pub targets: Vec<Target>,
    /// Whether the correlation analysis follows them.
    pub correlates: bool,
}

/// Which targets a stage has, each kind with those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// The types that rest on a check of the compiled code alone, because they claim transitions
    /// with two shares.
    Rotated,
    /// Two and three shares with 16-byte blocks, and the gadgets.
    Usual,
    /// Also the controls of ciphers, and the widest block.
    Quick,
    All,
}

fn reach(target: &Target) -> Reach {
    match target.subject {
        Some(Subject { block: 20..32, .. } | Subject { variant: Variant::Masked(4..), .. }) => {
            Reach::All
        }
        Some(Subject { block: 32, .. }) => Reach::Quick,
        Some(_) if target.claims.is_control() => Reach::Quick,
        Some(_) if target.claims.include_pairs() => Reach::Rotated,
        _ => Reach::Usual,
    }
}

/// The published run.
fn matrix() -> Result<Vec<(Setting, Reach)>> {
    use Generator::{MaskRng, Pool};
    const SHORTEST: KeyLength = KeyLength::Bytes(16);
    const LONGEST: KeyLength = KeyLength::Longest;
    // The key of the examples in FIPS 197.
    const OTHER: &str = "2b7e151628aed2a6abf7158809cf4f3c";
    let rows = [
        ("3", false, Pool, SHORTEST, "00", Reach::All),
        ("3", true, MaskRng, LONGEST, OTHER, Reach::Rotated),
        ("s", false, Pool, LONGEST, OTHER, Reach::Rotated),
        ("s", true, MaskRng, SHORTEST, "00", Reach::Usual),
        ("z", false, MaskRng, LONGEST, "00", Reach::Rotated),
        ("z", true, Pool, SHORTEST, OTHER, Reach::Rotated),
    ];
    let stage = |(opt_level, lto, generator, key_bytes, key, reach): (_, _, _, _, &str, _)| {
        Ok((Setting { opt_level, lto, generator, key_bytes, fixed_key: key.parse()? }, reach))
    };
    rows.into_iter().map(stage).collect()
}

pub fn stages(options: &Options) -> Result<Vec<Stage>> {
    let settings = match options {
        Options { matrix: true, .. } => matrix()?,
        Options { quick: true, filter, .. } if filter.is_empty() => {
            vec![(options.setting.clone(), Reach::Quick)]
        }
        _ => vec![(options.setting.clone(), Reach::All)],
    };
    // `None` stands for the correlation analysis.
    let mut all = Vec::new();
    for (number, (setting, furthest)) in settings.iter().enumerate() {
        let targets = Target::all(setting).into_iter().filter(|it| reach(it) <= *furthest);
        all.extend(targets.map(Some).chain((number == 0).then_some(None)).map(|it| (number, it)));
    }
    let tags = |(_, it): &(_, Option<Target>)| {
        it.as_ref().map_or(vec![correlation::NAME.into()], Target::tags)
    };
    let stage = |(setting, _)| Stage { setting, targets: Vec::new(), correlates: false };
    let mut stages: Vec<_> = settings.into_iter().map(stage).collect();
    for (number, target) in options.filter.select(all, tags)? {
        stages[number].correlates |= target.is_none();
        stages[number].targets.extend(target);
    }
    stages.retain(|stage| stage.correlates || !stage.targets.is_empty());
    Ok(stages)
}
