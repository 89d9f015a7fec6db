//! First-order look-ups in byte tables that are recomputed under fresh masks (Messerges, 2000).
//!
//! A table holds `S[v ^ m] ^ r`. All its look-ups share the masks `m` and `r`, so two masked
//! bytes must never meet in a word: the types here keep them apart until a fresh mask covers them.

use core::convert::identity;
use core::ops::BitXor;

use rand_core::CryptoRng;

use super::{Boolean, Share};

/// A constant table as words, and again with neighbouring entries exchanged.
pub(crate) struct ByteTable([u32; 128]);

impl ByteTable {
    pub const fn new(entries: &[u8; 256]) -> Self {
        let mut words = [0; 128];
        let mut i = 0;
        while i < 512 {
            words[i / 4] |= (entries[(i % 256) ^ (i / 256)] as u32) << (8 * (i % 4));
            i += 1;
        }
        Self(words)
    }
}

/// A secret byte under the input mask `m`. The compiler would pack an array of `u8` into a word.
#[derive(Clone, Copy)]
pub(crate) struct Address(u32);

/// A secret byte under the output mask `r`.
#[derive(Clone, Copy)]
pub(crate) struct Entry(u32);

/// A key byte under both masks, which turns an entry into the next address.
/// It is aligned so that no word of memory holds two.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(crate) struct Link(u8);

impl Link {
    pub const BLANK: Self = Self(0);
}

impl BitXor<Link> for Entry {
    type Output = Address;

    #[inline(always)]
    fn bitxor(self, link: Link) -> Address {
        Address(self.0 ^ u32::from(link.0))
    }
}

/// `TABLES` tables under one pair of masks.
#[derive(Clone, Copy)]
pub(crate) struct Recomputed<const TABLES: usize> {
    entries: [[[u8; 4]; 64]; TABLES],
    /// `m` and `r`, each in all four bytes.
    input_mask: u32,
    output_mask: u32,
}

impl<const TABLES: usize> Recomputed<TABLES> {
    pub const BLANK: Self = Self { entries: [[[0; 4]; 64]; TABLES], input_mask: 0, output_mask: 0 };

    /// Draws new masks and fills the tables, four entries at a time.
    #[inline(always)]
    pub fn recompute<R: CryptoRng>(&mut self, sources: &[ByteTable; TABLES], rng: &mut R) {
        let [m, r, ..] = rng.next_u32().to_le_bytes();
        let output_mask = u32::from_ne_bytes([r; 4]);
        (self.input_mask, self.output_mask) = (u32::from_ne_bytes([m; 4]), output_mask);
        // Bit 0 of `m` picks the copy, bit 1 exchanges half words, and the others pick the word.
        let (first, rotation) = (usize::from(m >> 2 | (m & 1) << 6), u32::from(m & 2) << 3);
        for index in 0..64 {
            for (entries, source) in self.entries.iter_mut().zip(sources) {
                let word = source.0[index ^ first].rotate_right(rotation);
                entries[index] = (word ^ output_mask).to_le_bytes();
            }
        }
    }

    /// The bytes of `key`, to be XORed between two look-ups.
    #[inline(always)]
    pub fn links(&self, key: Boolean<2>) -> [Link; 4] {
        let fields = fields::<u32, 4>(key.0, self.input_mask.xor(self.output_mask));
        generate!(|i| Link(fields[i] as u8))
    }

    /// The bytes of `word`.
    #[inline(always)]
    pub fn addresses(&self, word: Boolean<2>) -> [Address; 4] {
        let fields = fields::<u32, 4>(word.0, self.input_mask);
        generate!(|i| Address(fields[i]))
    }

    #[inline(always)]
    pub fn look_up(&self, table: usize, address: Address) -> Entry {
        Entry(self.entries[table].as_flattened()[usize::from(address.0 as u8)].into())
    }

    /// Replaces each byte of `word` by what `look_up` finds, given its position and its address.
    #[inline(always)]
    pub fn substitute<R: CryptoRng>(
        &self,
        word: Boolean<2>,
        rng: &mut R,
        look_up: impl Fn(usize, Address) -> Entry,
    ) -> Boolean<2> {
        let addresses = self.addresses(word);
        let entries = generate!(|i| look_up(i, addresses[i]).0);
        // A cover that is used once is also the fresh mask.
        Boolean(self.collector(identity, rng).join::<4>(entries, identity))
    }

