//! The key words that `h` takes, and the subkeys that come from it: section 4.3 of the
//! specification.

use super::spec::{LAST_LAYER, ROUNDS, WHITENING, reed_solomon};
use crate::direction::AnyDirection;
use crate::key;
use crate::words::{Word, Words};

/// The number of pairs of subkeys.
pub(crate) const PAIRS: usize = WHITENING + ROUNDS;

/// The layer at which `h` starts for a key of `len` bytes.
#[inline(always)]
pub(crate) fn first_layer(len: usize) -> usize {
    LAST_LAYER - len.div_ceil(8).clamp(2, 4)
}

/// The words of the key, each under the number of the layer of `h` that it follows.
#[derive(Clone, Copy)]
pub(crate) struct KeyWords {
    /// The even and the odd words, for the subkeys.
    pub pairs: [[u32; 2]; LAST_LAYER],
    /// The words of the S-boxes.
    pub sbox: [u32; LAST_LAYER],
    pub first_layer: usize,
}

impl KeyWords {
    pub const BLANK: Self = Self { pairs: [[0; 2]; 4], sbox: [0; 4], first_layer: 0 };

    #[inline(never)]
    pub fn read(&mut self, key: &[u8]) {
        self.first_layer = first_layer(key.len());
        for (i, layer) in (self.first_layer..LAST_LAYER).enumerate() {
            let pair = [key::word(key, 2 * i), key::word(key, 2 * i + 1)];
            self.pairs[LAST_LAYER - 1 - i] = pair;
            self.sbox[layer] = reed_solomon(pair);
        }
    }
}

/// The two inputs of `h` for a pair of subkeys.
#[inline(always)]
pub(crate) fn counters(pair: usize) -> [u32; 2] {
    generate!(|i| u32::from_le_bytes([(2 * pair + i) as u8; 4]))
}

/// Makes a pair of subkeys from the two outputs of `h`. The even one is left as a number.
#[inline(always)]
pub(crate) fn subkey_pair<E: Words>(engine: &mut E, [a, b]: [E::Word; 2]) -> (E::Number, E::Word) {
    let (a, b) = (engine.to_number(a), engine.to_number(b.rotl(8)));
    let even = engine.add(a, b);
    let odd = engine.add(even, b);
    (even, engine.to_word(odd).rotl(9))
}

/// The forty subkeys.
#[derive(Clone, Copy)]
pub(crate) struct Subkeys(pub [[u32; 2]; PAIRS]);

impl Subkeys {
    pub const BLANK: Self = Self([[0; 2]; PAIRS]);

    /// Replaces each pair of outputs of `h` by its subkeys.
    #[inline(always)]
    pub fn finish(&mut self, mut engine: impl Words<Word = u32, Number = u32>) {
        for pair in &mut self.0 {
            *pair = subkey_pair(&mut engine, *pair).into();
        }
    }

    /// The whitening of the input and of the output.
    #[inline(always)]
    pub fn outer(&self, direction: AnyDirection) -> [&[u32; 4]; 2] {
        let decrypts = direction.decrypts();
        let (words, _) = self.0.as_flattened().as_chunks();
        [&words[usize::from(decrypts)], &words[usize::from(!decrypts)]]
    }

    #[inline(always)]
    pub fn of_round(&self, round: usize) -> [u32; 2] {
        // Word by word, or the pair is loaded whole and then taken apart.
        let pair = &self.0[WHITENING + round % ROUNDS];
        [pair[0], pair[1]]
    }
}

/// The subkeys and the S-boxes' key words: all that the rounds need.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub subkeys: Subkeys,
    pub sbox: [u32; LAST_LAYER],
    pub first_layer: usize,
}

impl Schedule {
    pub const BLANK: Self = Self { subkeys: Subkeys::BLANK, sbox: [0; 4], first_layer: 0 };
}
