//! The masked `h` that looks `q0` and `q1` up in recomputed tables.

use rand_core::CryptoRng;

use super::MaskedH;
use super::hardened::{FramedCircuit, mds};
use crate::low::memory::Secret;
use crate::masking::MaskedWord;
use crate::masking::frames::{ByteTable, Framed, Recomputed};
use crate::masking::rng::supply::reserve;
use crate::twofish::spec::{LAST_LAYER, LAYERS, Q};

static Q_TABLES: [ByteTable; 2] = [ByteTable::new(&Q::Q0.table()), ByteTable::new(&Q::Q1.table())];

pub(crate) struct Tables {
    q: Recomputed<2>,
    keys: Secret<[[Framed; 2]; LAST_LAYER]>,
    first_layer: usize,
}

impl MaskedH for Tables {
    type Word = Framed;

    const BLANK: Self = Self {
        q: Recomputed::BLANK,
        keys: Secret::new([[Framed::ZERO; 2]; LAST_LAYER]),
        first_layer: 0,
    };

    #[inline(always)]
    fn reed_solomon<R: CryptoRng>(pair: [Framed; 2], rng: &mut R) -> Framed {
        FramedCircuit::reed_solomon(pair, rng)
    }

    #[inline(always)]
    fn start<R: CryptoRng>(&mut self, first_layer: usize, rng: &mut R) {
        self.first_layer = first_layer;
        self.q.recompute(&Q_TABLES, rng);
    }

    #[inline(always)]
    fn set_key<R: CryptoRng>(&mut self, layer: usize, pair: &[Framed; 2], _: &mut R) {
        self.keys[layer % LAST_LAYER] = *pair;
    }

    #[inline(always)]
    fn apply<R: CryptoRng>(&self, words: &mut [Framed; 2], rng: &mut R) {
        *words = [self.h(words[0], 0, rng), self.h(words[1], 1, rng)];
    }
}

impl Tables {
    /// `h` under the key words of the first or the second word.
    #[inline(never)]
    fn h<R: CryptoRng>(&self, mut word: Framed, which: usize, rng: &mut R) -> Framed {
        let key = inlined!(|layer: usize| self.keys[layer][which % 2]);
        if self.first_layer < 2 {
            if self.first_layer < 1 {
                word = self.q.substitute(word, tables(0), rng) ^ key(0);
            }
            word = self.q.substitute(word, tables(1), rng) ^ key(1);
        }
        let masks = &mut reserve::<3, R>(rng);
        word = self.q.substitute(word, tables(2), masks) ^ key(2);
        word = self.q.substitute(word, tables(3), masks) ^ key(3);
        mds(self.q.substitute(word, tables(LAST_LAYER), masks))
    }
}

/// The table of each byte in `layer`.
#[inline(always)]
const fn tables(layer: usize) -> [usize; 4] {
    let [a, b, c, d] = LAYERS[layer];
    [a as usize, b as usize, c as usize, d as usize]
}
