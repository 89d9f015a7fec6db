//! Entry points for one cipher type. `lab/src/device.rs` is the calling side.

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
    core::array::from_fn(|share| &key[share * len..][..len])
}

/// Drawing from `MaskRng`, to price a random word.
#[macro_export]
macro_rules! mask_rng {
    () => {
        use $crate::aes_finalists::masking::MaskRng;
        use $crate::rand_core::Rng;

        $crate::setup!(MaskRng, |_key, mut pool| MaskRng::from_source(&mut pool));
        $crate::entries! {
            fn draw(rng: &mut MaskRng, words: &mut [u32; 1024]) {
                words.fill_with(|| rng.next_u32());
            }
        }
    };
}
