//! The RustCrypto crates as contenders.

use crate::Contender;
use aes::cipher::consts::{U16, U20, U32};
use aes::cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use aes_finalists::BlockCipher;
use catalogue::Cipher;

/// RustCrypto's type for a key of 128 or 256 bits. It has no MARS.
#[inline]
pub fn contender(cipher: Cipher, key_bits: usize) -> Option<Contender> {
    Some(match (cipher, key_bits) {
        (Cipher::Rijndael, 128) => adapt::<aes::Aes128>(),
        (Cipher::Rijndael, 256) => adapt::<aes::Aes256>(),
        (Cipher::Serpent, _) => adapt::<serpent::Serpent>(),
        (Cipher::Twofish, _) => adapt::<twofish::Twofish>(),
        (Cipher::Rc6, 128) => adapt::<rc6::RC6<u32, U20, U16>>(),
        (Cipher::Rc6, 256) => adapt::<rc6::RC6<u32, U20, U32>>(),
        _ => return None,
    })
}

fn adapt<C>() -> Contender
where
    C: KeyInit + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + 'static,
{
    Contender::new(|key| C::new_from_slice(key).map(Adapter))
}

struct Adapter<C>(C);

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> BlockCipher for Adapter<C> {
    fn encrypt(&self, block: &mut [u8; 16]) {
        self.0.encrypt_block(block.into());
    }

    fn decrypt(&self, block: &mut [u8; 16]) {
        self.0.decrypt_block(block.into());
    }

    fn encrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        self.0.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
    }

    fn decrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        self.0.decrypt_blocks(Array::cast_slice_from_core_mut(blocks));
    }
}
