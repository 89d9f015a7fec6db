//! Choosing the samples of a trace.
//!
//! Two kinds are left out, because they cannot add a leak: a sample that no input reaches, and
//! one that repeats a recent sample of the same words on the same channel.

use super::memory::Held;
use super::{Op, Origin, Slot, Value, Writer};
use crate::replay::channel::{Channel, Wire};

/// A place in the trace at which a channel has a sample. Channels may share a sample.
#[derive(Clone, Copy)]
pub struct Point {
    pub sample: u32,
    pub step: u32,
    /// The step that wrote the value which this one replaces, or else `step`.
    pub since: u32,
    pub channel: Channel,
    pub wire: Wire,
}

#[derive(Clone, Copy, Default)]
struct Recent {
    words: [Slot; 2],
    sample: u32,
    /// One bit for each channel that has a point for it.
    channels: u16,
}

const RECENT_SAMPLES: usize = 1 << 14;

pub struct Probes {
    pub points: Vec<Point>,
    pub samples: u32,
    /// What one of a sample's words must at least be computed from.
    pub least_origin: Origin,
    recent: Vec<Recent>,
}

impl Probes {
    pub fn new() -> Self {
        let recent = vec![Recent::default(); RECENT_SAMPLES];
        Self { points: Vec::new(), samples: 0, least_origin: Origin::Inputs, recent }
    }

    pub fn weight(&mut self, tape: &mut Writer, wire: Wire, value: Value) {
        self.sample(tape, Channel::Value, wire, Held { value: 0.into(), since: None }, value);
    }

    pub fn transition(&mut self, tape: &mut Writer, wire: Wire, old: Held, new: Value) {
        self.sample(tape, wire.channel(), wire, old, new);
    }

    pub fn sample(
        &mut self,
        tape: &mut Writer,
        channel: Channel,
        wire: Wire,
        old: Held,
        new: Value,
    ) {
        if old.value == new || old.value.origin.max(new.origin) < self.least_origin {
            return;
        }
        let (a, b) = (tape.slot(old.value), tape.slot(new));
        let words = [a.max(b), a.min(b)];
        let place = words[0].wrapping_mul(13).wrapping_add(words[1].wrapping_mul(7));
        let recent = &mut self.recent[place as usize % RECENT_SAMPLES];
        if recent.words != words {
            tape.push(Op::Sample(words));
            *recent = Recent { words, sample: self.samples, channels: 0 };
            self.samples += 1;
        }
        if recent.channels & 1 << channel as u16 == 0 {
            recent.channels |= 1 << channel as u16;
            let (step, since) = (tape.step, old.since.unwrap_or(tape.step));
            self.points.push(Point { sample: recent.sample, step, since, channel, wire });
        }
    }
}
