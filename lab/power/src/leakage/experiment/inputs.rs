//! The secrets and masks of one trace.

use emulator::machine::Masks;
use results::Random;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Fixed,
    Random,
}

impl Class {
    pub const BOTH: [Self; 2] = [Self::Fixed, Self::Random];
}

/// All but the first make a control.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Masking {
    Fresh,
    /// An input's first share is the secret, and its others are zero.
    BareInputs,
    /// The same, and the generator gives only zeros.
    Zero,
}

/// How shares add up to a word.
#[derive(Clone, Copy)]
pub enum Sharing {
    Boolean,
    Arithmetic,
}

impl Sharing {
    pub fn join(self, shares: impl Iterator<Item = u32>) -> u32 {
        match self {
            Self::Boolean => shares.fold(0, |sum, share| sum ^ share),
            Self::Arithmetic => shares.fold(0, u32::wrapping_add),
        }
    }
}

pub struct Inputs {
    class: Class,
    random: Random,
    masking: Masking,
}

impl Inputs {
    pub fn new(seed: u32, class: Class, number: usize, masking: Masking) -> Self {
        let trace = 2 * number as u64 + class as u64;
        Self { class, random: Random::new(u64::from(seed) << 32 | trace), masking }
    }

    /// Random in both classes.
    pub fn random(&mut self, len: usize) -> Vec<u8> {
        self.random.bytes(len)
    }

    /// `fixed`, or as many random bytes.
    pub fn secret(&mut self, fixed: Vec<u8>) -> Vec<u8> {
        match self.class {
            Class::Fixed => fixed,
            Class::Random => self.random.bytes(fixed.len()),
        }
    }

    pub fn secret_word(&mut self, fixed: u32) -> u32 {
        match self.class {
            Class::Fixed => fixed,
            Class::Random => self.random.word() as u32,
        }
    }

    /// What the firmware's generator gives.
    pub fn masks(&mut self) -> Masks {
        if self.masking == Masking::Zero { Masks::Zero } else { Masks::Seeded(self.random.word()) }
    }

    fn mask(&mut self) -> u32 {
        if self.masking == Masking::Fresh { self.random.word() as u32 } else { 0 }
    }

    pub fn share_word(&mut self, word: u32, sharing: Sharing, shares: usize) -> Vec<u32> {
        let masks: Vec<_> = (1..shares).map(|_| self.mask()).collect();
        let sum = sharing.join(masks.iter().copied());
        let first = match sharing {
            Sharing::Boolean => word ^ sum,
            Sharing::Arithmetic => word.wrapping_sub(sum),
        };
        [first].into_iter().chain(masks).collect()
    }

    /// For each piece of `len` bytes, its XOR shares end to end.
    pub fn share(&mut self, bytes: &[u8], len: usize, shares: usize) -> Vec<u8> {
        let mut shared = Vec::new();
        for piece in bytes.chunks(len) {
            let masks: Vec<_> = (len..len * shares).map(|_| self.mask() as u8).collect();
            shared.extend(unshare(&[piece, &masks].concat(), len, shares));
            shared.extend(masks);
        }
        shared
    }
}

/// Undoes `Inputs::share`.
pub fn unshare(shared: &[u8], len: usize, shares: usize) -> Vec<u8> {
    let byte = |piece: &[u8], index| piece.chunks(len).fold(0, |sum, share| sum ^ share[index]);
    shared.chunks(len * shares).flat_map(|piece| (0..len).map(move |it| byte(piece, it))).collect()
}
