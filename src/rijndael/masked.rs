//! The fixsliced rounds on any number of shares.

use rand_core::CryptoRng;

use super::columns::AFFINE_CONSTANT;
use super::fixsliced::{self, Planes, State, gather_column, slice_key, spread_column, state_len};
use super::key_schedule::{Column, expand};
use super::plane::Plane;
use super::{KEY_LENGTHS, MAX_ROUND_KEYS, bounded, circuit, round_count};
use crate::engine::{Secret, generate, in_registers, opaque};
use crate::key::KeyLengths;
use crate::masking::{Boolean, KeyShares, Keyed, MaskRng, Masking, Scheme, masked_api};

/// Rijndael on `SHARES` Boolean shares, key schedule included, in constant time.
///
/// The S-box is a circuit with 32 masked ANDs, which takes all bytes of the state at once. Two
/// 16-byte blocks fit in that state, so a pair costs little more than one. See
/// [`masking`](crate::masking) for what the shares resist.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let mut block = [1; 32];
/// wide::Masked::<32, 3>::with_key(&[7; 16], MaskRng::from_os()?)?.encrypt(&mut block);
/// wide::Rijndael::<32>::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [1; 32]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const BLOCK: usize, const SHARES: usize, R = MaskRng>(
    Keyed<RoundKeys<BLOCK, SHARES>, R>,
);

masked_api!(Masked<BLOCK, SHARES>, block = BLOCK, shares = SHARES);

type MaskedPlanes<const SHARES: usize> = [Boolean<SHARES>; 8];

#[derive(Clone, Copy)]
struct RoundKeys<const BLOCK: usize, const SHARES: usize> {
    keys: [MaskedPlanes<SHARES>; MAX_ROUND_KEYS],
    rounds: usize,
}

impl<const BLOCK: usize, const SHARES: usize> Scheme<SHARES> for RoundKeys<BLOCK, SHARES> {
    const KEY_LENGTHS: KeyLengths = KEY_LENGTHS;
    const BLANK: Self = Self { keys: [[Boolean::ZERO; 8]; MAX_ROUND_KEYS], rounds: 0 };

    #[inline(never)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let (rounds, width) = (bounded(round_count::<BLOCK>(key.len())), BLOCK / 4);
        self.rounds = rounds;
        let mut planes = Secret::new([Boolean::ZERO; 8]);
        let columns = &mut self.keys.as_flattened_mut()[..width * (rounds + 1)];
        expand_masked(columns, key, rng, |column, rng| {
            *planes = generate(|i| column.linear(|share| spread_column(share)[i].0));
            sub_bytes(&mut planes, rng);
            let shares = generate(|i| opaque(gather_column(share(&planes, i))));
            Boolean::from_shares(shares) ^ AFFINE_CONSTANT
        });
        // Planes take more room than columns, so work from the end.
        for round in (0..rounds + 1).rev() {
            let constant = if round == 0 { 0 } else { AFFINE_CONSTANT };
            let columns = &self.keys.as_flattened()[width * round..][..width];
            *planes = generate(|c| columns.get(c).map_or(Boolean::ZERO, |&word| word ^ constant));
            for i in 0..SHARES {
                let sliced = slice_key::<BLOCK>(share(&planes, i), round, rounds);
                set_share(&mut self.keys[round], i, sliced);
            }
        }
    }

    #[inline(never)]
    fn encrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        let mut planes = Secret::new(Self::place(words));
        let state = &mut MaskedState { planes: &mut planes, keys: &mut self.keys, rng };
        fixsliced::encrypt::<BLOCK>(state, self.rounds);
        Self::collect(&planes, words);
    }

    #[inline(never)]
    fn decrypt<R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        let mut planes = Secret::new(Self::place(words));
        let state = &mut MaskedState { planes: &mut planes, keys: &mut self.keys, rng };
        fixsliced::decrypt::<BLOCK>(state, self.rounds);
        Self::collect(&planes, words);
    }
}

impl<const BLOCK: usize, const SHARES: usize> RoundKeys<BLOCK, SHARES> {
    /// Where a state holds word `index` of its blocks.
    #[inline(always)]
    fn slot(index: usize) -> usize {
        if state_len(BLOCK) > BLOCK { index % 4 * 2 + index / 4 } else { index }
    }

