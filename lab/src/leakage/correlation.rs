//! Correlation analysis of AES's first round, on simulated Hamming-weight traces.
//!
//! For each key byte and guess, it predicts every bit of the S-box's output and finds the point of
//! the trace that follows the bit best. The guess with the largest sum of squared correlations
//! wins. Single bits suit bitsliced code as well as tables, so masking alone decides the result.

use std::array;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::ciphers::Calls;
use super::experiment::{Experiment, Seed};
use super::inputs::{Masking, unshare};
use super::samples::Samples;
use crate::firmware::Image;
use crate::random::Random;
use crate::replay::{Channel, LANES, Watch};
use crate::subject::{Cipher, Subject, Variant};
use crate::table::{Table, grouped};

pub const NAME: &str = "correlation";

const TABLE: Subject = Subject::new(Cipher::Rijndael, Variant::Table);
const MASKED: Subject = Subject::new(Cipher::Rijndael, Variant::Masked(2));

pub struct Attack {
    name: &'static str,
    pub subject: Subject,
    masking: Masking,
    traces: usize,
}

pub const ATTACKS: [Attack; 3] = [
    Attack { name: "rijndael table", subject: TABLE, masking: Masking::Zero, traces: 2_000 },
    Attack { name: "rijndael zero-masks", subject: MASKED, masking: Masking::Zero, traces: 2_000 },
    Attack { name: "rijndael masked-2", subject: MASKED, masking: Masking::Fresh, traces: 10_000 },
];

/// Only the first of this many parts of the encryption is analysed. It holds the first round.
const PARTS: u32 = 4;

/// Blind guessing gets more bytes right about once in 30,000 runs.
const MOST_LUCKY_BYTES: usize = 2;

#[derive(Serialize, Deserialize)]
pub struct Analysis {
    name: String,
    traces: usize,
    right_bytes: usize,
    /// Of the right value among the 256 guesses, from 1.
    mean_rank: f32,
    pub passes: bool,
}

pub fn print(analyses: &[Analysis]) {
    let mut table =
        Table::new("Target,Traces,Key bytes found,Mean rank of 256,As expected".split(','));
    for it in analyses {
        let [found, rank] = [format!("{} of 16", it.right_bytes), format!("{:.0}", it.mean_rank)];
        let verdict = if it.passes { "yes" } else { "NO" };
        table.row([it.name.clone(), grouped(it.traces as u64), found, rank, verdict.into()]);
    }
    table.print("Correlation analysis of simulated Hamming-weight traces");
}

pub fn analyse(attack: &Attack, image: &Image) -> Result<Analysis> {
    let &Attack { name, subject, masking, traces } = attack;
    let key = Random::new(0).bytes(16);
    let job = Box::new(Calls::random_block(subject, key.clone()));
    let experiment = Experiment::new(image, job, masking, Watch::Samples)?;
    let recording = &experiment.recording;
    let (start, end) = (recording.starts[1], recording.path.len() as u32);
    let steps = start..start + (end - start) / PARTS;
    let points = recording.points.iter().filter(|point| steps.contains(&point.step));
    let weights = points.filter(|point| point.channel == Channel::Value);
    let columns: Vec<_> = weights.map(|point| point.sample).collect();

    let (mut sums, mut samples) = (Sums::new(columns.len()), Samples::new(recording.samples));
    for (batch, first) in (0..traces).step_by(LANES).enumerate() {
        let batch = experiment.run(Seed::First, batch, &mut samples)?;
        for (lane, trace) in batch.iter().enumerate().take(traces - first) {
            let plaintext = unshare(&trace.inputs[1], 16, subject.variant.shares());
            sums.add(&plaintext, samples.of(lane, &columns));
        }
    }

    let rank = |(byte, &right): (usize, &u8)| {
        let scores = sums.scores(byte);
        scores.iter().filter(|&&score| score >= scores[usize::from(right)]).count()
    };
    let ranks: Vec<_> = key.iter().enumerate().map(rank).collect();
    let right_bytes = ranks.iter().filter(|&&rank| rank == 1).count();
    Ok(Analysis {
        name: name.into(),
        traces,
        right_bytes,
        mean_rank: ranks.iter().sum::<usize>() as f32 / 16.0,
        passes: if masking == Masking::Zero {
            right_bytes == 16
        } else {
            right_bytes <= MOST_LUCKY_BYTES
        },
    })
}

