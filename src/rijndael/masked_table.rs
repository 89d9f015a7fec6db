//! Messerges' method: two shares, and an S-box that is recomputed under fresh masks.

use rand_core::CryptoRng;

use super::columns::{mix_column, sbox, shift_rows};
use super::masked::{expand_masked, set_share, share};
use super::{FORWARD, INVERSE, KEY_LENGTHS, MAX_ROUND_KEYS, round_count};
use crate::engine::{Secret, generate};
use crate::key::KeyLengths;
use crate::masking::byte_table::{ByteTable, Recomputed};
use crate::masking::{Boolean, KeyShares, Keyed, MaskRng, Scheme, masked_api};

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

static SBOX: [ByteTable; 1] = [ByteTable::new(&sbox::<FORWARD>())];
static INVERSE_SBOX: [ByteTable; 1] = [ByteTable::new(&sbox::<INVERSE>())];

#[derive(Clone, Copy)]
struct RoundKeys {
    keys: [[Boolean<2>; 4]; MAX_ROUND_KEYS],
    rounds: usize,
}

impl Scheme<2> for RoundKeys {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self { keys: [[Boolean::ZERO; 4]; MAX_ROUND_KEYS], rounds: 0 };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, 2>, rng: &mut R) {
        self.rounds = round_count::<16>(key.len());
        let mut sbox = Secret::new(Recomputed::BLANK);
        sbox.recompute(&SBOX, rng);
        expand_masked(self.keys[..=self.rounds].as_flattened_mut(), key, rng, |column, rng| {
            sub_word(&sbox, column, rng)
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
        let (rounds, mut sbox) = (self.rounds, Secret::new(Recomputed::BLANK));
        for state in words.as_chunks_mut::<4>().0 {
            sbox.recompute(if DECRYPT { &INVERSE_SBOX } else { &SBOX }, rng);
            for step in 0..rounds + 1 {
                let key = &mut self.keys[if DECRYPT { rounds - step } else { step }];
                for column in key.iter_mut() {
                    *column = column.refresh(rng);
                }
                let mixes = step > 0 && step < rounds;
                for i in 0..2 {
                    let (x, key) = (share(state, i), share(key, i));
                    set_share(state, i, linear_layer::<DECRYPT>(x, key, mixes, step < rounds));
                }
                if step < rounds {
                    for column in state.iter_mut() {
                        *column = sub_word(&sbox, *column, rng);
                    }
                }
            }
        }
    }
}

/// All that comes between two SubBytes, on one share.
#[inline(always)]
fn linear_layer<const DECRYPT: bool>(
    x: [u32; 4],
    key: [u32; 4],
    mixes: bool,
    shifts: bool,
) -> [u32; 4] {
    let x = match mixes {
        true if DECRYPT => generate(|c| mix_column::<INVERSE>(x[c] ^ key[c])),
        true => generate(|c| mix_column::<FORWARD>(x[c]) ^ key[c]),
        false => generate(|c| x[c] ^ key[c]),
    };
    if shifts { shift_rows::<DECRYPT>(x) } else { x }
}

#[inline(always)]
fn sub_word<R: CryptoRng>(sbox: &Recomputed<1>, column: Boolean<2>, rng: &mut R) -> Boolean<2> {
    sbox.substitute(column, rng, |_, address| sbox.look_up(0, address))
}
