//! XOR of byte strings on vector registers.

use crate::simd::{Kernel, Simd, Vector, dispatch, load_registers, store_registers};

/// XORs the start of `mask` into `bytes`. The mask is at least as long.
#[cfg_attr(aes_finalists_on_demand, inline)]
pub(super) fn xor(bytes: &mut [u8], mask: &[u8]) {
    dispatch(Xor { mask: &mask[..bytes.len()], bytes });
}

/// The same for about a block, where choosing a back end would cost more than it saves.
#[inline(always)]
pub(super) fn xor_short(bytes: &mut [u8], mask: &[u8]) {
    for (byte, mask) in bytes.iter_mut().zip(mask) {
        *byte ^= mask;
    }
}

struct Xor<'a> {
    bytes: &'a mut [u8],
    mask: &'a [u8],
}

impl Kernel for Xor<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        let (blocks, tail) = self.bytes.as_chunks_mut();
        let (masks, tail_mask) = self.mask.as_chunks();
        let mut groups = blocks.chunks_exact_mut(4 * S::SEGMENTS);
        let mut mask_groups = masks.chunks_exact(4 * S::SEGMENTS);
        for (blocks, masks) in groups.by_ref().zip(mask_groups.by_ref()) {
            let data: [_; 4] = load_registers(simd, blocks);
            let masks: [_; 4] = load_registers(simd, masks);
            let sums: [_; 4] = generate!(|i| data[i] ^ masks[i]);
            store_registers(simd, sums, blocks);
        }
        let rest = groups.into_remainder().chunks_mut(S::SEGMENTS);
        for (blocks, masks) in rest.zip(mask_groups.remainder().chunks(S::SEGMENTS)) {
            (simd.load(blocks) ^ simd.load(masks)).store(blocks);
        }
        xor_short(tail, tail_mask);
    }

    fn portable(self) {
        xor_short(self.bytes, self.mask);
    }
}