    #[inline(always)]
    fn place(words: &[Boolean<SHARES>]) -> MaskedPlanes<SHARES> {
        let mut columns = [Boolean::ZERO; 8];
        for (index, &word) in words.iter().take(8).enumerate() {
            columns[Self::slot(index)] = word;
        }
        columns
    }

    #[inline(always)]
    fn collect(columns: &MaskedPlanes<SHARES>, words: &mut [Boolean<SHARES>]) {
        for (index, word) in words.iter_mut().take(8).enumerate() {
            *word = columns[Self::slot(index)];
        }
    }
}

struct MaskedState<'a, const SHARES: usize, R> {
    planes: &'a mut MaskedPlanes<SHARES>,
    keys: &'a mut [MaskedPlanes<SHARES>; MAX_ROUND_KEYS],
    rng: &'a mut R,
}

impl<const SHARES: usize, R: CryptoRng> State for MaskedState<'_, SHARES, R> {
    #[inline(always)]
    fn sub_bytes(&mut self) {
        if SHARES == 2 {
            in_registers(
                self.rng,
                #[inline(always)]
                |rng| circuit::sub_bytes(&mut Masking(rng), self.planes),
            );
        } else {
            sub_bytes(self.planes, self.rng);
        }
    }

    #[inline(always)]
    fn add_key(
        &mut self,
        before: impl Fn(Planes) -> Planes,
        round: usize,
        after: impl Fn(Planes) -> Planes,
    ) {
        let key = &mut self.keys[round];
        refresh(key, self.rng);
        for_each_share::<SHARES>(
            #[inline(always)]
            |i| {
                let x = before(share(self.planes, i));
                let keyed = generate(
                    #[inline(always)]
                    |plane| x[plane] ^ Plane(key[plane].0[i]),
                );
                set_share(self.planes, i, after(keyed));
            },
        );
    }
}

/// A loop over the shares, which is unrolled for two.
#[inline(always)]
pub(super) fn for_each_share<const SHARES: usize>(mut f: impl FnMut(usize)) {
    if SHARES == 2 {
        f(0);
        f(1);
    } else {
        (0..SHARES).for_each(f);
    }
}

/// Share `i` of every word. No function of these alone tells anything of a secret.
#[inline(always)]
pub(super) fn share<const SHARES: usize, const N: usize>(
    words: &[Boolean<SHARES>; N],
    i: usize,
) -> [Plane; N] {
    generate(|word| Plane(words[word].0[i]))
}

#[inline(always)]
pub(super) fn set_share<const SHARES: usize, const N: usize>(
    words: &mut [Boolean<SHARES>; N],
    i: usize,
    shares: [Plane; N],
) {
    for (word, share) in words.iter_mut().zip(shares) {
        word.0[i] = opaque(share.0);
    }
}

/// Not inlined, or the new shares would be copied to the stack until they are used.
#[inline(never)]
fn refresh<const SHARES: usize, R: CryptoRng>(key: &mut MaskedPlanes<SHARES>, rng: &mut R) {
    for plane in key {
        *plane = plane.refresh(rng);
    }
}

#[inline(never)]
fn sub_bytes<const SHARES: usize, R: CryptoRng>(planes: &mut MaskedPlanes<SHARES>, rng: &mut R) {
    in_registers(
        rng,
        #[inline(always)]
        |rng| circuit::sub_bytes(&mut Masking(rng), planes),
    );
}

impl<const SHARES: usize> Column for Boolean<SHARES> {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn rotate_and_add(self, constant: u8) -> Self {
        self.rotate_right(8) ^ u32::from(constant)
    }
}

/// Fills `columns` with the expanded key, on shares throughout.
#[inline(always)]
pub(super) fn expand_masked<const SHARES: usize, R: CryptoRng>(
    columns: &mut [Boolean<SHARES>],
    key: KeyShares<'_, SHARES>,
    rng: &mut R,
    mut sub_word: impl FnMut(Boolean<SHARES>, &mut R) -> Boolean<SHARES>,
) {
    let key_columns = key.len() / 4;
    for (index, column) in columns.iter_mut().take(key_columns).enumerate() {
        *column = key.word(index, rng);
    }
    expand(columns, key_columns, |column| sub_word(column, rng));
}
