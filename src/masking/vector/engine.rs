//! The engine that runs a cipher's rounds on vectors of shares.

use super::pool::{AnyPool, Cursor, Taken};
use super::{Lanes, VectorNumber, VectorWord, stored_keys};
use crate::low::compiler::read_alone;
use crate::masking::gadgets::{self, Rotation, draws};
use crate::masking::{Arithmetic, Boolean, Random, Share};
use crate::simd::Simd;
use crate::words::{Gates, Words};

/// Gates and word operations on `N` shares in the registers of `S`.
pub(crate) struct VectorMasking<'p, S, const N: usize> {
    pub simd: S,
    masks: Cursor<'p>,
}

impl<'p, S: Simd, const N: usize> VectorMasking<'p, S, N> {
    /// Gadgets on more than three shares are calls, which see to their own masks.
    const INLINED: usize = if N < 3 { N } else { 3 };

    #[inline(always)]
    pub fn new(simd: S, pool: &'p mut AnyPool<'p>) -> Self {
        Self { simd, masks: Cursor::new(pool) }
    }

    /// Calls `f` in a function of its own. Wrap the closure in `inlined!`.
    #[inline(always)]
    pub fn enter<T>(&mut self, f: impl FnOnce(&mut VectorMasking<S, N>) -> T) -> T {
        self.simd.enter(inlined!(move || self.calling(f)))
    }

    /// Lends a copy to code that may make a call, so that the engine itself can stay in registers.
    #[inline(always)]
    fn calling<T>(&mut self, f: impl FnOnce(&mut VectorMasking<S, N>) -> T) -> T {
        let simd = self.simd;
        self.masks.lend(inlined!(move |masks| {
            let mut copy = VectorMasking { simd, masks };
            (f(&mut copy), copy.masks)
        }))
    }

    /// Runs a gadget that takes `draws` masks, and that kernels use many times.
    ///
    /// Write the closure in the call. One from a variable goes through a shim that may stay a function.
    #[inline(always)]
    fn short_gadget<T>(&mut self, draws: usize, f: impl FnOnce(&mut Taken<S>) -> T) -> T {
        let (simd, blocks) = (self.simd, self.masks.take_blocks(draws * S::SEGMENTS));
        simd.compile_once(inlined!(move || f(&mut Taken { simd, blocks })))
    }

    /// On more than two shares a gadget is too long to copy to each of its uses.
    #[inline(always)]
    fn long_gadget<T>(&mut self, f: impl FnOnce(&mut VectorMasking<S, N>) -> T) -> T {
        if const { N == 2 } { self.calling(f) } else { self.enter(f) }
    }

    /// Says that straight-line code follows which draws no more than `ands` ANDs do.
    #[inline(always)]
    pub fn expect_ands(&mut self, ands: usize) {
        self.expect(ands * draws::and(N));
    }

    /// The same for new masks on `words` subkeys or words of a block.
    #[inline(always)]
    pub fn expect_refreshes(&mut self, words: usize) {
        self.expect(words * draws::refresh(N));
    }

    /// Zero with no masks, for blank storage.
    #[inline(always)]
    pub fn zero(&self) -> VectorWord<S, N> {
        VectorWord([self.splat(0); N])
    }

    /// Gives stored subkeys new masks.
    #[inline(always)]
    pub fn refresh_keys(&mut self, keys: &mut [Boolean<N>]) {
        stored_keys::refresh_boolean(keys, &mut self.masks);
    }

    #[inline(always)]
    pub fn refresh_arithmetic_keys(&mut self, keys: &mut [Arithmetic<N>]) {
        stored_keys::refresh_arithmetic(keys, &mut self.masks);
    }

    /// A subkey in every lane, with other masks in each.
    #[inline(always)]
    pub fn key(&mut self, key: &Boolean<N>) -> VectorWord<S, N> {
        self.remask(self.splat_shares(&key.0))
    }

    /// [`key`](Self::key), with a linear map of each share before the masks.
    #[inline(always)]
    pub fn mapped_key(
        &mut self,
        key: &Boolean<N>,
        map: impl Fn(S::Lanes) -> S::Lanes,
    ) -> VectorWord<S, N> {
        let shares = self.splat_shares(&key.0);
        self.remask(registers!(|i| shares[i].gate(map(shares[i].bits))))
    }

