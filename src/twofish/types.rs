//! The public types. [`super`] lists the kernels that each one runs.

use core::array;

use super::kernels::tables::Tables;
use super::kernels::{self, fastest, nibble_sliced, on_the_fly};
use super::key_schedule::{KeyWords, Schedule};
use super::masked;
use super::masked::hardened::FramedCircuit;
use super::spec::{KEY_LENGTHS, ROUNDS};
use crate::direction::Direction;
use crate::low::memory::Secret;
use crate::masking::{Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::simd::backend_name;
use crate::words::Block;

/// Twofish in constant time, with the fastest code that this processor runs.
///
/// With SSSE3, AVX2, AVX-512 or NEON, key setup tabulates the four S-boxes, and every round
/// reads all of them and picks its entries with shuffles. Elsewhere this type evaluates them
/// with gates, as [`Bitsliced`](super::Bitsliced) does. Batches are many times faster than
/// single blocks.
///
/// ```
/// use aes_finalists::{BlockCipher, Twofish};
///
/// let cipher = Twofish::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(u128::from_be_bytes(block), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Twofish(Secret<fastest::Keys>);

unmasked!(Twofish, name = "Twofish", group = Vectors, keys = KEY_LENGTHS);

impl Twofish {
    #[inline(always)]
    pub(crate) fn expand(key: &[u8]) -> Self {
        let mut words = Secret::new(KeyWords::BLANK);
        words.read(key);
        Self(Secret::build_scrubbed(fastest::Keys::BLANK, |keys| keys.expand(&words)))
    }
}

impl Variant for Twofish {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        self.0.crypt::<D>(block);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        self.0.crypt_batch::<D>(blocks);
    }

    fn backend(&self) -> Option<&'static str> {
        Some(backend_name())
    }
}

/// Twofish with key-dependent tables, which **leak the key through caches**.
///
/// This is the designers' "full keying", and the baseline of the other types' overheads.
/// Secrets select addresses in key setup and in every round. Prefer [`Twofish`](super::Twofish).
///
/// ```
/// use aes_finalists::{BlockCipher, twofish};
///
/// let cipher = twofish::Table::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(u128::from_be_bytes(block), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Table(pub(super) Secret<Tables>);

unmasked!(Table, name = "Twofish", group = Few, keys = KEY_LENGTHS);

impl Table {
    #[inline(always)]
    pub(super) fn expand(key: &[u8]) -> Self {
        Self(Secret::build_scrubbed(Tables::BLANK, |tables| tables.expand(key)))
    }
}

impl Variant for Table {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        self.0.run::<D, 1>(array::from_mut(block), ROUNDS);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        self.0.run_batch::<D>(blocks, ROUNDS);
    }
}

/// Twofish from Boolean gates and fixed shifts alone, key schedule included.
///
/// A large batch is sliced into bit planes, one block for each bit of the widest register.
/// Single blocks and small batches slice the eight bytes that a round substitutes.
///
/// ```
/// use aes_finalists::{BlockCipher, twofish};
///
/// let cipher = twofish::Bitsliced::with_key(&[0; 16])?;
/// let mut blocks = [[0; 16]; 256];
/// cipher.encrypt_batch(&mut blocks);
/// assert_eq!(u128::from_be_bytes(blocks[255]), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitsliced(Secret<Schedule>);

unmasked!(Bitsliced, name = "Twofish", group = Planes, keys = KEY_LENGTHS);

impl Bitsliced {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        let mut words = Secret::new(KeyWords::BLANK);
        words.read(key);
        Self(Secret::build(Schedule::BLANK, |schedule| schedule.expand_by_gates(&words)))
    }
}

impl Variant for Bitsliced {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        nibble_sliced::run_one::<D>(&self.0, block);
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [Block]) {
        kernels::crypt_by_gates::<D>(&self.0, blocks);
    }
}

/// Twofish in constant time with 72 bytes for each key, for many keys or little RAM.
///
/// This is the designers' "zero keying". It stores no table and no subkey, so key setup is
/// almost free and each block costs about as much as a key schedule and a block together.
///
/// ```
/// use aes_finalists::{BlockCipher, twofish};
///
/// let cipher = twofish::Compact::with_key(&[0; 16])?;
/// let mut block = [0; 16];
/// cipher.encrypt(&mut block);
/// assert_eq!(u128::from_be_bytes(block), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// assert_eq!(size_of_val(&cipher), 72);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Compact(Secret<on_the_fly::Keys>);

unmasked!(Compact, name = "Twofish", group = One, keys = KEY_LENGTHS);

impl Compact {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        let mut words = Secret::new(KeyWords::BLANK);
        words.read(key);
        Self(Secret::build(on_the_fly::Keys::BLANK, |keys| keys.expand(&words)))
    }
}

impl Variant for Compact {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        self.0.crypt::<D>(block);
    }
}

/// Twofish on `SHARES` shares, key schedule included, in constant time.
///
/// The S-boxes are never tabulated: each round evaluates `q0` and `q1` with masked gates. The
/// additions have arithmetic masks. See [`masking`](crate::masking) for what that resists.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Twofish, twofish};
///
/// let key = b"sixteen byte key";
/// let mut block = *b"sixteen bytes in";
/// twofish::Masked::<3>::with_key(key, MaskRng::from_os()?)?.encrypt(&mut block);
/// Twofish::with_key(key)?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const SHARES: usize, R = MaskRng>(
    Keyed<masked::Schedule<masked::circuit::Circuit<SHARES>>, R>,
);

masked! {
    Masked,
    consts = [SHARES],
    block = 16,
    shares = SHARES,
    scheme = masked::Schedule<masked::circuit::Circuit<SHARES>>,
    batches = crypt_batch,
    name = "Twofish",
    group = MaskedPlanes,
}

/// Twofish on two shares that also resist transitions, key schedule included, in constant time.
///
/// It has the methods of [`Masked<2>`](super::Masked). The design is this project's own, of first
/// order, and tested in simulation only. On bare metal it needs a Cortex-M with Thumb-2; see
/// [`masking`](crate::masking#two-shares-that-resist-transitions).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Twofish, twofish};
///
/// let key_shares: [&[u8]; 2] = [&[3; 16], &[4; 16]];
/// let mut block = *b"sixteen bytes in";
/// twofish::Hardened::with_key_shares(key_shares, MaskRng::from_os()?)?.encrypt(&mut block);
/// Twofish::with_key(&[3 ^ 4; 16])?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Hardened<R = MaskRng>(Keyed<masked::Schedule<FramedCircuit>, R>);

masked! {
    Hardened,
    consts = [],
    block = 16,
    shares = 2,
    scheme = masked::Schedule<FramedCircuit>,
    batches = crypt,
    name = "Twofish",
    group = One,
}
