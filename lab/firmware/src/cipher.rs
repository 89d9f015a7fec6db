//! Entry points for one cipher type. `lab/emulator/src/device.rs` is the calling side.

use aes_finalists::masking::{MaskedCipher, MaskedKey};
use aes_finalists::modes::masked::Ccm;

use crate::{FromPool, Pool};

/// The entry points of an interface, for a type with its block's length and its number of shares.
#[macro_export]
macro_rules! cipher {
    (one_block, $type:ty, $block:literal, $shares:tt) => {
        $crate::cipher!(@whole_key $type, $shares);
        $crate::one_block!([u8; $block], BlockCipher::encrypt, BlockCipher::decrypt);
    };
    (batch, $type:ty, $block:literal, $shares:tt) => {
        $crate::cipher!(one_block, $type, $block, $shares);
        $crate::batch!([u8; $block], BlockCipher::encrypt_batch, BlockCipher::decrypt_batch);
    };
    (shares, $type:ty, $block:literal, $shares:tt) => {
        type Shares = [[u8; $block]; $shares];

        $crate::setup!($type, |key, pool| {
            Cipher::with_key_shares($crate::split(key), $crate::FromPool::new(pool)?)
        });
        $crate::one_block!(Shares, Cipher::encrypt_shares, Cipher::decrypt_shares);
        $crate::batch!(Shares, Cipher::encrypt_shares_batch, Cipher::decrypt_shares_batch);
    };
    (in_place, $type:ty, $block:literal, $shares:tt) => {
        $crate::cipher!(@in_place $type);
        $crate::one_block!([u8; $block], BlockCipher::encrypt, BlockCipher::decrypt);
    };
    (packet, $type:ty, $block:literal, $shares:tt) => {
        $crate::cipher!(@in_place $type);
        $crate::entries! {
            fn seal(cipher: &Cipher, packet: &mut $crate::Packet) {
                packet.seal(cipher);
            }
        }
    };
    (@whole_key $type:ty, 1) => {
        $crate::setup!($type, |key, _| Cipher::with_key(key));
    };
    (@whole_key $type:ty, $shares:tt) => {
        $crate::setup!($type, |key, pool| Cipher::with_key(key, $crate::FromPool::new(pool)?));
    };
    (@in_place $type:ty) => {
        type Cipher = $type;
        type Slot = core::mem::MaybeUninit<Option<Cipher>>;

        $crate::entries! {
            fn size() -> usize {
                size_of::<Cipher>()
            }

            fn setup(slot: &mut Slot, key: *const u8, len: usize, pool: $crate::Pool) -> Option<&Cipher> {
                // SAFETY: the lab passes a buffer of this length.
                $crate::in_place(slot.write(None), unsafe { core::slice::from_raw_parts(key, len) }, pool)
            }
        }
    };
}

/// Key setup as the firmware guide has it, from shares that lie end to end.
#[inline(always)]
pub fn in_place<'s, C, const SHARES: usize>(
    slot: &'s mut Option<C>,
    key: &[u8],
    pool: Pool,
) -> Option<&'s C>
where
    C: MaskedCipher<SHARES, Generator: FromPool>,
{
    let Ok(key) = &MaskedKey::from_shares(split(key)) else { return None };
    Some(C::with_masked_key_in(slot, key, FromPool::new(pool)?).ok()?)
}

/// A radio's packet. `lab/src/study/packet.rs` is the other side.
#[repr(C)]
pub struct Packet {
    header: [u8; 8],
    payload: [u8; 32],
    tag: [u8; 8],
    nonce: [u8; 13],
}

impl Packet {
    #[inline(always)]
    pub fn seal<const SHARES: usize>(&mut self, cipher: &impl MaskedCipher<SHARES>) {
        if Ccm::new(cipher)
            .seal(&self.nonce, &self.header, &mut self.payload, &mut self.tag)
            .is_err()
        {
            crate::halt();
        }
    }
}

/// Key setup, where `$setup` makes a `Result<$type, Error>` from a byte slice and a `Pool`.
///
/// The result is built in the lab's slot, so the stack peak holds no second copy of it.
#[macro_export]
macro_rules! setup {
    ($type:ty, |$key:ident, $pool:pat_param| $setup:expr) => {
        type Cipher = $type;
        type Slot = core::mem::MaybeUninit<Result<Cipher, $crate::aes_finalists::Error>>;

        $crate::entries! {
            fn size() -> usize {
                size_of::<Cipher>()
            }

            fn setup(slot: &mut Slot, key: *const u8, len: usize, pool: $crate::Pool) -> Option<&Cipher> {
                // SAFETY: the lab passes a buffer of this length.
                let ($key, $pool) = (unsafe { core::slice::from_raw_parts(key, len) }, pool);
                slot.write($setup).as_ref().ok()
            }
        }
    };
}

/// Both directions for one block.
#[macro_export]
macro_rules! one_block {
    ($block:ty, $encrypt:path, $decrypt:path) => {
        $crate::entries! {
            fn encrypt(cipher: &Cipher, block: &mut $block) {
                $encrypt(cipher, block);
            }

            fn decrypt(cipher: &Cipher, block: &mut $block) {
                $decrypt(cipher, block);
            }
        }
    };
}

/// Both directions for any number of blocks.
#[macro_export]
macro_rules! batch {
    ($block:ty, $encrypt:path, $decrypt:path) => {
        $crate::entries! {
            fn encrypt_batch(cipher: &Cipher, blocks: *mut $block, count: usize) {
                // SAFETY: the lab passes a buffer of this many blocks.
                $encrypt(cipher, unsafe { core::slice::from_raw_parts_mut(blocks, count) });
            }

            fn decrypt_batch(cipher: &Cipher, blocks: *mut $block, count: usize) {
                // SAFETY: as above.
                $decrypt(cipher, unsafe { core::slice::from_raw_parts_mut(blocks, count) });
            }
        }
    };
}

/// Cuts key shares that lie end to end.
#[inline(always)]
pub fn split<const SHARES: usize>(key: &[u8]) -> [&[u8]; SHARES] {
    let len = key.len() / SHARES;
    // Indexing would add the formatting of its panic to every figure of ROM.
    core::array::from_fn(|share| key.get(share * len..(share + 1) * len).unwrap_or_default())
}
