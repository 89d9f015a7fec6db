//! Messerges' method: two shares, and an S-box that is recomputed under fresh masks.

use rand_core::CryptoRng;

use super::columns::{Sbox, mix_column};
use super::masked::expand_masked;
use super::{FORWARD, INVERSE, KEY_LENGTHS, MAX_ROUND_KEYS, round_count, row_shift};
use crate::engine::{Secret, generate, opaque};
use crate::key::KeyLengths;
use crate::masking::{Boolean, KeyShares, Keyed, MaskRng, Scheme, Share, masked_api};

/// **Its addresses vary, so it is only for cores with no cache.** Rijndael with 16-byte blocks
/// on two shares, key schedule included, with an S-box recomputed in RAM for every block.
///
/// Each address and value is independent of the secrets, which resists first-order power
/// analysis, but two addresses together are not. For a single block it is much faster than
/// [`Masked`](super::Masked).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Rijndael, rijndael};
///
/// let mut block = [1; 16];
/// rijndael::MaskedTable::with_key(&[7; 16], MaskRng::from_os()?)?.encrypt(&mut block);
/// Rijndael::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct MaskedTable<R = MaskRng>(Keyed<RoundKeys, R>);

masked_api! { MaskedTable<>, block = 16, shares = 2 }

type Columns = [Boolean<2>; 4];

#[derive(Clone, Copy)]
struct RoundKeys {
    keys: [Columns; MAX_ROUND_KEYS],
    rounds: usize,
}

impl Scheme<2> for RoundKeys {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self { keys: [[Boolean::ZERO; 4]; MAX_ROUND_KEYS], rounds: 0 };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, 2>, rng: &mut R) {
        self.rounds = round_count::<16>(key.len());
        let mut sbox = Secret::new(MaskedSbox::BLANK);
        sbox.recompute(Sbox::of::<FORWARD>(), rng.next_u32());
        expand_masked(self.keys[..=self.rounds].as_flattened_mut(), key, rng, |column, rng| {
            let [column] = sbox.substitute([column], |_| 0, rng);
            column
        });
    }

    #[inline(never)]
    fn encrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<2>], rng: &mut R) {
        self.crypt::<FORWARD, R>(words, rng);
    }

    #[inline(never)]
    fn decrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<2>], rng: &mut R) {
        self.crypt::<INVERSE, R>(words, rng);
    }
}

impl RoundKeys {
    #[inline(always)]
    fn crypt<const DECRYPT: bool, R: CryptoRng>(&mut self, words: &mut [Boolean<2>], rng: &mut R) {
        let (rounds, mut sbox) = (self.rounds, Secret::new(MaskedSbox::BLANK));
        for state in words.as_chunks_mut::<4>().0 {
            sbox.recompute(Sbox::of::<DECRYPT>(), rng.next_u32());
            for step in 0..rounds + 1 {
                let key = &mut self.keys[if DECRYPT { rounds - step } else { step }];
                if step == 0 || step == rounds {
                    add_key(state, key, rng, |column, key| column ^ key);
                } else if DECRYPT {
                    add_key(state, key, rng, |column, key| mix_column::<INVERSE>(column ^ key));
                } else {
                    add_key(state, key, rng, |column, key| mix_column::<FORWARD>(column) ^ key);
                }
                if step < rounds {
                    *state = sbox.substitute(*state, |row| row_shift::<DECRYPT>(4, row), rng);
                }
            }
        }
    }
}

/// Refreshes `key`, and combines it with the state share by share. `combine` is linear.
#[inline(always)]
fn add_key<R: CryptoRng>(
    state: &mut Columns,
    key: &mut Columns,
    rng: &mut R,
    combine: impl Fn(u32, u32) -> u32,
) {
    for (column, key) in state.iter_mut().zip(key) {
        *key = key.refresh(rng);
        *column = Boolean::from_shares(generate(|i| opaque(combine(column.0[i], key.0[i]))));
    }
}

/// An S-box `S` as the table of `S[index ^ input_mask] ^ output_mask`.
#[derive(Clone, Copy)]
struct MaskedSbox {
    table: Sbox,
    /// Each mask is one byte, four times.
    input_mask: u32,
    output_mask: u32,
}

impl MaskedSbox {
    const BLANK: Self = Self { table: Sbox([0; 256]), input_mask: 0, output_mask: 0 };

    /// Fills the table four entries at a time, with two bytes of `random` as the masks.
    #[inline(never)]
    fn recompute(&mut self, sbox: &Sbox, random: u32) {
        let [input_mask, output_mask, ..] = random.to_le_bytes();
        self.input_mask = u32::from_ne_bytes([input_mask; 4]);
        self.output_mask = u32::from_ne_bytes([output_mask; 4]);
        // The mask's two low bits permute the bytes of a word, and the others choose the word.
        let neighbours = random.spread(0) & 0x00ff_00ff;
        let rotation = opaque((random & 2) << 3);
        let place = usize::from(input_mask >> 2);
        let table = self.table.0.as_chunks_mut().0;
        for (index, entries) in sbox.0.as_chunks().0.iter().enumerate() {
            let entries = u32::from_le_bytes(*entries);
            let difference = (entries ^ entries >> 8) & neighbours;
            let entries = (entries ^ difference ^ difference << 8).rotate_right(rotation);
            table[index ^ place] = opaque(entries ^ self.output_mask).to_le_bytes();
        }
    }

    /// Substitutes every byte, and moves it `shift(row)` columns to the left.
    ///
    /// All entries have the same masks, so no word may hold two of them, or two indices: the shares
    /// meet in one byte at a time, and the entries are added to a word that is already random.
    #[inline(always)]
    fn substitute<const N: usize, R: CryptoRng>(
        &self,
        columns: [Boolean<2>; N],
        shift: impl Fn(usize) -> usize,
        rng: &mut R,
    ) -> [Boolean<2>; N] {
        let mut results: [[u32; 2]; N] = generate(|_| {
            let fresh = rng.next_u32();
            [fresh, fresh.xor(self.output_mask)]
        });
        for (c, column) in columns.into_iter().enumerate() {
            let [first, second] = column.to_shares();
            let first = first.xor(self.input_mask);
            for row in 0..4 {
                let index = first.and(0xff << (8 * row)).xor(second) >> (8 * row) & 0xff;
                let entry = u32::from(self.table.0[index as usize]);
                let [sum, _] = &mut results[(c + N - shift(row)) % N];
                *sum = sum.xor(entry << (8 * row));
            }
        }
        generate(|c| Boolean::from_shares(results[c]))
    }
}
