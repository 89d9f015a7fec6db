//! The bitsliced type's choice of kernel.

use super::bit_planes;
use super::unmasked::Unmasked;
use crate::direction::AnyDirection;
use crate::mars::sbox::diagonals::GateScan;
use crate::mars::spec::Subkeys;
use crate::simd::{Kernel, Simd, dispatch_planes};
use crate::words::{Block, GateWords, Portable, Register};

/// Expands a key of a legal length.
#[inline(always)]
pub(crate) fn expand(key: &[u8], keys: &mut Subkeys) {
    dispatch_planes(Expand { key, keys });
}

#[inline(never)]
pub(crate) fn crypt(keys: &Subkeys, direction: AnyDirection, blocks: &mut [Block]) {
    dispatch_planes(Crypt { keys, direction, blocks });
}

struct Expand<'a> {
    key: &'a [u8],
    keys: &'a mut Subkeys,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        Unmasked(GateWords, GateScan(simd)).expand_key(self.key, self.keys);
    }

    fn portable(self) {
        Unmasked(GateWords, GateScan(Portable)).expand_key(self.key, self.keys);
    }
}

struct Crypt<'a> {
    keys: &'a Subkeys,
    direction: AnyDirection,
    blocks: &'a mut [Block],
}

impl Crypt<'_> {
    #[inline(always)]
    fn run<R: Register>(self, register: R) {
        let Self { keys, direction, blocks } = self;
        for block in bit_planes::crypt(register, keys, direction, blocks) {
            Unmasked(GateWords, GateScan(register)).crypt_block(keys, direction, block);
        }
    }
}

impl Kernel for Crypt<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        self.run(simd);
    }

    fn portable(self) {
        self.run(Portable);
    }
}
