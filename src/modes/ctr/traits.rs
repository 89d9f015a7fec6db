//! RustCrypto's stream cipher traits for [`Ctr`].
//!
//! As those traits ask, they refuse to run into the last block before the keystream repeats.
//! Only blocks of fewer than 16 bytes can get there.

use cipher::{InOutBuf, OverflowError, SeekNum, StreamCipher, StreamCipherError, StreamCipherSeek};

use super::Ctr;
use crate::BlockCipher;

impl<C: BlockCipher<BLOCK>, const BLOCK: usize> StreamCipher for Ctr<C, BLOCK> {
    fn check_remaining(&self, data_len: usize) -> Result<(), StreamCipherError> {
        let (blocks, unspent) = self.progress();
        let needed = data_len.saturating_sub(unspent).div_ceil(BLOCK) as u128;
        if needed <= Self::LAST_BLOCK - blocks { Ok(()) } else { Err(StreamCipherError) }
    }

    fn unchecked_apply_keystream_inout(&mut self, bytes: InOutBuf<'_, '_, u8>) {
        self.apply(bytes.into_out_with_copied_in());
    }

    fn unchecked_write_keystream(&mut self, bytes: &mut [u8]) {
        bytes.fill(0);
        self.apply(bytes);
    }
}

// With blocks of one byte, `SeekNum` is a checked conversion to and from `u128`. With longer
// ones, it panics on some negative numbers, and overflows just short of a type's limit.
impl<C: BlockCipher<BLOCK>, const BLOCK: usize> StreamCipherSeek for Ctr<C, BLOCK> {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, OverflowError> {
        let (blocks, unspent) = self.progress();
        let (whole_blocks, within_block) = match unspent {
            0 => (blocks, 0),
            _ => (blocks.wrapping_sub(1) & Self::LAST_BLOCK, (BLOCK - unspent) as u128),
        };
        let start = whole_blocks.checked_mul(BLOCK as u128);
        let position = start.and_then(|start| start.checked_add(within_block));
        T::from_block_byte(position.ok_or(OverflowError)?, 1, 1)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (position, _) = position.into_block_byte::<u128>(1)?;
        if position.div_ceil(BLOCK as u128) > Self::LAST_BLOCK {
            return Err(StreamCipherError);
        }
        self.seek_block(position / BLOCK as u128, (position % BLOCK as u128) as usize);
        Ok(())
    }
}
