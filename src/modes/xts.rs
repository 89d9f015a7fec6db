//! XTS, from IEEE 1619 and NIST SP 800-38E.

use core::fmt;

use zeroize::ZeroizeOnDrop;

use super::fused;
use super::scratch::{self, with_scratch};
use super::tweak::{double, whiten};
use crate::direction::AnyDirection;
use crate::low::memory::Secret;
use crate::simd::aes::RoundKeys;
use crate::words::Block;
use crate::{BlockCipher, Error, Sealed};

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
    pub fn new(data_cipher: C, tweak_cipher: T) -> Self {
        Self { data_cipher, tweak_cipher }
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
        let pass = Pass {
            direction: AnyDirection::Encrypt,
            aes: self.data_cipher.aes_round_keys(Sealed(())),
            data_cipher: &|blocks| self.data_cipher.encrypt_batch(blocks),
            tweak_cipher: &|blocks| self.encrypt_tweaks(blocks),
        };
        pass.sectors(first, sector_len, bytes)
    }

    /// The inverse of [`encrypt_sectors`](Self::encrypt_sectors), with the same errors.
    pub fn decrypt_sectors(
        &self,
        first: u128,
        sector_len: usize,
        bytes: &mut [u8],
    ) -> Result<(), Error> {
        let pass = Pass {
            direction: AnyDirection::Decrypt,
            aes: self.data_cipher.aes_round_keys(Sealed(())),
            data_cipher: &|blocks| self.data_cipher.decrypt_batch(blocks),
            tweak_cipher: &|blocks| self.encrypt_tweaks(blocks),
        };
        pass.sectors(first, sector_len, bytes)
    }

    fn encrypt_tweaks(&self, blocks: &mut [Block]) {
        match blocks {
            [block] => self.tweak_cipher.encrypt(block),
            _ => self.tweak_cipher.encrypt_batch(blocks),
        }
    }
}

impl<C, T> fmt::Debug for Xts<C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Xts").finish_non_exhaustive()
    }
}

impl<C: ZeroizeOnDrop, T: ZeroizeOnDrop> ZeroizeOnDrop for Xts<C, T> {}

/// One direction of the mode. It is not generic, so all ciphers share one optimised copy.
///
/// A *seed* is the tweak of the next block of a sector, and at first its encrypted number.
struct Pass<'a> {
    direction: AnyDirection,
    /// If the data cipher is the AES instructions, its keys take the place of `data_cipher`.
    aes: Option<RoundKeys<'a>>,
    data_cipher: &'a dyn Fn(&mut [Block]),
    tweak_cipher: &'a dyn Fn(&mut [Block]),
}

impl Pass<'_> {
    fn sectors(&self, first: u128, sector_len: usize, bytes: &mut [u8]) -> Result<(), Error> {
        if !(BLOCK..=MAX_SECTOR_LEN).contains(&sector_len) {
            return Err(Error::SectorLength { given: sector_len, min: BLOCK, max: MAX_SECTOR_LEN });
        }
        if !bytes.len().is_multiple_of(sector_len) {
            return Err(Error::PartialSector { given: bytes.len(), sector_len });
        }
        if bytes.len() == sector_len {
            let mut seed = Secret::new([first.to_le_bytes()]);
            (self.tweak_cipher)(&mut *seed);
            self.seeded_sectors(&mut *seed, sector_len, bytes);
            return Ok(());
        }
        let mut number = first;
        for group in bytes.chunks_mut(sector_len.saturating_mul(scratch::MAX_LEN / BLOCK)) {
            with_scratch(group.len() / sector_len * BLOCK, &mut |seeds| {
                let (seeds, _) = seeds.as_chunks_mut();
                for seed in seeds.iter_mut() {
                    *seed = number.to_le_bytes();
                    number = number.wrapping_add(1);
                }
                (self.tweak_cipher)(seeds);
                self.seeded_sectors(seeds, sector_len, group);
            });
        }
        Ok(())
    }

    fn seeded_sectors(&self, seeds: &mut [Block], sector_len: usize, bytes: &mut [u8]) {
        let sector_blocks = sector_len / BLOCK;
        if let (Some(keys), true) = (self.aes, sector_len.is_multiple_of(BLOCK)) {
            let mut rest = bytes.as_chunks_mut().0;
            for seed in seeds {
                let blocks;
                (blocks, rest) = rest.split_at_mut(sector_blocks);
                fused::xts(keys, self.direction, seed, blocks, None);
            }
        } else if sector_len.is_multiple_of(BLOCK) && sector_blocks <= BATCH {
            let mut rest = bytes.as_chunks_mut().0;
            for seeds in seeds.chunks(BATCH / sector_blocks) {
                let blocks;
                (blocks, rest) = rest.split_at_mut(seeds.len() * sector_blocks);
                self.batch(seeds, sector_blocks, blocks, None);
            }
        } else {
            for (sector, seed) in bytes.chunks_mut(sector_len).zip(seeds) {
                self.sector(seed, sector);
            }
        }
    }

    /// A sector of any legal length.
    fn sector(&self, seed: &mut Block, bytes: &mut [u8]) {
        let (blocks, partial) = bytes.as_chunks_mut();
        if partial.is_empty() {
            return self.run(seed, blocks);
        }
        // The last whole block is processed twice, and between the two it trades its first
        // bytes for the partial block. Decryption takes the two tweaks in reverse order.
        let last = blocks.len() - 1;
        match self.direction {
            AnyDirection::Encrypt => self.run(seed, blocks),
            AnyDirection::Decrypt => {
                self.run(seed, &mut blocks[..last]);
                let mut later = Secret::new(*seed);
                double(&mut later);
                self.run(&mut later, &mut blocks[last..]);
            }
        }
        blocks[last][..partial.len()].swap_with_slice(partial);
        self.run(seed, &mut blocks[last..]);
    }

    /// Any number of blocks of one sector. Advances the seed past them.
    fn run(&self, seed: &mut Block, blocks: &mut [Block]) {
        for blocks in blocks.chunks_mut(BATCH) {
            let first = Secret::new([*seed]);
            match self.aes {
                Some(keys) => fused::xts(keys, self.direction, &first[0], blocks, Some(seed)),
                None => self.batch(&*first, blocks.len(), blocks, Some(seed)),
            }
        }
    }

    /// One call of the cipher, on `run_len` blocks for each seed.
    fn batch(
        &self,
        seeds: &[Block],
        run_len: usize,
        blocks: &mut [Block],
        next: Option<&mut Block>,
    ) {
        whiten(seeds, run_len, blocks, None);
        (self.data_cipher)(blocks);
        whiten(seeds, run_len, blocks, next);
    }
}
