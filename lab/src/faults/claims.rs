//! What each campaign must show.

use super::campaign::{Kind, Site, Tally};
use super::stage::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// A control: some skip gets a forgery accepted.
    FallsToSkips,
    /// No skip gets a forgery accepted, and at most a tenth of the flips that do in the control.
    FailsClosed,
    /// A control: some fault lets a prepared forgery pass.
    FallsToPreparation,
    ResistsPreparation,
    AcceptsNothing,
    /// A control: some fault in the key schedule or the rounds gives a wrong output.
    ReleasesDamage,
    ReleasesNoDamage,
}

impl Claim {
    /// The trials that count against the code.
    pub fn concerns(self, site: &Site) -> bool {
        match self {
            Self::FallsToSkips => site.outcome == Outcome::Accepted && site.kind == Kind::Skip,
            Self::FailsClosed => site.outcome == Outcome::Accepted,
            Self::FallsToPreparation | Self::ResistsPreparation => {
                site.outcome == Outcome::Prepared
            }
            Self::AcceptsNothing => site.outcome >= Outcome::Accepted,
            Self::ReleasesDamage | Self::ReleasesNoDamage => {
                site.outcome == Outcome::Wrong && site.is_in_cipher
            }
        }
    }

    pub fn is_control(self) -> bool {
        matches!(self, Self::FallsToSkips | Self::FallsToPreparation | Self::ReleasesDamage)
    }

    /// What is wrong, if the claim does not hold. `control` is the same job with one comparison.
    pub fn objection(self, tally: &Tally, control: Option<&Tally>) -> Option<String> {
        let count = tally.count(|site| self.concerns(site));
        let flips = |tally: &Tally| tally.of(Kind::Flip, Outcome::Accepted);
        match self {
            _ if self.is_control() => {
                (count == 0).then(|| "this control withstood every fault, but must not".into())
            }
            Self::FailsClosed if count > flips(tally) => {
                Some(format!("{} skips got a forgery accepted", count - flips(tally)))
            }
            Self::FailsClosed => control.map(flips).filter(|&before| 10 * count > before).map(|before| {
                format!("{count} flips got a forgery accepted, over a tenth of the control's {before}")
            }),
            Self::ReleasesNoDamage if tally.instructions_in_cipher == 0 => {
                Some("the key schedule and the rounds were not found among its symbols".into())
            }
            _ if count == 0 => None,
            Self::ReleasesNoDamage => Some(format!("{count} faults released a damaged block")),
            _ => Some(format!("{count} faults got a forgery accepted")),
        }
    }
}
