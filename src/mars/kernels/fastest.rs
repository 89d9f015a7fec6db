//! The default type's choice of kernel.

use core::marker::PhantomData;

use super::byte_planes::ByteScan;
use super::unmasked::Unmasked;
use super::word_lanes::Batch;
use super::{BYTE_PERMUTES_FROM, bit_planes, byte_planes_from, split_leftovers, word_permute};
use crate::direction::AnyDirection;
use crate::low::arch::SELECTS;
use crate::low::memory::FixedMultiplies;
use crate::mars::key_schedule::Version;
use crate::mars::sbox::diagonals::GateScan;
use crate::mars::sbox::rows::RowScan;
use crate::mars::sbox::selects::SelectScan;
use crate::mars::spec::Subkeys;
use crate::simd::{Kernel, Permute, Simd, dispatch};
use crate::words::{Block, Native, Portable, Scalar};

/// Expands a key of a legal length.
#[inline(always)]
pub(crate) fn expand<V: Version>(key: &[u8], keys: &mut Subkeys) {
    dispatch(Expand::<V> { key, keys, version: PhantomData });
}

#[inline(never)]
pub(crate) fn crypt(keys: &Subkeys, direction: AnyDirection, blocks: &mut [Block]) {
    dispatch(Crypt { keys, direction, blocks });
}

struct Expand<'a, V> {
    key: &'a [u8],
    keys: &'a mut Subkeys,
    version: PhantomData<V>,
}

impl<V: Version> Kernel for Expand<'_, V> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        V::expand(Unmasked(Native(Scalar), RowScan(simd)), self.key, self.keys);
    }

    fn portable(self) {
        if const { SELECTS } {
            V::expand(Unmasked(Native(Scalar), SelectScan), self.key, self.keys);
        } else {
            V::expand(Unmasked(Native(Scalar), GateScan(Portable)), self.key, self.keys);
        }
    }

    #[inline(always)]
    fn permuting<S: Permute>(self, simd: S) {
        word_permute::expand_key::<V>(simd, self.key, self.keys);
    }
}

struct Crypt<'a> {
    keys: &'a Subkeys,
    direction: AnyDirection,
    blocks: &'a mut [Block],
}

impl Kernel for Crypt<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let Self { keys, direction, blocks } = self;
        let (batches, rest) = split_leftovers(blocks, 4 * S::LANES, byte_planes_from::<S>());
        for batch in batches.chunks_mut(8 * S::LANES) {
            let _multiplies = FixedMultiplies::begin();
            if batch.len() > 4 * S::LANES {
                Batch::<_, _, 8>(simd, ByteScan).crypt(keys, direction, batch);
            } else {
                Batch::<_, _, 4>(simd, ByteScan).crypt(keys, direction, batch);
            }
        }
        for block in rest {
            Unmasked(Native(Scalar), RowScan(simd)).crypt_block(keys, direction, block);
        }
    }

    fn portable(self) {
        let Self { keys, direction, blocks } = self;
        for block in bit_planes::crypt(Portable, keys, direction, blocks) {
            if const { SELECTS } {
                Unmasked(Native(Scalar), SelectScan).crypt_block(keys, direction, block);
            } else {
                Unmasked(Native(Scalar), GateScan(Portable)).crypt_block(keys, direction, block);
            }
        }
    }

    #[inline(always)]
    fn permuting<S: Permute>(self, simd: S) {
        let Self { keys, direction, mut blocks } = self;
        let _multiplies = FixedMultiplies::begin();
        if let Some(extended) = simd.extended() {
            let batches;
            (batches, blocks) = split_leftovers(blocks, 4 * S::LANES, BYTE_PERMUTES_FROM);
            for batch in batches.chunks_mut(4 * S::LANES) {
                Batch::<_, _, 4>(extended, ByteScan).crypt(keys, direction, batch);
            }
        }
        word_permute::crypt(simd, keys, direction, blocks);
    }
}
