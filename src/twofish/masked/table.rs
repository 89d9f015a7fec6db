//! The masked `h` that looks `q0` and `q1` up in recomputed tables.

use rand_core::CryptoRng;

use super::MaskedH;
use crate::low::memory::Secret;
use crate::masking::MaskedWord;
use crate::masking::frames::{ByteTable, Framed, Recomputed};
use crate::masking::rng::supply::reserve;
use crate::twofish::spec::{LAST_LAYER, LAYERS, Q};
use crate::words::Word;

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

    /// [`reed_solomon`](crate::twofish::spec::reed_solomon), with new masks between the moves by
    /// bytes and the moves by bits. Together those would add up to the frame.
    #[inline(never)]
    fn reed_solomon<R: CryptoRng>([low, high]: [Framed; 2], rng: &mut R) -> Framed {
        let mut remainder = Framed::ZERO;
        for word in [high, low] {
            remainder = remainder ^ word;
            for _ in 0..4 {
                let top = remainder.shr(24).refresh(rng);
                let (highest, lowest) = (top & 0x80, top & 1);
                // The polynomial is 0x14d, and half of it is 0xa6.
                let double = (top & 0x7f).rotl(1)
                    ^ highest.rotr(7)
                    ^ highest.rotr(5)
                    ^ highest.rotr(4)
                    ^ highest.rotr(1);
                let half = (top & 0xfe).rotr(1)
                    ^ lowest.rotl(1)
                    ^ lowest.rotl(2)
                    ^ lowest.rotl(5)
                    ^ lowest.rotl(7);
                let (both, double) = ((double ^ half).refresh(rng), double.refresh(rng));
                let product = both.shl(24) ^ double.shl(16) ^ both.shl(8) ^ top.refresh(rng);
                remainder = remainder.shl(8) ^ product;
            }
        }
        remainder
    }

    #[inline(always)]
    fn start<R: CryptoRng>(&mut self, first_layer: usize, rng: &mut R) {
        self.first_layer = first_layer;
        self.q.recompute(&Q_TABLES, rng);
    }

    #[inline(always)]
    fn set_key(&mut self, layer: usize, pair: &[Framed; 2]) {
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

/// [`mds`](crate::twofish::spec::mds), grouped so that no sum of bytes is seen in two places.
#[inline(always)]
fn mds(y: Framed) -> Framed {
    let opposite = y ^ y.rotr(16);
    let all = opposite ^ opposite.rotr(8);
    let last = all ^ (y ^ (opposite & 0xff00_ff00));
    let middle = y.rotr(8) ^ (y & 0x0000_ff00) ^ (y & 0xff).rotl(16) ^ (y & 0x00ff_0000).rotl(8);
    all ^ halve(middle ^ halve(last))
}

/// Divides each byte by `x`. A low bit that falls off comes back as `0xb4`.
#[inline(always)]
fn halve(y: Framed) -> Framed {
    let low = y & 0x0101_0101;
    let twice = low ^ low.rotl(2);
    twice.rotl(2) ^ (y ^ low).rotr(1) ^ twice.rotl(5)
}
