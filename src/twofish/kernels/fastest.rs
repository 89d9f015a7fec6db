//! The default type: scans where there are vectors, and gates elsewhere.

use core::marker::PhantomData;

use super::{byte_planes, few_blocks, nibble_sliced};
use crate::direction::Direction;
use crate::simd::scan::ScanTable;
use crate::simd::{Kernel, Permute, Simd, VectorOnly, dispatch};
use crate::twofish::key_schedule::{KeyWords, Schedule};
use crate::twofish::sbox::scan_setup;
use crate::twofish::sbox::scan_tables::Sboxes;
use crate::words::{Block, Portable, Register};

#[derive(Clone, Copy)]
pub(crate) struct Keys {
    schedule: Schedule,
    sboxes: VectorOnly<Sboxes>,
}

impl Keys {
    pub const BLANK: Self =
        Self { schedule: Schedule::BLANK, sboxes: VectorOnly::new([ScanTable::BLANK; 4]) };

    #[inline(always)]
    pub fn expand(&mut self, words: &KeyWords) {
        dispatch(Expand { words, keys: self });
    }

    #[inline(always)]
    pub fn crypt<D: Direction>(&self, block: &mut Block) {
        dispatch(One::<D> { keys: self, block, direction: PhantomData });
    }

    #[inline(always)]
    pub fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        dispatch(Run::<D> { keys: self, blocks, direction: PhantomData });
    }

    #[inline(always)]
    fn run_few<S: Simd, D: Direction, const PAIRS: usize>(&self, simd: S, blocks: &mut [Block]) {
        let (subkeys, sboxes) = (&self.schedule.subkeys, self.sboxes.get(simd));
        simd.enter(inlined!(move || few_blocks::run::<S, D, PAIRS>(simd, subkeys, sboxes, blocks)));
    }
}

struct Expand<'a> {
    words: &'a KeyWords,
    keys: &'a mut Keys,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let Keys { schedule, sboxes } = self.keys;
        scan_setup::expand(simd, self.words, &mut schedule.subkeys, sboxes.get_mut(simd));
    }

    fn portable(self) {
        self.keys.schedule.expand_by_gates(self.words);
    }
}

pub(crate) struct One<'a, D> {
    keys: &'a Keys,
    block: &'a mut Block,
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for One<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        self.keys.run_few::<S, D, 1>(simd, core::slice::from_mut(self.block));
    }

    fn portable(self) {
        nibble_sliced::run_one::<D>(&self.keys.schedule, self.block);
    }
}

struct Run<'a, D> {
    keys: &'a Keys,
    blocks: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for Run<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let (subkeys, sboxes) = (&self.keys.schedule.subkeys, self.keys.sboxes.get(simd));
        for blocks in self.blocks.chunks_mut(4 * S::LANES) {
            if blocks.len() <= 2 {
                self.keys.run_few::<S, D, 1>(simd, blocks);
            } else if blocks.len() <= 4 {
                self.keys.run_few::<S, D, 2>(simd, blocks);
            } else if const { S::SEGMENTS > 1 } && blocks.len() <= 2 * S::LANES {
                byte_planes::run::<S, D, 2>(simd, subkeys, sboxes, blocks);
            } else {
                byte_planes::run::<S, D, 4>(simd, subkeys, sboxes, blocks);
            }
        }
    }

    #[inline(always)]
    fn permuting<S: Permute>(self, simd: S) {
        match simd.extended() {
            Some(simd) => simd.enter(inlined!(move || self.vector(simd))),
            None => self.vector(simd),
        }
    }

    fn portable(self) {
        super::run::<_, D>(Portable, &self.keys.schedule, self.blocks);
    }
}
