//! Keeping every sample of a batch.

use multiversion::multiversion;

use crate::replay::{LANES, Row, Sink};

/// By sample, and then by lane.
pub struct Samples(Vec<[u8; LANES]>);

impl Samples {
    pub fn new(samples: usize) -> Self {
        Self(vec![[0; LANES]; samples])
    }

    /// Some samples of one lane.
    pub fn of(&self, lane: usize, samples: &[u32]) -> impl Iterator<Item = u8> {
        samples.iter().map(move |&sample| self.0[sample as usize][lane])
    }
}

impl Sink for Samples {
    fn sample(&mut self, sample: usize, a: &Row, b: &Row) {
        distances(a, b, &mut self.0[sample]);
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vpopcntdq", "x86_64+avx2"))]
fn distances(a: &Row, b: &Row, out: &mut [u8; LANES]) {
    for (distance, (a, b)) in out.iter_mut().zip(a.0.iter().zip(&b.0)) {
        *distance = (a ^ b).count_ones() as u8;
    }
}
