//! The masked `h` that looks `q0` and `q1` up in recomputed tables.

use rand_core::CryptoRng;

use super::constants::{LAST_LAYER, LAYERS, Q};
use super::linear::mds;
use super::masked::{MaskedH, Pair, Schedule};
use crate::engine::{Scalar, Secret, generate};
use crate::masking::byte_table::{Address, ByteTable, Collector, Entry, Link, Recomputed};
use crate::masking::{Boolean, Keyed, MaskRng, masked_api};

static Q_TABLES: [ByteTable; 2] = [ByteTable::new(&Q::Q0.table()), ByteTable::new(&Q::Q1.table())];

/// Twofish on two shares, **with addresses that vary: only for cores that have no cache**.
///
/// This is Messerges' method. For every block, and for the key schedule, it copies `q0` and `q1`
/// to 512 bytes of stack under fresh masks. Each single address is uniform, but two together
/// reveal a secret, and a cache shows whether two are close. Elsewhere use
/// [`Masked`](super::Masked), which is slower.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Twofish, twofish};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// twofish::MaskedTable::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Twofish::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct MaskedTable<R = MaskRng>(Keyed<Schedule<Tables, 2>, R>);

masked_api! { MaskedTable<>, block = 16, shares = 2 }

/// The key bytes that follow each layer, for one word.
type Links = [[Link; 4]; LAST_LAYER];

struct Tables {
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
        self.collector = self.q.collector(
            #[inline(always)]
            |y| mds(Scalar, y),
            rng,
        );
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
        self.collector.collect(
            self.layer(LAST_LAYER, bytes),
            #[inline(always)]
            |y| mds(Scalar, y),
            rng,
        )
    }

    #[inline(always)]
    fn layer(&self, layer: usize, bytes: [Address; 4]) -> [Entry; 4] {
        generate(|column| self.q.look_up(LAYERS[layer][column] as usize, bytes[column]))
    }

    #[inline(always)]
    fn keyed_layer(&self, layer: usize, bytes: [Address; 4], links: &Links) -> [Address; 4] {
        let entries = self.layer(layer, bytes);
        generate(|column| entries[column] ^ links[layer][column])
    }
}
