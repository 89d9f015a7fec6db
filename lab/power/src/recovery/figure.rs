//! A count of traces, and how far it can be trusted.

use std::fmt;

use results::units::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    /// Found, or confirmed, by analysing that many traces again and again.
    Resampled(u64),
    /// From a formula alone, because too few traces were simulated to resample so many.
    Extrapolated(u64),
    /// Nothing was found in so many.
    Above(u64),
}

impl Figure {
    pub fn found(self) -> Option<u64> {
        (!matches!(self, Self::Above(_))).then_some(self.parts().1)
    }

    /// Its mark, and its count. A formula is good for two digits.
    pub fn parts(self) -> (&'static str, u64) {
        match self {
            Self::Resampled(traces) => ("", traces),
            Self::Extrapolated(traces) => {
                let unit = 10u64.pow(traces.max(10).ilog10() - 1);
                ("~", (traces + unit / 2) / unit * unit)
            }
            Self::Above(traces) => (">", traces),
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mark, traces) = self.parts();
        write!(f, "{mark}{}", grouped(traces))
    }
}

/// What one method achieved under one level of noise.
#[derive(Clone, Copy)]
pub struct Finding {
    pub figure: Figure,
    pub method: &'static str,
    /// The factor between the formula's count and resampling's, where there are both.
    pub disagreement: Option<f64>,
}

impl Finding {
    /// Puts the fewest traces first, and bounds last.
    pub fn rank(&self) -> u64 {
        self.figure.found().unwrap_or(u64::MAX)
    }
}

pub fn factor_between(a: f64, b: f64) -> f64 {
    a.max(b) / a.min(b)
}
