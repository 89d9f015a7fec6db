//! XTS, from IEEE 1619 and NIST SP 800-38E.

mod key;
pub(super) mod tweak;

use core::{fmt, slice};

use zeroize::ZeroizeOnDrop;

use super::fused;
use super::scratch::{self, with_scratch};
use crate::direction::{AnyDirection, Decrypt, Direction, Encrypt};
use crate::low::compiler::in_one_piece;
use crate::low::memory::{FixedTiming, Secret};
use crate::words::Block;
use crate::{BlockCipher, Error, Sealed};
use tweak::{advance, double, whiten};

const BLOCK: usize = size_of::<Block>();

/// SP 800-38E allows 2^20 blocks in a sector.
const MAX_SECTOR_LEN: usize = BLOCK << 20;

/// The blocks in one call of the cipher: a pass of the widest kernel, and well within L1 cache.
const BATCH: usize = 512;

/// XTS with ciphertext stealing: encrypts disk sectors in place, each under its own number.
///
/// A sector has from 16 bytes to 16 MiB. Its number enters the tweak as 16 little-endian bytes.
/// **The two ciphers need different keys.** Where a format stores one double-length key, the first
/// half is the data key.
///
/// [`encrypt_sectors`](Self::encrypt_sectors) numbers sectors 0, 1, 2 and so on. So does dm-crypt's
/// `plain64` with 512-byte sectors, or with its option `iv_large_sectors`. Otherwise, and so in
/// LUKS2, dm-crypt counts units of 512 bytes, and its 4096-byte sectors are 0, 8, 16 and so on. For
/// such a volume, call [`encrypt`](Self::encrypt) or [`decrypt`](Self::decrypt) on each sector,
/// with its byte offset divided by 512. The package's `docs/interop.md` has a recipe.
///
/// The mode does not authenticate, and rewriting a sector shows which of its blocks changed.
///
/// A call on many sectors takes 8 KiB of stack for tweaks (512 bytes in firmware), and wipes it.
///
/// ```
/// use aes_finalists::{Serpent, modes::Xts};
///
/// let xts = Xts::new(Serpent::with_key(&[1; 32])?, Serpent::with_key(&[2; 32])?);
/// let mut disk = [0; 8 * 512];
/// xts.encrypt_sectors(100, 512, &mut disk)?;
///
/// let third = &mut disk[2 * 512..3 * 512];
/// xts.decrypt(102, third)?;
/// assert_eq!(third, [0; 512]);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone)]
pub struct Xts<C, T = C> {
    data_cipher: C,
    tweak_cipher: T,
}

impl<C: BlockCipher, T: BlockCipher> Xts<C, T> {
    /// Joins two ciphers that have independent keys. Either may be a reference.
    #[inline(never)]
    pub fn new(mut data_cipher: C, mut tweak_cipher: T) -> Self {
        vacating!(|data_cipher, tweak_cipher| Self { data_cipher, tweak_cipher })
    }

    /// Encrypts `bytes` as the sector with the number `sector`.
    ///
    /// # Errors
    ///
    /// [`Error::SectorLength`] for less than one block or more than 2^20. Nothing is changed.
    pub fn encrypt(&self, sector: u128, bytes: &mut [u8]) -> Result<(), Error> {
        self.encrypt_sectors(sector, bytes.len(), bytes)
    }

    /// The inverse of [`encrypt`](Self::encrypt), with the same errors.
    pub fn decrypt(&self, sector: u128, bytes: &mut [u8]) -> Result<(), Error> {
        self.decrypt_sectors(sector, bytes.len(), bytes)
    }

    /// Encrypts consecutive sectors of `sector_len` bytes, numbered from `first`.
    ///
    /// This is faster than a call for each, since short sectors share batches. Numbers wrap
    /// after `u128::MAX`.
    ///
    /// # Errors
    ///
    /// [`Error::SectorLength`] as for [`encrypt`](Self::encrypt), and [`Error::PartialSector`]
    /// if `bytes` ends inside a sector. Nothing is changed.
    pub fn encrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        bytes: &mut [u8],
    ) -> Result<(), Error> {
        self.sectors::<Encrypt>(first, sector_len, bytes)
    }

    /// The inverse of [`encrypt_sectors`](Self::encrypt_sectors), with the same errors.
    pub fn decrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        bytes: &mut [u8],
    ) -> Result<(), Error> {
        self.sectors::<Decrypt>(first, sector_len, bytes)
    }

    fn sectors<D: Direction>(
        &self,
        first: u128,
        sector_len: usize,
        bytes: &mut [u8],
    ) -> Result<(), Error> {
        let _timing = FixedTiming::begin();
        let batch = |blocks: &mut [Block]| match D::ANY {
            AnyDirection::Encrypt => self.data_cipher.encrypt_batch(blocks),
            AnyDirection::Decrypt => self.data_cipher.decrypt_batch(blocks),
        };
        let pass = Pass {
            direction: D::ANY,
            runs: &|seeds, run_len, blocks| match self.data_cipher.aes_round_keys(Sealed(())) {
                Some(keys) => fused::xts(&keys, D::ANY, seeds, run_len, blocks),
                None => runs_in_batches(&batch, seeds, run_len, blocks),
            },
            seed: &|first, seeds| self.seed(first, seeds),
        };
        pass.sectors(first, sector_len, bytes)?;
        // A result that was moved would take stale stack bytes along, past `with_clean_stack`.
        Ok(())
    }

    /// Fills `seeds` with the encryptions of the numbers from `first`.
    fn seed(&self, first: u128, seeds: &mut [Block]) {
        if let [seed] = seeds {
            *seed = in_one_piece(first.to_le_bytes());
            return self.tweak_cipher.encrypt(seed);
        }
        for (distance, seed) in (0..).zip(&mut *seeds) {
            *seed = first.wrapping_add(distance).to_le_bytes();
        }
        self.tweak_cipher.encrypt_batch(seeds);
    }
}

