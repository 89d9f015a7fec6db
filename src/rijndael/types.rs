//! The public types. [`super`] lists the kernels that each one runs.

use super::kernels::on_the_fly::Ends;
use super::kernels::sliced::bit_planes;
use super::kernels::sliced::fixsliced::SlicedKeys;
use super::kernels::{instructions, tables};
use super::key_schedule::Schedule;
use super::masked::circuit;
use super::spec::{KEY_LENGTHS, round_count};
use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::low::memory::{Secret, Spills, scrubbed};
use crate::masking::frames::Framed;
use crate::masking::{Boolean, Keyed, MaskRng};
use crate::shell::{Variant, masked, unmasked};
use crate::simd::aes::RoundKeys;
use crate::simd::{AesInstructions, backend_name};
use crate::words::Block;

/// Rijndael in constant time, key schedule included, on the fastest code that this processor runs.
///
/// Every block size uses the AES instructions of x86-64 (AES-NI or VAES) and AArch64.
/// Without them it is [`Bitsliced`](super::wide::Bitsliced). `Debug` names the choice.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let cipher = wide::Rijndael::<32>::with_key(&[7; 32])?;
/// let mut block = [1; 32];
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(block, [1; 32]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Rijndael<const BLOCK: usize>(Secret<Keys<BLOCK>>);

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "the lint cannot see the size of a generic schedule")]
enum Keys<const BLOCK: usize> {
    Hardware(Hardware<BLOCK>),
    Sliced(SlicedKeys),
}

/// With padding before the schedule, the compiler would build a blank one elsewhere and copy it.
#[derive(Clone, Copy)]
#[repr(C)]
struct Hardware<const BLOCK: usize>(Schedule<BLOCK>, AesInstructions);

unmasked!(Rijndael, consts = [BLOCK], block = BLOCK, calls = #[inline],
    name = "Rijndael", group = Vectors, keys = KEY_LENGTHS);

impl<const BLOCK: usize> Rijndael<BLOCK> {
    #[inline(always)]
    pub(crate) fn expand(key: &[u8]) -> Self {
        let rounds = round_count::<BLOCK>(key.len());
        let blank = inlined!(|| match AesInstructions::detect() {
            Some(aes) => Keys::Hardware(Hardware(Schedule::blank(rounds), aes)),
            None => Keys::Sliced(SlicedKeys::blank(rounds)),
        });
        Self(Secret::build_directly(blank, |keys| match keys {
            Keys::Hardware(Hardware(schedule, aes)) => {
                instructions::key_schedule::expand(*aes, key, schedule)
            }
            Keys::Sliced(keys) => scrubbed(|| keys.expand::<BLOCK>(key)),
        }))
    }
}

impl<const BLOCK: usize> Variant<BLOCK> for Rijndael<BLOCK> {
    const SPILLS: Spills = Spills::Few;

    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut [u8; BLOCK]) {
        match (self.round_keys(), block.first_chunk_mut()) {
            (Some(keys), Some(block)) => *block = keys.crypt_block::<D>(*block),
            _ => {
                // Were its address passed on, the caller's block could not stay in a register.
                let mut copy = Secret::new([*block]);
                self.crypt_batch::<D>(&mut *copy);
                *block = copy[0];
            }
        }
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [[u8; BLOCK]]) {
        match &*self.0 {
            Keys::Hardware(Hardware(schedule, aes)) => {
                instructions::crypt::<BLOCK, D>(*aes, schedule, blocks)
            }
            Keys::Sliced(keys) => bit_planes::crypt::<BLOCK, D>(keys, blocks),
        }
    }

    #[inline(always)]
    fn round_keys(&self) -> Option<RoundKeys<'_>> {
        match &*self.0 {
            Keys::Hardware(Hardware(schedule, aes)) => instructions::round_keys(*aes, schedule),
            Keys::Sliced(_) => None,
        }
    }

    fn backend(&self) -> Option<&'static str> {
        Some(match &*self.0 {
            Keys::Hardware(Hardware(_, aes)) => aes.name(),
            Keys::Sliced(_) => backend_name(),
        })
    }
}

/// Rijndael with the look-up tables of its submission. **Its addresses depend on the key and the
/// data, so it leaks both through caches.** It is the baseline for the cost of protection.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let cipher = wide::Table::<24>::with_key(&[7; 20])?;
/// let mut block = [1; 24];
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(block, [1; 24]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Table<const BLOCK: usize>(pub(super) Secret<Schedule<BLOCK>>);

unmasked!(Table, consts = [BLOCK], block = BLOCK, calls = #[inline],
    name = "Rijndael", group = Few, keys = KEY_LENGTHS);

impl<const BLOCK: usize> Table<BLOCK> {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self(tables::expand(key, round_count::<BLOCK>(key.len())))
    }
}

impl<const BLOCK: usize> Variant<BLOCK> for Table<BLOCK> {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut [u8; BLOCK]) {
        tables::crypt::<BLOCK, D>(&self.0, block);
    }
}

