//! First-order look-ups in byte tables that are recomputed under fresh masks (Messerges, 2000).
//!
//! A table holds `S[v ^ m] ^ r`. All its look-ups share the masks `m` and `r`, so two masked
//! bytes must never meet in a word: the types here keep them apart until a fresh mask covers them.

use core::ops::BitXor;

use rand_core::CryptoRng;

use super::{Boolean, Share};
use crate::engine::generate;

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

/// A secret byte under the input mask `m`.
#[derive(Clone, Copy)]
pub(crate) struct Address(u8);

/// A secret byte under the output mask `r`.
#[derive(Clone, Copy)]
pub(crate) struct Entry(u8);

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
        Address(self.0 ^ link.0)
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
    #[inline]
    pub fn recompute<R: CryptoRng>(&mut self, sources: &[ByteTable; TABLES], rng: &mut R) {
        let [m, r, ..] = rng.next_u32().to_le_bytes();
        let output_mask = u32::from_ne_bytes([r; 4]);
        (self.input_mask, self.output_mask) = (u32::from_ne_bytes([m; 4]), output_mask);
        // Bit 0 of `m` picks the copy, bit 1 exchanges half words, and the others pick the word.
        let (first, rotation) = (usize::from(m >> 2 | (m & 1) << 6), u32::from(m & 2) << 3);
        for (entries, source) in self.entries.iter_mut().zip(sources) {
            for (index, word) in entries.iter_mut().enumerate() {
                *word =
                    (source.0[index ^ first].rotate_right(rotation) ^ output_mask).to_le_bytes();
            }
        }
    }

    /// The bytes of `key`, to be XORed between two look-ups.
    #[inline(always)]
    pub fn links(&self, key: Boolean<2>) -> [Link; 4] {
        let masked = [key.0[0].xor(self.input_mask.xor(self.output_mask)), key.0[1]];
        generate(
            #[inline(always)]
            |i| Link(join(masked, 8 * i as u32, 0xff) as u8),
        )
    }

    #[inline(always)]
    pub fn look_up(&self, table: usize, address: Address) -> Entry {
        Entry(self.entries[table].as_flattened()[usize::from(address.0)])
    }

    /// Replaces each byte of `word` by what `look_up` finds, given its position and its address.
    #[inline(always)]
    pub fn substitute<R: CryptoRng>(
        &self,
        word: Boolean<2>,
        rng: &mut R,
        look_up: impl Fn(usize, Address) -> Entry,
    ) -> Boolean<2> {
        let masks = [self.input_mask, self.output_mask];
        Boolean(substitute::<u32, 4>(
            word.0,
            masks,
            rng.next_u32(),
            #[inline(always)]
            |i, address| look_up(i, Address(address as u8)).0.into(),
        ))
    }
}

/// Combines one field of two shares, of which the first carries an extra mask.
#[inline(always)]
fn join<W: Share>([first, second]: [W; 2], shift: u32, ones: u32) -> W {
    let field = |share: W| share.map(|share| share >> shift).and(W::constant(ones));
    field(first).xor(field(second))
}

/// Looks up each of a word's `FIELDS` fields, and collects the entries under the mask `fresh`.
#[inline(always)]
fn substitute<W: Share, const FIELDS: usize>(
    word: [W; 2],
    [input_mask, output_mask]: [W; 2],
    fresh: W,
    look_up: impl Fn(usize, W) -> W,
) -> [W; 2] {
    let width = W::BITS / FIELDS as u32;
    let masked = [word[0].xor(input_mask), word[1]];
    let mut collected = fresh;
    for i in 0..FIELDS {
        let shift = width * i as u32;
        let entry = look_up(i, join(masked, shift, (1 << width) - 1));
        collected = collected.xor(entry.map(|entry| entry << shift));
    }
    [collected, output_mask.xor(fresh)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::masking::Random;
    use crate::masking::probing::{Probed, Tape, check_two_shares};

    /// Two fields of three bits.
    type Six = Probed<6>;

    /// Two look-ups with the word as its own key between them.
    fn chain(word: [Six; 2], tape: &mut Tape, fresh_mask: bool) -> [Six; 2] {
        const TABLE: [u32; 8] = [3, 6, 0, 7, 1, 5, 2, 4];
        let (masks, fresh): (Six, Six) = (tape.draw(), tape.draw());
        let (m, r) = (masks.map(|both| (both & 7) * 9), masks.map(|both| (both >> 3) * 9));
        // The recomputed table is memory: only what goes in and comes out is a value to probe.
        let table = |address: Six| {
            let mut entry = address;
            masks.map(|both| {
                entry = address.map(|address| TABLE[((address ^ both) & 7) as usize] ^ both >> 3);
                both
            });
            entry.xor(Six::constant(0))
        };
        let key = [word[0].xor(m.xor(r)), word[1]];
        let fresh = if fresh_mask { fresh } else { Six::constant(0) };
        substitute::<Six, 2>(word, [m, r], fresh, |i, address| {
            table(table(address).xor(join(key, 3 * i as u32, 7)))
        })
    }

    #[test]
    fn a_chain_of_look_ups_is_probe_isolating() {
        check_two_shares::<Six, 1>(|[word], tape| chain(word, tape, true)).unwrap();
    }

    #[test]
    fn entries_that_meet_without_a_fresh_mask_are_caught() {
        check_two_shares::<Six, 1>(|[word], tape| chain(word, tape, false)).unwrap_err();
    }
}