/// The traces, added up by the value of each plaintext byte.
struct Sums {
    counts: [[u32; 256]; 16],
    /// Indexed by byte and value, then by point.
    by_value: Vec<Vec<u32>>,
    squares: Vec<u32>,
}

impl Sums {
    fn new(points: usize) -> Self {
        let zeros = vec![0; points];
        Self { counts: [[0; 256]; 16], by_value: vec![zeros.clone(); 16 * 256], squares: zeros }
    }

    fn add(&mut self, plaintext: &[u8], weights: impl Iterator<Item = u8>) {
        let weights: Vec<_> = weights.map(u32::from).collect();
        self.squares.iter_mut().zip(&weights).for_each(|(sum, weight)| *sum += weight * weight);
        for (byte, value) in plaintext.iter().map(|&value| usize::from(value)).enumerate() {
            self.counts[byte][value] += 1;
            let sums = &mut self.by_value[256 * byte + value];
            sums.iter_mut().zip(&weights).for_each(|(sum, weight)| *sum += weight);
        }
    }

    /// A score for each guess at one key byte.
    ///
    /// A guess's covariance is the sum over `v` of `centred[v] · ±1`, signed by a bit of
    /// `S(v ^ guess)`. That is a convolution, so Walsh transforms give all 256 at once.
    fn scores(&self, byte: usize) -> [f32; 256] {
        let sbox = sbox();
        let signs = |bit| walsh(sbox.map(|output| if output >> bit & 1 == 1 { 1.0 } else { -1.0 }));
        let predictions: [_; 8] = array::from_fn(signs);
        let counts = self.counts[byte].map(f64::from);
        let traces: f64 = counts.iter().sum();
        let mut best = [[0f32; 256]; 8];
        for (point, &squares) in self.squares.iter().enumerate() {
            let sums: [f64; 256] =
                array::from_fn(|it| self.by_value[256 * byte + it][point].into());
            let mean = sums.iter().sum::<f64>() / traces;
            let spread = f64::from(squares) - traces * mean * mean;
            if spread == 0.0 {
                continue;
            }
            let scale = 1.0 / (256.0 * (spread * traces).sqrt());
            let centred =
                walsh(array::from_fn(|it| ((sums[it] - counts[it] * mean) * scale) as f32));
            for (best, prediction) in best.iter_mut().zip(&predictions) {
                let correlations = walsh(array::from_fn(|it| centred[it] * prediction[it]));
                best.iter_mut().zip(correlations).for_each(|(best, it)| *best = best.max(it * it));
            }
        }
        array::from_fn(|guess| best.iter().map(|bit| bit[guess]).sum())
    }
}

fn walsh(mut values: [f32; 256]) -> [f32; 256] {
    for _ in 0..8 {
        let before = values;
        let (sums, differences) = values.split_at_mut(128);
        for (([a, b], sum), difference) in before.as_chunks().0.iter().zip(sums).zip(differences) {
            (*sum, *difference) = (a + b, a - b);
        }
    }
    values
}

/// Rijndael's S-box: the inverse in GF(2^8), through powers of 3, and then the affine map.
fn sbox() -> [u8; 256] {
    let times_three = |&x: &u8| Some(x ^ x << 1 ^ ((x >> 7) * 0x1b));
    let powers: Vec<_> = std::iter::successors(Some(1), times_three).take(256).collect();
    let mut sbox = [0x63; 256];
    for (&x, &inverse) in powers.iter().zip(powers.iter().rev()) {
        sbox[usize::from(x)] = (0..5).fold(0x63, |sum, by| sum ^ inverse.rotate_left(by));
    }
    sbox
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_of_one_predicted_bit_correlates_fully() {
        let sbox = sbox();
        assert_eq!([sbox[0], sbox[1], sbox[0x53]], [0x63, 0x7c, 0xed]);
        let mut sums = Sums::new(8);
        for value in 0..=255 {
            let output = sbox[usize::from(value ^ 0x2b)];
            sums.add(&[value; 16], (0..8).map(|bit| output >> bit & 1));
        }
        for (guess, score) in sums.scores(0).into_iter().enumerate() {
            assert!(if guess == 0x2b { (score - 8.0).abs() < 1e-3 } else { score < 1.0 });
        }
    }
}
