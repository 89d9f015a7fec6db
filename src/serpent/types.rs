//! The public types. [`super`] lists the kernels that each one runs.

use super::kernels::on_the_fly::Ends;
use super::kernels::{self, one_block, word_lanes};
use super::key_schedule::{self, RoundKeys};
use super::masked;
use super::spec::{KEY_LENGTHS, ROUNDS};
use crate::direction::Direction;
use crate::low::memory::{Secret, Spills};
use crate::masking::frames::Framed;
use crate::masking::{Boolean, Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::simd::backend_name;
use crate::words::Block;

/// Serpent in constant time, on the fastest code that this processor runs.
///
/// Batches use AVX-512, AVX2, SSSE3 or NEON where there is one.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::Serpent;
///
/// let cipher = Serpent::with_key(&[7; 32])?;
/// let mut blocks = [[0; 16]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [0; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Serpent {
    keys: Secret<RoundKeys>,
}

// Inlined on firmware, where that saves a copy of the round keys and a tenth of the key setup.
unmasked!(Serpent, name = "Serpent", group = Vectors, keys = KEY_LENGTHS,
    setup = #[cfg_attr(any(target_os = "none", aes_finalists_on_demand), inline)]);

impl Serpent {
    #[inline(always)]
    pub(crate) fn expand(key: &[u8]) -> Self {
        Self { keys: key_schedule::expand(key, ROUNDS) }
    }
}

impl Variant for Serpent {
    const SPILLS: Spills = Spills::Few;

    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::run::<D>(&self.keys, block);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        kernels::crypt_fastest::<D>(&self.keys, blocks);
    }

    fn backend(&self) -> Option<&'static str> {
        Some(backend_name())
    }
}

/// Serpent as it was run in 2000: the baseline of the overheads.
///
/// This is the submission's "bitslice mode": one block at a time in four words, with a circuit
/// for each S-box. The name matches the other ciphers' baselines, but there is no table, and
/// nothing is indexed by a secret. [`Serpent`](super::Serpent) is several times faster in batches
/// on processors with vectors.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::serpent::Table;
///
/// let cipher = Table::with_key(&[7; 32])?;
/// let mut blocks = [[0; 16]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [0; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    keys: Secret<RoundKeys>,
}

unmasked!(Table, name = "Serpent", group = Few, keys = KEY_LENGTHS,
    setup = #[cfg_attr(any(target_os = "none", aes_finalists_on_demand), inline)]);

impl Table {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self { keys: key_schedule::expand(key, ROUNDS) }
    }
}

impl Variant for Table {
    const SPILLS: Spills = Spills::Few;

    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::run::<D>(&self.keys, block);
    }
}

/// Serpent from Boolean gates and fixed shifts alone, key schedule included.
///
/// Serpent's rounds are bitsliced by design: a block's 32 S-boxes are one circuit on four words.
/// Batches put a block in each 32-bit lane of the widest vectors at hand.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::serpent::Bitsliced;
///
/// let cipher = Bitsliced::with_key(&[7; 32])?;
/// let mut blocks = [[0; 16]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [0; 16]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitsliced {
    keys: Secret<RoundKeys>,
}

unmasked!(Bitsliced, name = "Serpent", group = Vectors, keys = KEY_LENGTHS,
    setup = #[cfg_attr(any(target_os = "none", aes_finalists_on_demand), inline)]);

impl Bitsliced {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self { keys: key_schedule::expand(key, ROUNDS) }
    }
}

impl Variant for Bitsliced {
    const SPILLS: Spills = Spills::Few;

    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        one_block::run::<D>(&self.keys, block);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        word_lanes::crypt::<D>(&self.keys, blocks);
    }
}

/// Serpent in constant time with 64 bytes for each key, and the least code.
///
/// It keeps the two ends of the key schedule's recurrence, and runs it forwards to encrypt and
/// backwards to decrypt. Rounds and round keys share one copy of each S-box.
///
/// ```
/// use aes_finalists::BlockCipher;
/// use aes_finalists::serpent::Compact;
///
/// let cipher = Compact::with_key(&[7; 32])?;
/// assert_eq!(size_of_val(&cipher), 64);
/// let mut block = *b"sixteen bytes...";
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes...");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Compact {
    ends: Secret<Ends>,
}

unmasked!(Compact, name = "Serpent", group = One, keys = KEY_LENGTHS);

impl Compact {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self { ends: Secret::build(Ends::default(), |ends| ends.expand(key)) }
    }
}

impl Variant for Compact {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        self.ends.crypt::<D>(block);
    }
}

/// Serpent on `SHARES` shares, key schedule included, in constant time.
///
/// Boolean masks are enough: all is linear but the four or five ANDs of each S-box, which make
/// 136 for a block. See [`masking`](crate::masking) for what that resists.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Serpent, serpent};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// serpent::Masked::<2>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Serpent::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(Keyed<masked::Subkeys<Boolean<SHARES>>, R>);

masked! {
    Masked,
    consts = [SHARES],
    block = 16,
    shares = SHARES,
    scheme = masked::Subkeys<Boolean<SHARES>>,
    batches = crypt_batch,
    name = "Serpent",
    group = MaskedLanes,
}

/// Serpent on two shares that also resist transitions, key schedule included, in constant time.
///
/// Of all the types that resist transitions at fixed addresses, this one is the cheapest.
///
/// It has the methods of [`Masked<2>`](super::Masked). The design is this project's own, of first
/// order, and tested in simulation only. On bare metal it needs a Cortex-M or RV32IMC; see
/// [`masking`](crate::masking#two-shares-that-resist-transitions).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Serpent, serpent};
///
/// let key_shares: [&[u8]; 2] = [&[3; 16], &[4; 16]];
/// let mut block = *b"sixteen bytes in";
/// serpent::Hardened::with_key_shares(key_shares, MaskRng::from_os()?)?.encrypt(&mut block);
/// Serpent::with_key(&[3 ^ 4; 16])?.decrypt(&mut block);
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
    name = "Serpent",
    group = Few,
}
