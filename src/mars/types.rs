//! The public types. [`super`] lists the kernels that each one runs.

use super::kernels::unmasked::Unmasked;
use super::kernels::{by_gates, fastest};
use super::key_schedule::{Revised, Version};
use super::masked::SharedKeys;
use super::masked::circuit::FixedAddresses;
use super::masked::hardened::Rotations;
use super::sbox::Indexed;
use super::spec::{KEY_LENGTHS, Subkeys};
use crate::direction::Direction;
use crate::low::memory::Secret;
use crate::masking::{Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::simd::backend_name;
use crate::words::{Block, Native, Scalar};

/// MARS in constant time, key schedule included, on the fastest kernel that the processor runs.
///
/// Every look-up reads the whole S-box. A batch shares that work among its blocks, and is several
/// times faster for each than one block alone. The multiplier and the rotator are the processor's
/// own; where their timing varies, use [`Bitsliced`](super::Bitsliced). The crate's guide lists the
/// [conditions](crate#constant-time).
///
/// ```
/// use aes_finalists::{BlockCipher, Mars};
///
/// let cipher = Mars::with_key(&[7; 56])?;
/// let mut blocks = [*b"sixteen byte msg"; 32];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[0]);
/// assert_eq!(&blocks[0], b"sixteen byte msg");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Mars {
    keys: Secret<Subkeys>,
}

unmasked!(Mars, name = "MARS", group = BytePlanes, keys = KEY_LENGTHS);

impl Mars {
    #[inline(always)]
    pub(crate) fn expand(key: &[u8]) -> Self {
        Self::expand_with::<Revised>(key)
    }

    #[inline(always)]
    pub(super) fn expand_with<V: Version>(key: &[u8]) -> Self {
        Self { keys: Secret::build_scrubbed([0; 40], |keys| fastest::expand::<V>(key, keys)) }
    }
}

impl Variant for Mars {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        fastest::crypt(&self.keys, D::ANY, core::slice::from_mut(block));
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        fastest::crypt(&self.keys, D::ANY, blocks);
    }

    fn backend(&self) -> Option<&'static str> {
        Some(backend_name())
    }
}

/// MARS with plain table look-ups. **It leaks its key through caches.**
///
/// It is the baseline of the benchmarks. Use [`Mars`](super::Mars) to protect data.
///
/// ```
/// use aes_finalists::{BlockCipher, mars};
///
/// let cipher = mars::Table::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(block[..4], [0xdc, 0xc0, 0x7b, 0x8d]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    pub(crate) keys: Secret<Subkeys>,
}

pub(crate) const ENGINE: Unmasked<Native<Scalar>, Indexed> = Unmasked(Native(Scalar), Indexed);

unmasked!(Table, name = "MARS", group = Few, keys = KEY_LENGTHS);

impl Table {
    #[inline(always)]
    pub(super) fn expand(key: &[u8]) -> Self {
        Self { keys: Secret::build_scrubbed([0; 40], |keys| ENGINE.expand_key(key, keys)) }
    }
}

impl Variant for Table {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        ENGINE.crypt_block(&self.keys, D::ANY, block);
    }
}

/// MARS from Boolean gates and fixed shifts alone, in the key schedule too.
///
/// The S-box, the adders, the multiplier and the rotators are circuits, so it runs in constant
/// time also on cores whose multiplier or shifter does not. Elsewhere [`Mars`](super::Mars) is
/// as safe and faster. A batch has as many blocks as the widest register has bits, and on AVX-512
/// takes up to 84 KiB of stack.
///
/// ```
/// use aes_finalists::{BlockCipher, mars};
///
/// let cipher = mars::Bitsliced::with_key(&[0; 16])?;
/// let mut blocks = [[0; 16]; 256];
/// cipher.encrypt_batch(&mut blocks);
/// assert_eq!(blocks[255][..4], [0xdc, 0xc0, 0x7b, 0x8d]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitsliced {
    keys: Secret<Subkeys>,
}

unmasked!(Bitsliced, name = "MARS", group = Planes, keys = KEY_LENGTHS);

impl Bitsliced {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self { keys: Secret::build_scrubbed([0; 40], |keys| by_gates::expand(key, keys)) }
    }
}

impl Variant for Bitsliced {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        by_gates::crypt(&self.keys, D::ANY, core::slice::from_mut(block));
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        by_gates::crypt(&self.keys, D::ANY, blocks);
    }
}

/// MARS on `SHARES` shares, key schedule and key fixing included, in constant time.
///
/// Each look-up reads the whole S-box once for every share, which is most of the cost. On a core
/// with no cache, [`MaskedTable`](super::MaskedTable) gives first-order masking for far less. See
/// [`masking`](crate::masking) for what masking resists.
///
/// Like [`Mars`](super::Mars), it relies on a multiplier and a rotator whose time does not depend
/// on their operands. Where [that fails](crate#constant-time), the time depends on the shares.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Mars, mars};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// mars::Masked::<3>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Mars::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(Keyed<SharedKeys<FixedAddresses<SHARES>>, R>);

masked! {
    Masked,
    consts = [SHARES],
    block = 16,
    shares = SHARES,
    scheme = SharedKeys<FixedAddresses<SHARES>>,
    batches = crypt_batch,
    name = "MARS",
    group = MaskedBytes,
}

/// MARS on two shares that also resist transitions, key schedule included, in constant time.
///
/// Every look-up reads the whole S-box, so this is the slowest of the five. Its key schedule costs as
/// much as four or five blocks.
///
/// It has the methods of [`Masked<2>`](super::Masked). The design is this project's own, of first
/// order, and tested in simulation only. On bare metal it needs a Cortex-M with Thumb-2; see
/// [`masking`](crate::masking#two-shares-that-resist-transitions).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Mars, mars};
///
/// let key_shares: [&[u8]; 2] = [&[3; 16], &[4; 16]];
/// let mut block = *b"sixteen bytes in";
/// mars::Hardened::with_key_shares(key_shares, MaskRng::from_os()?)?.encrypt(&mut block);
/// Mars::with_key(&[3 ^ 4; 16])?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Hardened<R = MaskRng>(Keyed<SharedKeys<Rotations>, R>);

masked! {
    Hardened,
    consts = [],
    block = 16,
    shares = 2,
    scheme = SharedKeys<Rotations>,
    batches = crypt,
    name = "MARS",
    group = One,
}
