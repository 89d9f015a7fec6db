//! Traces without noise, of the start of one encryption.

use std::array;

use anyhow::{Result, ensure};
use emulator::Reference;
use emulator::device::Direction::Encrypt;
use emulator::device::{DATA, Device, Operation};
use emulator::firmware::Image;
use emulator::machine::Masks;
use multiversion::multiversion;
use results::Random;

use super::balanced;
use super::target::{Kind, Target};
use crate::leakage::unshare;
use crate::replay::{Call, Channel, LANES, Recording, Row, Sink, Trace, Watch};

/// The window is the first quarter of the encryption, and at most so many instructions.
const LONGEST_WINDOW: u32 = 8_192;

/// The channels for flash and banks are left out. They try several layouts of memory at once, and
/// a chip has only one.
pub const USUAL_CHANNELS: [Channel; 11] = {
    use Channel::*;
    [Value, Register, Bus, Load, Store, Memory, OperandA, OperandB, Result, Shifter, Multiplier]
};

pub type Block = [u8; 16];
/// One sample of each trace of a batch.
pub type Column = [u8; LANES];
pub type Batch = [Input; LANES];

/// Everything that a trace depends on.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub key: Block,
    pub plaintext: Block,
    /// Of all masks, those of the key's and the plaintext's shares included.
    pub seed: u64,
}

impl Input {
    pub fn random(random: &mut Random) -> Self {
        let [key, plaintext] = [(); 2].map(|()| array::from_fn(|_| random.word() as u8));
        Self { key, plaintext, seed: random.word() }
    }

    pub fn batch(random: &mut Random) -> Batch {
        array::from_fn(|_| Self::random(random))
    }
}

/// How much each bit of a word adds to a sample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weights {
    Equal,
    /// 6, 7 and 8 in turn, so that they spread by 12% and a sample still fits a byte.
    Unequal,
}

const LIGHT_BITS: u32 = 0x4924_9249;
const HEAVY_BITS: u32 = LIGHT_BITS << 2;

impl Weights {
    /// The weight of a typical bit.
    pub fn unit(self) -> u8 {
        match self {
            Self::Equal => 1,
            Self::Unequal => 7,
        }
    }

    #[inline(always)]
    pub fn of(self, word: u32) -> u8 {
        let ones = |bits: u32| (word & bits).count_ones() as u8;
        match self {
            Self::Equal => ones(u32::MAX),
            Self::Unequal => self.unit() * ones(u32::MAX) + ones(HEAVY_BITS) - ones(LIGHT_BITS),
        }
    }
}

pub struct Source<'a> {
    pub target: Target,
    /// The samples in the window, in order. A list of samples is a part of this.
    pub window: Vec<u32>,
    recording: Recording<'a>,
}

impl<'a> Source<'a> {
    pub fn new(target: Target, image: &'a Image, channels: &[Channel]) -> Result<Self> {
        let reference = trace(target, &Input::default());
        let setup = Call::key_setup(0, reference.inputs[0].len());
        let encrypt = Call::on_data("encrypt", &[DATA], reference.inputs[1].len());
        let recording =
            Recording::new(image, vec![setup, encrypt], &reference, Watch::EVERY_SAMPLE)?;

        let (start, end) = (recording.starts[1], recording.path.len() as u32);
        let steps = start..start + LONGEST_WINDOW.min((end - start) / 4);
        let points = recording.points.iter().filter(|point| steps.contains(&point.step));
        let points = points.filter(|point| channels.contains(&point.channel));
        let mut window: Vec<_> = points.map(|point| point.sample).collect();
        window.sort_unstable();
        window.dedup();
        ensure!(!window.is_empty(), "those channels have no sample");
        Ok(Self { target, window, recording })
    }

    /// The place in the pool of the first word that the encryption draws.
    pub fn first_mask(&self) -> Result<u32> {
        let Trace { inputs, masks } = trace(self.target, &Input::default());
        let mut device = Device::new(self.recording.image)?;
        device.set_key(&inputs[0], masks, &mut ())?;
        Ok(device.machine.bus.pool_read() / 4)
    }

    pub fn columns(&self, batch: &Batch, samples: &[u32]) -> Result<Vec<Column>> {
        self.replay(batch, samples, |a, b| weigh(self.target.weights(), a, b))
    }

    /// The words whose weights the samples are.
    pub fn words(&self, batch: &Batch, samples: &[u32]) -> Result<Vec<Row>> {
        self.replay(batch, samples, |a, b| Row(array::from_fn(|lane| a.0[lane] ^ b.0[lane])))
    }

    /// Checks every ciphertext.
    fn replay<T>(
        &self,
        batch: &Batch,
        samples: &[u32],
        keep: impl Fn(&Row, &Row) -> T,
    ) -> Result<Vec<T>> {
        let traces = batch.each_ref().map(|input| trace(self.target, input));
        let mut sink = Keeper { samples, keep, kept: Vec::with_capacity(samples.len()) };
        let outputs = self.recording.replay(&traces, false, &mut sink)?;
        ensure!(sink.kept.len() == samples.len(), "the samples are out of order");
        let Target { subject, kind } = self.target;
        for (input, outputs) in batch.iter().zip(outputs) {
            let ciphertext = match kind {
                Kind::Balanced(_) => balanced::decode(&outputs[0]).into(),
                _ => unshare(&outputs[0], size_of::<Block>(), subject.variant.shares()),
            };
            let reference = Reference::new(subject, &input.key)?;
            reference.check(Operation::One(Encrypt), &input.plaintext, &ciphertext)?;
        }
        Ok(sink.kept)
    }
}

fn trace(Target { subject, kind }: Target, input: &Input) -> Trace {
    let masks = if kind == Kind::ZeroMasks { Masks::Zero } else { Masks::Seeded(input.seed) };
    // The firmware draws from the pool's start, so the inputs' masks come from its end.
    let mut bytes = (0..u32::MAX).rev().flat_map(|position| masks.word(position).to_le_bytes());
    let mut share = |secret: &Block| {
        let shares = subject.variant.shares();
        let others: Vec<_> = bytes.by_ref().take(secret.len() * (shares - 1)).collect();
        [unshare(&[&secret[..], &others].concat(), secret.len(), shares), others].concat()
    };
    let plaintext = match kind {
        Kind::Balanced(_) => balanced::encode(&input.plaintext),
        _ => share(&input.plaintext),
    };
    Trace { inputs: vec![share(&input.key), plaintext], masks }
}

struct Keeper<'a, T, F> {
    samples: &'a [u32],
    keep: F,
    kept: Vec<T>,
}

impl<T, F: Fn(&Row, &Row) -> T> Sink for Keeper<'_, T, F> {
    #[inline]
    fn sample(&mut self, sample: usize, a: &Row, b: &Row) {
        if self.samples.get(self.kept.len()) == Some(&(sample as u32)) {
            self.kept.push((self.keep)(a, b));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn weigh(weights: Weights, a: &Row, b: &Row) -> Column {
    let mut column = [0; LANES];
    for (sample, (a, b)) in column.iter_mut().zip(a.0.iter().zip(&b.0)) {
        *sample = weights.of(a ^ b);
    }
    column
}