/// Rijndael from Boolean gates and fixed moves of bits, key schedule included, on the widest
/// registers at hand. It uses no table, multiplier, variable shift or AES instruction.
///
/// A batch of 8, 16 or 32 blocks, by the width of the vectors, costs no more than one block.
/// Without vectors, it takes two 16-byte blocks or one wider block at a time.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let cipher = wide::Bitsliced::<32>::with_key(&[7; 32])?;
/// let mut blocks = [[1; 32]; 40];
/// cipher.encrypt_batch(&mut blocks);
/// cipher.decrypt(&mut blocks[39]);
/// assert_eq!(blocks[39], [1; 32]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitsliced<const BLOCK: usize>(Secret<SlicedKeys>);

unmasked!(Bitsliced, consts = [BLOCK], block = BLOCK, calls = #[inline],
    name = "Rijndael", group = Vectors, keys = KEY_LENGTHS);

impl<const BLOCK: usize> Bitsliced<BLOCK> {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        let blank = SlicedKeys::blank(round_count::<BLOCK>(key.len()));
        Self(Secret::build_scrubbed(blank, |keys| keys.expand::<BLOCK>(key)))
    }
}

impl<const BLOCK: usize> Variant<BLOCK> for Bitsliced<BLOCK> {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut [u8; BLOCK]) {
        self.crypt_batch::<D>(core::slice::from_mut(block));
    }

    #[inline(always)]
    fn crypt_batch<D: Direction>(&self, blocks: &mut [[u8; BLOCK]]) {
        bit_planes::crypt::<BLOCK, D>(&self.0, blocks);
    }

    fn backend(&self) -> Option<&'static str> {
        Some(backend_name())
    }
}

/// AES in constant time with the least memory: it stores only the two ends of the expanded key,
/// and computes the round keys between them as it goes.
///
/// As in Chodowiec and Gaj's design, one S-box circuit serves the rounds of both directions and
/// the key schedule, and InvMixColumns goes through MixColumns.
///
/// It takes only AES's keys, of 16, 24 or 32 bytes.
///
/// ```
/// use aes_finalists::{BlockCipher, rijndael::Compact};
///
/// let cipher = Compact::with_key(&[7; 32])?;
/// let mut block = [1; 16];
/// cipher.encrypt(&mut block);
/// cipher.decrypt(&mut block);
/// assert_eq!(block, [1; 16]);
/// assert!(size_of::<Compact>() <= 80);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Compact(Secret<Ends>);

const AES_KEY_LENGTHS: KeyLengths =
    KeyLengths { cipher: "Compact Rijndael", min: 16, max: 32, step: 8 };

unmasked!(Compact, name = "Rijndael", group = One, keys = AES_KEY_LENGTHS);

impl Compact {
    #[inline(always)]
    fn expand(key: &[u8]) -> Self {
        Self(Ends::expand(key))
    }
}

impl Variant for Compact {
    #[inline(always)]
    fn crypt<D: Direction>(&self, block: &mut Block) {
        self.0.crypt(D::ANY, block);
    }
}

/// Rijndael on `SHARES` Boolean shares, key schedule included, in constant time.
///
/// The S-box is a circuit with 32 masked ANDs, which takes all bytes of the state at once. Two
/// 16-byte blocks fit in that state, so a pair costs little more than one. See
/// [`masking`](crate::masking) for what the shares resist.
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, rijndael::wide};
///
/// let mut block = [1; 32];
/// wide::Masked::<32, 3>::with_key(&[7; 16], MaskRng::from_os()?)?.encrypt(&mut block);
/// wide::Rijndael::<32>::with_key(&[7; 16])?.decrypt(&mut block);
/// assert_eq!(block, [1; 32]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Masked<const BLOCK: usize, const SHARES: usize, R = MaskRng>(
    Keyed<circuit::RoundKeys<BLOCK, Boolean<SHARES>>, R>,
);

masked! {
    Masked,
    consts = [BLOCK, SHARES],
    block = BLOCK,
    shares = SHARES,
    scheme = circuit::RoundKeys<BLOCK, Boolean<SHARES>>,
    batches = crypt_batch,
    name = "Rijndael",
    group = MaskedLanes,
}

/// Rijndael on two shares that also resist transitions, key schedule included, in constant time.
///
/// Blocks have 16 bytes. Two fit in its state, so a pair costs little more than one.
///
/// It has the methods of [`Masked<2>`](super::Masked). The design is this project's own, of first
/// order, and tested in simulation only. On bare metal it needs a Cortex-M or RV32IMC; see
/// [`masking`](crate::masking#two-shares-that-resist-transitions).
///
/// ```
/// use aes_finalists::masking::MaskRng;
/// use aes_finalists::{BlockCipher, Rijndael, rijndael};
///
/// let key_shares: [&[u8]; 2] = [&[3; 16], &[4; 16]];
/// let mut block = *b"sixteen bytes in";
/// rijndael::Hardened::with_key_shares(key_shares, MaskRng::from_os()?)?.encrypt(&mut block);
/// Rijndael::with_key(&[3 ^ 4; 16])?.decrypt(&mut block);
/// assert_eq!(&block, b"sixteen bytes in");
/// # Ok::<(), aes_finalists::Error>(())
/// ```
pub struct Hardened<R = MaskRng>(Keyed<circuit::RoundKeys<16, Framed>, R>);

masked! {
    Hardened,
    consts = [],
    block = 16,
    shares = 2,
    scheme = circuit::RoundKeys<16, Framed>,
    batches = crypt,
    name = "Rijndael",
    group = Few,
}