    /// Prepares to collect entries into words, and to apply the public linear function `f` to them.
    #[inline(always)]
    pub fn collector<R: CryptoRng>(&self, f: impl Fn(u32) -> u32, rng: &mut R) -> Collector {
        Collector::new(self.output_mask, f, rng.next_u32())
    }
}

/// Joins entries in a word that is already random.
///
/// The word's other share does not depend on the entries. Like `m` and `r` it serves all look-ups,
/// so a linear function of the word has to be computed for only one share each time.
#[derive(Clone, Copy)]
pub(crate) struct Collector<W = u32> {
    cover: W,
    other_share: W,
}

impl Collector {
    pub const BLANK: Self = Self { cover: 0, other_share: 0 };

    /// `f` of the word whose bytes are `entries`, freshly masked. `f` is the one prepared for.
    #[inline(always)]
    pub fn collect<R: CryptoRng>(
        &self,
        entries: [Entry; 4],
        f: impl Fn(u32) -> u32,
        rng: &mut R,
    ) -> Boolean<2> {
        Boolean(self.join::<4>(generate!(|i| entries[i].0), f)).refresh(rng)
    }
}

impl<W: Share> Collector<W> {
    #[inline(always)]
    fn new(output_mask: W, f: impl Fn(u32) -> u32, cover: W) -> Self {
        Self { cover, other_share: output_mask.xor(cover).map(f) }
    }

    #[inline(always)]
    fn join<const N: usize>(&self, fields: [W; N], f: impl Fn(u32) -> u32) -> [W; 2] {
        let mut sum = self.cover;
        for (i, field) in fields.into_iter().enumerate() {
            sum = sum.xor(field.map(|field| field << (W::BITS / N as u32 * i as u32)));
        }
        // The last XOR is a barrier between `f` and the fresh mask.
        [sum.map(f).xor(W::constant(0)), self.other_share]
    }
}

/// The `N` fields of a word, each XORed with that field of `mask`. The shares meet in one field
/// at a time.
#[inline(always)]
fn fields<W: Share, const N: usize>([first, second]: [W; 2], mask: W) -> [W; N] {
    let (first, width) = (first.xor(mask), W::BITS / N as u32);
    generate!(|i| {
        let (shift, ones) = (width * i as u32, (1 << width) - 1);
        first.and(W::constant(ones << shift)).xor(second).map(|word| word >> shift & ones)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::masking::Random;
    use crate::masking::gadgets::refresh_boolean;
    use crate::masking::probing::{Probed, check_two_shares};

    /// Two fields of two bits.
    type Four = Probed<4>;

    /// Two look-ups with the word as its own key between them, and a linear function.
    fn substitute(word: [Four; 2], masks: Four, cover: Four) -> [Four; 2] {
        const TABLE: [u32; 4] = [2, 3, 1, 0];
        let (m, r) = (masks.map(|both| (both & 3) * 5), masks.map(|both| (both >> 2) * 5));
        // A table is memory: only what goes in and what comes out can be probed.
        let probe = |value: Four| value.xor(Four::constant(0));
        let look_up = |address: Four| {
            let mut entry = address;
            masks.map(|both| {
                entry = probe(address).map(|v| TABLE[(v ^ both & 3) as usize] ^ both >> 2);
                both
            });
            probe(entry)
        };
        let (addresses, links) = (fields::<_, 2>(word, m), fields::<_, 2>(word, m.xor(r)));
        let entries = [0, 1].map(|i| look_up(look_up(addresses[i]).xor(probe(links[i]))));
        let linear = |word| word ^ word >> 2;
        Collector::new(r, linear, cover).join(entries, linear)
    }

    #[test]
    fn look_ups_under_one_set_of_masks_are_probe_isolating() {
        check_two_shares::<Four, 1>(|[word], tape| {
            let (masks, cover) = (tape.draw(), tape.draw());
            let output = refresh_boolean(substitute(word, masks, cover), tape);
            // The next round's look-ups, for their probes.
            substitute(output, masks, cover);
            output
        })
        .unwrap();
    }

    #[test]
    fn a_cover_that_is_used_once_needs_no_refresh() {
        check_two_shares::<Four, 1>(|[word], tape| substitute(word, tape.draw(), tape.draw()))
            .unwrap();
    }

    #[test]
    fn entries_that_meet_with_no_cover_are_caught() {
        check_two_shares::<Four, 1>(|[word], tape| {
            refresh_boolean(substitute(word, tape.draw(), Four::constant(0)), tape)
        })
        .unwrap_err();
    }
}