impl<C, T> fmt::Debug for Xts<C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Xts").finish_non_exhaustive()
    }
}

impl<C: ZeroizeOnDrop, T: ZeroizeOnDrop> ZeroizeOnDrop for Xts<C, T> {}

/// Takes seeds, the length of a run, and for each seed that many blocks, which are at least one.
type Runs<'a> = dyn Fn(&[Block], usize, &mut [Block]) + 'a;

/// One direction of the mode. It is not generic, so all ciphers share one optimised copy.
///
/// A *seed* is the tweak of the next block of a sector, and at first its encrypted number.
struct Pass<'a> {
    direction: AnyDirection,
    /// The data cipher between two XORs with the tweaks.
    runs: &'a Runs<'a>,
    /// See [`Xts::seed`].
    seed: &'a dyn Fn(u128, &mut [Block]),
}

impl Pass<'_> {
    fn sectors(&self, first: u128, sector_len: usize, bytes: &mut [u8]) -> Result<(), Error> {
        if !(BLOCK..=MAX_SECTOR_LEN).contains(&sector_len) {
            return Err(Error::SectorLength { given: sector_len, min: BLOCK, max: MAX_SECTOR_LEN });
        }
        if bytes.len() == sector_len {
            let mut seed = Secret::new([[0; BLOCK]]);
            (self.seed)(first, &mut *seed);
            self.seeded_sectors(&mut *seed, sector_len, bytes);
            return Ok(());
        }
        if !bytes.len().is_multiple_of(sector_len) {
            return Err(Error::PartialSector { given: bytes.len(), sector_len });
        }
        let mut number = first;
        for group in bytes.chunks_mut(sector_len.saturating_mul(scratch::MAX_LEN / BLOCK)) {
            with_scratch(group.len() / sector_len * BLOCK, &mut |seeds| {
                let (seeds, _) = seeds.as_chunks_mut();
                (self.seed)(number, seeds);
                number = number.wrapping_add(seeds.len() as u128);
                self.seeded_sectors(seeds, sector_len, group);
            });
        }
        Ok(())
    }

    #[inline]
    fn seeded_sectors(&self, seeds: &mut [Block], sector_len: usize, bytes: &mut [u8]) {
        if sector_len.is_multiple_of(BLOCK) {
            return (self.runs)(seeds, sector_len / BLOCK, bytes.as_chunks_mut().0);
        }
        for (sector, seed) in bytes.chunks_mut(sector_len).zip(seeds) {
            self.stealing_sector(seed, sector);
        }
    }

    /// The last whole block is processed twice, and between the two it trades its first bytes for
    /// the partial block. Decryption takes the two tweaks in reverse order.
    fn stealing_sector(&self, seed: &mut Block, bytes: &mut [u8]) {
        let (blocks, partial) = bytes.as_chunks_mut();
        let last = blocks.len() - 1;
        match self.direction {
            AnyDirection::Encrypt => {
                self.run(seed, blocks);
                advance(seed, blocks.len());
            }
            AnyDirection::Decrypt => {
                self.run(seed, &mut blocks[..last]);
                advance(seed, last);
                let mut later = Secret::new(*seed);
                double(&mut later);
                self.run(&later, &mut blocks[last..]);
            }
        }
        blocks[last][..partial.len()].swap_with_slice(partial);
        self.run(seed, &mut blocks[last..]);
    }

    fn run(&self, seed: &Block, blocks: &mut [Block]) {
        if !blocks.is_empty() {
            (self.runs)(slice::from_ref(seed), blocks.len(), blocks);
        }
    }
}

/// [`Runs`] for any cipher. Short runs share a batch, and a long one is cut into several.
#[cfg_attr(aes_finalists_on_demand, inline)]
fn runs_in_batches(
    cipher: &dyn Fn(&mut [Block]),
    seeds: &[Block],
    run_len: usize,
    blocks: &mut [Block],
) {
    let batch = |seeds: &[Block], run_len, blocks: &mut [Block]| {
        whiten(seeds, run_len, blocks);
        cipher(blocks);
        whiten(seeds, run_len, blocks);
    };
    if blocks.len() <= BATCH {
        return batch(seeds, run_len, blocks);
    }
    if run_len <= BATCH {
        let runs = BATCH / run_len;
        for (seeds, blocks) in seeds.chunks(runs).zip(blocks.chunks_mut(runs * run_len)) {
            batch(seeds, run_len, blocks);
        }
        return;
    }
    for (seed, run) in seeds.iter().zip(blocks.chunks_mut(run_len)) {
        let mut seed = Secret::new([*seed]);
        for blocks in run.chunks_mut(BATCH) {
            batch(&*seed, blocks.len(), blocks);
            advance(&mut seed[0], BATCH);
        }
    }
}
