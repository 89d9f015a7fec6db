//! What each campaign must show.

use super::campaign::{Kind, Site, Tally};
use super::stage::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// A control: some skip gets a forgery accepted.
    FallsToSkips,
    /// No skip gets a forgery accepted. [`Flips`] judges the flips.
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
            Self::FallsToSkips | Self::FailsClosed => {
                site.outcome == Outcome::Accepted && site.kind == Kind::Skip
            }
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

    /// What is wrong, if the claim does not hold.
    pub fn objection(self, tally: &Tally) -> Option<String> {
        let count = tally.count(|site| self.concerns(site));
        match self {
            _ if self.is_control() => {
                (count == 0).then(|| "this control withstood every fault, but must not".into())
            }
            Self::ReleasesNoDamage if tally.instructions_in_cipher == 0 => {
                Some("the key schedule and the rounds were not found among its symbols".into())
            }
            _ if count == 0 => None,
            Self::ReleasesNoDamage => Some(format!("{count} faults released a damaged block")),
            _ => Some(format!("{count} faults got a forgery accepted")),
        }
    }
}

/// The accepted flips of one type, over all checks that have a control.
///
/// Those that remain are mostly damaged return addresses. Where these lead depends on the layout of
/// the code, so one check alone has too few to judge by.
#[derive(Default)]
pub struct Flips {
    pub accepted: u64,
    pub in_controls: u64,
}

impl Flips {
    /// At most a tenth may remain. A sample is allowed two more, for chance.
    pub fn are_few(&self, is_sample: bool) -> bool {
        self.accepted <= self.in_controls / 10 + if is_sample { 2 } else { 0 }
    }
}