    #[inline(always)]
    pub fn arithmetic_key(&mut self, key: &Arithmetic<N>) -> VectorNumber<S, N> {
        VectorNumber(gadgets::remask_arithmetic(self.splat_shares(&key.0), self))
    }

    /// Bit `index` of a subkey in every bit of a plane, with other masks in each.
    #[inline(always)]
    pub fn plane_of(&mut self, key: VectorWord<S, N>, index: usize) -> VectorWord<S, N> {
        self.remask(registers!(|i| key.0[i].spread(index as u32)))
    }

    #[inline(always)]
    fn remask(&mut self, shares: [Lanes<S>; N]) -> VectorWord<S, N> {
        if const { N == Self::INLINED } {
            return self.short_gadget(
                draws::remask(N),
                inlined!(move |masks| VectorWord(gadgets::remask_boolean(shares, masks))),
            );
        }
        VectorWord(gadgets::remask_boolean(shares, self))
    }

    #[inline(always)]
    fn rotate(
        &mut self,
        word: VectorWord<S, N>,
        amount: VectorWord<S, N>,
        rotation: Rotation,
    ) -> VectorWord<S, N> {
        self.long_gadget(inlined!(|e| {
            e.expect(const { draws::rotate_by_boolean(Self::INLINED) });
            VectorWord(gadgets::rotate_by_boolean(word.0, amount.0, rotation, e))
        }))
    }

    #[inline(always)]
    fn splat_shares(&self, shares: &[u32; N]) -> [Lanes<S>; N] {
        let simd = self.simd;
        simd.compile_once(inlined!(move || {
            registers!(|i| Lanes { simd, bits: simd.splat(read_alone(&shares[i])) })
        }))
    }

    #[inline(always)]
    fn splat(&self, word: u32) -> Lanes<S> {
        Lanes { simd: self.simd, bits: self.simd.splat(word) }
    }
}

impl<S: Simd, const N: usize> Random<Lanes<S>> for VectorMasking<'_, S, N> {
    #[inline(always)]
    fn draw(&mut self) -> Lanes<S> {
        self.short_gadget(1, inlined!(|masks| masks.draw()))
    }

    #[inline(always)]
    fn expect(&mut self, draws: usize) {
        self.masks.reserve(draws * size_of::<S::Lanes>());
    }
}

impl<S: Simd, const N: usize> Gates for VectorMasking<'_, S, N> {
    type Wire = VectorWord<S, N>;

    #[inline(always)]
    fn and(&mut self, a: Self::Wire, b: Self::Wire) -> Self::Wire {
        // With more shares the compiler would leave it a call.
        if const { N == 2 } {
            return self.short_gadget(
                draws::and(N),
                inlined!(move |masks| VectorWord(gadgets::and(a.0, b.0, masks))),
            );
        }
        VectorWord(gadgets::and(a.0, b.0, self))
    }
}

impl<S: Simd, const N: usize> Words for VectorMasking<'_, S, N> {
    type Word = VectorWord<S, N>;
    type Number = VectorNumber<S, N>;

    #[inline(always)]
    fn to_number(&mut self, word: Self::Word) -> Self::Number {
        self.long_gadget(inlined!(|e| {
            e.expect(const { draws::to_arithmetic(Self::INLINED) });
            VectorNumber(gadgets::to_arithmetic(word.0, e))
        }))
    }

    #[inline(always)]
    fn to_word(&mut self, number: Self::Number) -> Self::Word {
        VectorWord(self.calling(inlined!(|e| gadgets::to_boolean(number.0, e))))
    }

    #[inline(always)]
    fn constant(&mut self, value: u32) -> Self::Number {
        VectorNumber(registers!(|i| self.splat(if i == 0 { value } else { 0 })))
    }

    #[inline(always)]
    fn add(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        VectorNumber(registers!(|i| a.0[i].add(b.0[i])))
    }

    #[inline(always)]
    fn sub(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        VectorNumber(registers!(|i| a.0[i].sub(b.0[i])))
    }

    #[inline(always)]
    fn mul(&mut self, a: Self::Number, b: Self::Number) -> Self::Number {
        VectorNumber(self.calling(inlined!(|e| gadgets::mul(a.0, b.0, e))))
    }

    #[inline(always)]
    fn rotl_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        self.rotate(word, amount, Rotation::Left)
    }

    #[inline(always)]
    fn rotr_by(&mut self, word: Self::Word, amount: Self::Word) -> Self::Word {
        self.rotate(word, amount, Rotation::Right)
    }
}
