//! The public types. [`super`] lists the kernels that each one runs.

use super::kernels::{bit_planes, one_block, word_lanes};
use super::spec::{KEY_LENGTHS, SUBKEYS, Subkeys};
use super::{key_schedule, masked};
use crate::direction::Direction;
use crate::low::memory::{Secret, Spills};
use crate::masking::frames::Framed;
use crate::masking::{Boolean, Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::simd::backend_name;
use crate::words::{Block, GateWords, Native, Scalar};

/// RC6 in constant time, on this processor's widest vectors.
///
/// It relies on a multiplier and a rotator whose time does not depend on their operands. On a
/// core without them, use [`Bitsliced`](super::Bitsliced). The crate's guide lists the
/// [conditions](crate#constant-time).
///
/// ```
/// use aes_finalists::{BlockCipher, Rc6};
///
/// let cipher = Rc6::with_key(b"sixteen byte key")?;
/// let mut block = *b"sixteen bytes in";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Rc6(pub(super) Secret<Subkeys>);

unmasked!(Rc6, name = "RC6", group = Vectors, keys = KEY_LENGTHS);

impl Rc6 {
    #[inline(always)]
    pub(crate) fn expand(key: &[u8]) -> Self {
        Self(key_schedule::expand(Native(Scalar), key, SUBKEYS))
    }
}

impl Variant for Rc6 {
    const SPILLS: Spills = Spills::Few;

    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::native::<D>(&self.0, block);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        word_lanes::crypt::<D>(&self.0, blocks);
    }

    fn backend(&self) -> Option<&'static str> {
        Some(backend_name())
    }
}

/// The classic word-by-word RC6, and the baseline of its overheads. **It promises no protection.**
///
/// RC6 has no S-box, so this indexes nothing by secrets. Use [`Rc6`](super::Rc6) all the same:
/// it is as fast on one block, and much faster on many.
///
/// ```
/// use aes_finalists::{BlockCipher, rc6};
///
/// let cipher = rc6::Table::with_key(b"sixteen byte key")?;
/// let mut block = *b"sixteen bytes in";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Table(Secret<Subkeys>);

unmasked!(Table, name = "RC6", group = Few, keys = KEY_LENGTHS);

impl Table {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self(key_schedule::expand(Native(Scalar), key, SUBKEYS))
    }
}

impl Variant for Table {
    const SPILLS: Spills = Spills::Few;

    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::crypt_block::<D>(Native(Scalar), &*self.0, block);
    }
}

/// RC6 from Boolean gates and fixed shifts alone, key schedule included.
///
/// It is constant time even on cores whose multiplier or shifter is not. Batches run on bit
/// planes, 32 to 512 blocks at once; single blocks run the same circuits on whole words.
///
/// ```
/// use aes_finalists::{BlockCipher, rc6};
///
/// let cipher = rc6::Bitsliced::with_key(b"sixteen byte key")?;
/// let mut block = *b"sixteen bytes in";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitsliced(Secret<Subkeys>);

unmasked!(Bitsliced, name = "RC6", group = Planes, keys = KEY_LENGTHS);

impl Bitsliced {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self(key_schedule::expand(GateWords, key, SUBKEYS))
    }
}

impl Variant for Bitsliced {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::by_gates::<D>(&self.0, block);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        bit_planes::crypt::<D>(&self.0, blocks);
    }
}

/// RC6 on `SHARES` shares, key schedule included, in constant time.
///
/// Products and subkeys have arithmetic masks, and XORs and rotations Boolean ones. See
/// [`masking`](crate::masking) for what that resists.
///
/// Like [`Rc6`](super::Rc6), it relies on a multiplier and a rotator whose time does not depend on
/// their operands. Where [that fails](crate#constant-time), the time depends on the shares.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Rc6, rc6};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// rc6::Masked::<2>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Rc6::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// One share would be no masking, and does not compile:
///
/// ```compile_fail,E0080
/// # use aes_finalists::{masking::MaskRng, rc6};
/// rc6::Masked::<1>::with_key(b"key", MaskRng::from_os().unwrap());
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(Keyed<masked::Subkeys<Boolean<SHARES>>, R>);

masked! {
    Masked,
    consts = [SHARES],
    block = 16,
    shares = SHARES,
    scheme = masked::Subkeys<Boolean<SHARES>>,
    batches = crypt_batch,
    name = "RC6",
    group = MaskedLanes,
}

/// RC6 on two shares that also resist transitions, key schedule included, in constant time.
///
/// Like [`Rc6`], it relies on a multiplier and a rotator whose time does not depend on their
/// operands. Its key schedule costs as much as three blocks.
///
/// It has the methods of [`Masked<2>`](super::Masked). The design is this project's own, of first
/// order, and tested in simulation only. On bare metal it needs a Cortex-M with Thumb-2; see
/// [`masking`](crate::masking#two-shares-that-resist-transitions).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Rc6, rc6};
///
/// let key_shares: [&[u8]; 2] = [&[3; 16], &[4; 16]];
/// let mut block = *b"sixteen bytes in";
/// rc6::Hardened::with_key_shares(key_shares, MaskRng::from_os()?)?.encrypt(&mut block);
/// Rc6::with_key(&[3 ^ 4; 16])?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Hardened<R = MaskRng>(Keyed<masked::Subkeys<Framed>, R>);

masked! {
    Hardened,
    consts = [],
    block = 16,
    shares = 2,
    scheme = masked::Subkeys<Framed>,
    batches = crypt,
    name = "RC6",
    group = Few,
}
