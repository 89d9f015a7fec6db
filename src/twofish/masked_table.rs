//! The masked `h` that looks `q0` and `q1` up in recomputed tables.

use rand_core::CryptoRng;

use super::constants::{LAST_LAYER, LAYERS, Q};
use super::linear::mds;
use super::masked::{MaskedH, Pair, Schedule, share_by_share};
use crate::engine::Scalar;
use crate::masking::byte_table::{ByteTable, Link, Recomputed};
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

#[derive(Clone, Copy)]
struct Tables {
    q: Recomputed<2>,
    /// For each of the two words, the key bytes that follow each layer.
    links: [[[Link; 4]; LAST_LAYER]; 2],
    first_layer: usize,
}

impl MaskedH<2> for Tables {
    const BLANK: Self =
        Self { q: Recomputed::BLANK, links: [[[Link::BLANK; 4]; LAST_LAYER]; 2], first_layer: 0 };

    #[inline(never)]
    fn prepare<R: CryptoRng>(
        &mut self,
        first_layer: usize,
        keys: &[Pair<2>; LAST_LAYER],
        rng: &mut R,
    ) {
        self.first_layer = first_layer;
        self.q.recompute(&Q_TABLES, rng);
        for (layer, pair) in keys.iter().enumerate().skip(first_layer) {
            for (links, &key) in self.links.iter_mut().zip(pair) {
                links[layer] = self.q.links(key);
            }
        }
    }

    #[inline(always)]
    fn h<R: CryptoRng>(&self, [first, second]: Pair<2>, rng: &mut R) -> Pair<2> {
        [self.one_h(first, &self.links[0], rng), self.one_h(second, &self.links[1], rng)]
    }
}

impl Tables {
    #[inline(never)]
    fn one_h<R: CryptoRng>(
        &self,
        word: Boolean<2>,
        links: &[[Link; 4]; LAST_LAYER],
        rng: &mut R,
    ) -> Boolean<2> {
        let y = match self.first_layer {
            0 => self.sboxes::<0, R>(word, links, rng),
            1 => self.sboxes::<1, R>(word, links, rng),
            _ => self.sboxes::<2, R>(word, links, rng),
        };
        share_by_share([y], |[y]| [mds(Scalar, y)])[0]
    }

    #[inline(always)]
    fn sboxes<const FIRST_LAYER: usize, R: CryptoRng>(
        &self,
        word: Boolean<2>,
        links: &[[Link; 4]; LAST_LAYER],
        rng: &mut R,
    ) -> Boolean<2> {
        self.q.substitute(
            word,
            rng,
            #[inline(always)]
            |column, mut address| {
                for layer in FIRST_LAYER..LAST_LAYER {
                    let entry = self.q.look_up(LAYERS[layer][column] as usize, address);
                    address = entry ^ links[layer][column];
                }
                self.q.look_up(LAYERS[LAST_LAYER][column] as usize, address)
            },
        )
    }
}
