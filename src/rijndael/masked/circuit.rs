//! The fixsliced rounds on any number of shares.

use rand_core::CryptoRng;

use super::{expand_masked, for_each_share, set_share, share};
use crate::direction::Direction;
use crate::engine::{Secret, in_registers, opaque};
use crate::key::KeyLengths;
use crate::masking::{Boolean, KeyShares, Masking, Scheme};
use crate::rijndael::kernels::fixsliced;
use crate::rijndael::kernels::fixsliced::{
    Planes, State, gather_column, slice_key, spread_column, state_len,
};
use crate::rijndael::kernels::ordered_wire::Plane;
use crate::rijndael::sbox::circuit;
use crate::rijndael::spec::{AFFINE_CONSTANT, KEY_LENGTHS, MAX_ROUND_KEYS, bounded, round_count};

type MaskedPlanes<const SHARES: usize> = [Boolean<SHARES>; 8];

#[derive(Clone, Copy)]
pub(crate) struct RoundKeys<const BLOCK: usize, const SHARES: usize> {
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
            *planes = generate!(|i| column.linear(|share| spread_column(share)[i].0));
            sub_bytes(&mut planes, rng);
            let shares = generate!(|i| opaque(gather_column(share(&planes, i))));
            Boolean::from_shares(shares) ^ AFFINE_CONSTANT
        });
        // Planes take more room than columns, so work from the end.
        for round in (0..rounds + 1).rev() {
            let constant = if round == 0 { 0 } else { AFFINE_CONSTANT };
            let columns = &self.keys.as_flattened()[width * round..][..width];
            *planes = generate!(|c| columns.get(c).map_or(Boolean::ZERO, |&word| word ^ constant));
            for i in 0..SHARES {
                let sliced = slice_key::<BLOCK>(share(&planes, i), round, rounds);
                set_share(&mut self.keys[round], i, sliced);
            }
        }
    }

    #[inline(never)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<SHARES>], rng: &mut R) {
        let mut planes = Secret::new(Self::place(words));
        let state = &mut MaskedState { planes: &mut planes, keys: &mut self.keys, rng };
        fixsliced::crypt::<BLOCK, D>(state, self.rounds);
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
                inlined!(|rng| circuit::sub_bytes(&mut Masking(rng), self.planes)),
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
        for_each_share::<SHARES>(inlined!(|i| {
            let x = before(share(self.planes, i));
            let keyed = generate!(|plane| x[plane] ^ Plane(key[plane].0[i]));
            set_share(self.planes, i, after(keyed));
        }));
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
    in_registers(rng, inlined!(|rng| circuit::sub_bytes(&mut Masking(rng), planes)));
}
