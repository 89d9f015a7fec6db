//! The adapter from [`BlockCipher`] to RustCrypto's back end traits.

use core::marker::PhantomData;

use cipher::array::{Array, ArraySize, AssocArraySize};
use cipher::{
    Block, BlockCipherDecBackend, BlockCipherEncBackend, BlockSizeUser, InOut, InOutBuf, ParBlocks,
    ParBlocksSizeUser,
};

use crate::BlockCipher;

/// A cipher that asks modes for `Group` blocks at a time, and takes any tail as one batch.
pub(crate) struct Backend<'a, C: ?Sized, const BLOCK: usize, Group> {
    cipher: &'a C,
    group: PhantomData<Group>,
}

impl<'a, C: ?Sized, const BLOCK: usize, Group> Backend<'a, C, BLOCK, Group> {
    #[inline(always)]
    pub fn new(cipher: &'a C) -> Self {
        Self { cipher, group: PhantomData }
    }
}

impl<C: ?Sized, const BLOCK: usize, Group> BlockSizeUser for Backend<'_, C, BLOCK, Group>
where
    [u8; BLOCK]: AssocArraySize,
{
    type BlockSize = <[u8; BLOCK] as AssocArraySize>::Size;
}

impl<C: ?Sized, const BLOCK: usize, Group: ArraySize> ParBlocksSizeUser
    for Backend<'_, C, BLOCK, Group>
where
    [u8; BLOCK]: AssocArraySize,
{
    type ParBlocksSize = Group;
}

impl<C, const BLOCK: usize, Group> BlockCipherEncBackend for Backend<'_, C, BLOCK, Group>
where
    C: BlockCipher<BLOCK> + ?Sized,
    Group: ArraySize,
    [u8; BLOCK]: AssocArraySize<Size: ArraySize<ArrayType<u8> = [u8; BLOCK]>>,
{
    #[inline(always)]
    fn encrypt_block(&self, block: InOut<'_, '_, Block<Self>>) {
        self.cipher.encrypt(&mut block.into_out_with_copied_in().0);
    }

    #[inline(always)]
    fn encrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.encrypt_tail_blocks(blocks.into_buf());
    }

    #[inline(always)]
    fn encrypt_tail_blocks(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
        if !blocks.is_empty() {
            let blocks = Array::cast_slice_to_core_mut(blocks.into_out_with_copied_in());
            self.cipher.encrypt_batch(blocks);
        }
    }
}

impl<C, const BLOCK: usize, Group> BlockCipherDecBackend for Backend<'_, C, BLOCK, Group>
where
    C: BlockCipher<BLOCK> + ?Sized,
    Group: ArraySize,
    [u8; BLOCK]: AssocArraySize<Size: ArraySize<ArrayType<u8> = [u8; BLOCK]>>,
{
    #[inline(always)]
    fn decrypt_block(&self, block: InOut<'_, '_, Block<Self>>) {
        self.cipher.decrypt(&mut block.into_out_with_copied_in().0);
    }

    #[inline(always)]
    fn decrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.decrypt_tail_blocks(blocks.into_buf());
    }

    #[inline(always)]
    fn decrypt_tail_blocks(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
        if !blocks.is_empty() {
            let blocks = Array::cast_slice_to_core_mut(blocks.into_out_with_copied_in());
            self.cipher.decrypt_batch(blocks);
        }
    }
}
