//! Memory, with a log of each transfer of data.
//!
//! The emulator wants devices that are `Sync`. Only one thread uses a bus, so its cells are
//! atomics with relaxed ordering, which compile to plain loads and stores.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use results::Random;
use rsemu::core::error::BusError;
use rsemu::core::space::{AccessConstraints, MemAttrs, MemOps, MemResult};

use super::map::{Map, POOL};

/// An instruction moves at most 16 words, and a fault then stacks 8 and reads its vector.
pub const MOST_TRANSFERS: usize = 32;

/// What the pool holds.
#[derive(Clone, Copy)]
pub enum Masks {
    Seeded(u64),
    Zero,
}

impl Masks {
    /// The seed, and the bits of each word that are not blanked.
    #[inline]
    pub fn parts(self) -> (u64, u32) {
        match self {
            Self::Seeded(seed) => (seed, u32::MAX),
            Self::Zero => (0, 0),
        }
    }

    #[inline]
    pub fn word(self, position: u32) -> u32 {
        let (seed, bits) = self.parts();
        Self::word_of(seed, bits, position)
    }

    #[inline(always)]
    pub fn word_of(seed: u64, bits: u32, position: u32) -> u32 {
        Random::word_at(seed, position.into()) as u32 & bits
    }
}

pub struct Bus {
    map: Map,
    /// By area.
    words: Vec<Vec<AtomicU32>>,
    seed: AtomicU64,
    /// All ones, or zero to blank the pool.
    pool_bits: AtomicU32,
    pool_read: AtomicU32,
    log: [AtomicU32; MOST_TRANSFERS],
    logged: AtomicUsize,
}

impl Bus {
    pub fn new(map: Map) -> Arc<Self> {
        let cells = |words: &[u32]| words.iter().map(|&word| word.into()).collect();
        Arc::new(Self {
            words: map.areas.iter().map(|area| cells(&area.words)).collect(),
            map,
            seed: 0.into(),
            pool_bits: u32::MAX.into(),
            pool_read: 0.into(),
            log: Default::default(),
            logged: 0.into(),
        })
    }

    /// Refills the pool.
    pub fn set_masks(&self, masks: Masks) {
        let (seed, bits) = masks.parts();
        self.seed.store(seed, Relaxed);
        self.pool_bits.store(bits, Relaxed);
        self.pool_read.store(0, Relaxed);
    }

    /// How many bytes into the pool the firmware has read since it was filled.
    pub fn pool_read(&self) -> u32 {
        self.pool_read.load(Relaxed)
    }

    /// Writes to one of the lab's buffers, and fills its last word up with zeros.
    pub fn store(&self, address: u32, bytes: &[u8]) {
        for (cell, bytes) in self.buffer(address, bytes.len()).iter().zip(bytes.chunks(4)) {
            cell.store(0, Relaxed);
            insert(cell, 0, bytes);
        }
    }

    pub fn load(&self, address: u32, len: usize) -> Vec<u8> {
        let cells = self.buffer(address, len).iter();
        cells.flat_map(|cell| cell.load(Relaxed).to_le_bytes()).take(len).collect()
    }

    fn buffer(&self, address: u32, len: usize) -> &[AtomicU32] {
        assert!(address.is_multiple_of(4), "buffers are aligned");
        let (area, index) = self.map.find(address).expect("buffers lie in memory");
        &self.words[area][index..][..len.div_ceil(4)]
    }

    /// Empties the log into `buffer`.
    #[inline]
    pub fn take_log<'a>(&self, buffer: &'a mut [u32; MOST_TRANSFERS]) -> &'a [u32] {
        let transfers = &mut buffer[..self.logged.load(Relaxed)];
        self.logged.store(0, Relaxed);
        for (transfer, entry) in transfers.iter_mut().zip(&self.log) {
            *transfer = entry.load(Relaxed);
        }
        transfers
    }

    fn record(&self, address: u32) -> MemResult {
        let logged = self.logged.load(Relaxed);
        self.log.get(logged).ok_or(BusError::BadAccess)?.store(address, Relaxed);
        self.logged.store(logged + 1, Relaxed);
        Ok(())
    }

    fn read_pool(&self, offset: u32) -> u32 {
        self.pool_read.store(self.pool_read().max(offset / 4 * 4 + 4), Relaxed);
        Masks::word_of(self.seed.load(Relaxed), self.pool_bits.load(Relaxed), offset / 4)
    }
}

/// The emulator splits unaligned accesses, so `bytes` lies within one word.
impl MemOps for Bus {
    fn read(&self, address: u64, bytes: &mut [u8], _: MemAttrs) -> MemResult {
        let address = address as u32;
        let (word, is_code) = match self.map.find(address) {
            Some((area, at)) => (self.words[area][at].load(Relaxed), self.map.areas[area].is_code),
            None => (self.read_pool(address.checked_sub(POOL).ok_or(BusError::Unassigned)?), false),
        };
        for (byte, read) in bytes.iter_mut().zip((word >> (address % 4 * 8)).to_le_bytes()) {
            *byte = read;
        }
        if is_code { Ok(()) } else { self.record(address) }
    }

    fn write(&self, address: u64, bytes: &[u8], _: MemAttrs) -> MemResult {
        let address = address as u32;
        let found = self.map.find(address).filter(|&(area, _)| self.map.areas[area].writable);
        let (area, index) = found.ok_or(BusError::Unassigned)?;
        insert(&self.words[area][index], address as usize % 4, bytes);
        self.record(address)
    }

    fn constraints(&self) -> AccessConstraints {
        AccessConstraints::ANY
    }
}

impl fmt::Debug for Bus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bus").finish_non_exhaustive()
    }
}

fn insert(cell: &AtomicU32, offset: usize, bytes: &[u8]) {
    let mut word = cell.load(Relaxed).to_le_bytes();
    word[offset..].iter_mut().zip(bytes).for_each(|(old, &new)| *old = new);
    cell.store(u32::from_le_bytes(word), Relaxed);
}
