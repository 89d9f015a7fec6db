//! The masked `h` that looks `q0` and `q1` up in recomputed tables.

use rand_core::CryptoRng;

use super::{MaskedH, Pair};
use crate::engine::{Scalar, Secret};
use crate::masking::Boolean;
use crate::masking::byte_table::{Address, ByteTable, Collector, Entry, Link, Recomputed};
use crate::twofish::spec::{LAST_LAYER, LAYERS, Q, mds};

static Q_TABLES: [ByteTable; 2] = [ByteTable::new(&Q::Q0.table()), ByteTable::new(&Q::Q1.table())];

/// The key bytes that follow each layer, for one word.
type Links = [[Link; 4]; LAST_LAYER];

pub(crate) struct Tables {
    /// Holds no secret, and so is not wiped.
    q: Recomputed<2>,
    collector: Collector,
    links: Secret<[Links; 2]>,
    first_layer: usize,
}

impl MaskedH<2> for Tables {
    const BLANK: Self = Self {
        q: Recomputed::BLANK,
        collector: Collector::BLANK,
        links: Secret::new([[[Link::BLANK; 4]; LAST_LAYER]; 2]),
        first_layer: 0,
    };

    #[inline(never)]
    fn start<R: CryptoRng>(&mut self, first_layer: usize, rng: &mut R) {
        self.first_layer = first_layer;
        self.q.recompute(&Q_TABLES, rng);
        self.collector = self.q.collector(inlined!(|y| mds(Scalar, y)), rng);
    }

    #[inline(never)]
    fn set_key(&mut self, layer: usize, pair: &Pair<2>) {
        for (links, &key) in self.links.iter_mut().zip(pair) {
            links[layer % LAST_LAYER] = self.q.links(key);
        }
    }

    #[inline(never)]
    fn apply<R: CryptoRng>(&self, words: &mut Pair<2>, rng: &mut R) {
        words[0] = self.h(words[0], &self.links[0], rng);
        words[1] = self.h(words[1], &self.links[1], rng);
    }
}

impl Tables {
    #[inline(always)]
    fn h<R: CryptoRng>(&self, word: Boolean<2>, links: &Links, rng: &mut R) -> Boolean<2> {
        let mut bytes = self.q.addresses(word);
        if self.first_layer < 2 {
            if self.first_layer < 1 {
                bytes = self.keyed_layer(0, bytes, links);
            }
            bytes = self.keyed_layer(1, bytes, links);
        }
        bytes = self.keyed_layer(3, self.keyed_layer(2, bytes, links), links);
        self.collector.collect(self.layer(LAST_LAYER, bytes), inlined!(|y| mds(Scalar, y)), rng)
    }

    #[inline(always)]
    fn layer(&self, layer: usize, bytes: [Address; 4]) -> [Entry; 4] {
        generate!(|column| self.q.look_up(LAYERS[layer][column] as usize, bytes[column]))
    }

    #[inline(always)]
    fn keyed_layer(&self, layer: usize, bytes: [Address; 4], links: &Links) -> [Address; 4] {
        let entries = self.layer(layer, bytes);
        generate!(|column| entries[column] ^ links[layer][column])
    }
}
