//! A chart's axes, which fit themselves to the data.

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use std::ops::Range;

#[derive(Clone)]
pub struct Axis {
    pub title: &'static str,
    scale: Scale,
    low: f64,
    high: f64,
}

#[derive(Clone)]
enum Scale {
    /// From 0, with a tick at each multiple of `step`.
    Linear { step: f64 },
    /// With a tick at each power of `base`.
    Log { base: f64, format: fn(f64) -> String },
    /// Name `i` stands at position `i`.
    Names(Vec<String>),
}

impl Axis {
    pub fn linear(title: &'static str, step: f64) -> Self {
        Self { title, scale: Scale::Linear { step }, low: 0.0, high: step }
    }

    pub fn log(title: &'static str, base: f64, format: fn(f64) -> String) -> Self {
        Self { title, scale: Scale::Log { base, format }, low: f64::INFINITY, high: 0.0 }
    }

    pub fn names(names: impl IntoIterator<Item: ToString>) -> Self {
        let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
        Self { title: "", low: -0.5, high: names.len() as f64 - 0.5, scale: Scale::Names(names) }
    }

    pub fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    /// Grows the axis until it holds `value`, with a margin if the scale is logarithmic.
    pub fn include(&mut self, value: f64) {
        let margin = if matches!(self.scale, Scale::Log { .. }) { 1.4 } else { 1.0 };
        self.low = self.low.min(value / margin);
        self.high = self.high.max(value * margin);
    }

    pub fn label(&self, value: f64) -> String {
        match &self.scale {
            Scale::Linear { .. } => value.to_string(),
            Scale::Log { format, .. } => format(value),
            Scale::Names(names) => names[value as usize].clone(),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (start, end): (i32, i32)) -> i32 {
        let fraction = match self.scale {
            Scale::Log { .. } => (value / self.low).ln() / (self.high / self.low).ln(),
            _ => (value - self.low) / (self.high - self.low),
        };
        start + (fraction * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        let tick = |i: i32| match self.scale {
            Scale::Linear { step } => step * f64::from(i),
            Scale::Log { base, .. } => base.powi(i),
            Scale::Names(_) => f64::from(i),
        };
        (-32..32).map(tick).filter(|tick| (self.low..=self.high).contains(tick)).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}
