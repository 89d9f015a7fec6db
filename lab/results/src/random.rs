//! Seeded random words, so that every run can be repeated.

/// Steele, Lea and Flood's SplitMix64. It can be read at any position without stepping there,
/// which lets the emulated pool of random words have no length.
#[derive(Clone, Copy)]
pub struct Random(u64);

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Self::word_at(seed, 0))
    }

    #[inline]
    pub fn word_at(seed: u64, position: u64) -> u64 {
        let mut word = seed.wrapping_add(GAMMA.wrapping_mul(position.wrapping_add(1)));
        word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        let word = Self::word_at(self.0, 0);
        self.0 = self.0.wrapping_add(GAMMA);
        word
    }

    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        (0..len).map(|_| self.word() as u8).collect()
    }
}
