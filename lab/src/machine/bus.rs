//! Data memory, with a log of each transfer.
//!
//! The emulator wants devices that are `Sync`. Only one thread uses a bus, so its cells are
//! atomics with relaxed ordering, which compile to plain loads and stores.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64, AtomicUsize};

use rsemu::core::error::BusError;
use rsemu::core::space::{AccessConstraints, MemAttrs, MemOps, MemResult};

use crate::random::Random;

// The same map as lab/firmware/link.x.
pub const CONSTANTS: u32 = 0x1000_0000;
pub const RAM: u32 = 0x2000_0000;
pub const RAM_LEN: u32 = 512 << 10;
/// Random words.
pub const POOL: u32 = 0x6000_0000;
pub const END: u32 = 0xa000_0000;

const PAGE: usize = 1 << 10;

/// No instruction moves more than 16 words.
pub const MOST_TRANSFERS: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Transfer {
    pub address: u32,
    pub value: u32,
}

/// What the pool holds.
#[derive(Clone, Copy)]
pub enum Masks {
    Seeded(u64),
    Zero,
}

#[derive(Debug)]
pub struct Bus {
    constants: Vec<AtomicU8>,
    ram: Vec<AtomicU8>,
    /// For each page of RAM, whether the firmware has written to it.
    dirty: Vec<AtomicBool>,
    seed: AtomicU64,
    /// All ones, or zero to blank the pool.
    pool_bits: AtomicU32,
    pool_read: AtomicU32,
    log: [AtomicU64; MOST_TRANSFERS],
    logged: AtomicUsize,
}

impl Bus {
    pub fn new(constants: &[u8]) -> Arc<Self> {
        Arc::new(Self {
            constants: constants.iter().map(|&byte| byte.into()).collect(),
            ram: (0..RAM_LEN).map(|_| 0.into()).collect(),
            dirty: (0..RAM_LEN).step_by(PAGE).map(|_| false.into()).collect(),
            seed: 0.into(),
            pool_bits: u32::MAX.into(),
            pool_read: 0.into(),
            log: Default::default(),
            logged: 0.into(),
        })
    }

    /// Refills the pool.
    pub fn set_masks(&self, masks: Masks) {
        let (seed, bits) = match masks {
            Masks::Seeded(seed) => (seed, u32::MAX),
            Masks::Zero => (0, 0),
        };
        self.seed.store(seed, Relaxed);
        self.pool_bits.store(bits, Relaxed);
        self.pool_read.store(0, Relaxed);
    }

    /// How many bytes into the pool the firmware has read since it was filled.
    pub fn pool_read(&self) -> u32 {
        self.pool_read.load(Relaxed)
    }

    /// Zeroes what the firmware has written to RAM.
    pub fn erase(&self) {
        for (page, dirty) in self.ram.chunks(PAGE).zip(&self.dirty).filter(|it| it.1.load(Relaxed))
        {
            store(page, &[0; PAGE]);
            dirty.store(false, Relaxed);
        }
    }

    pub fn store(&self, address: u32, bytes: &[u8]) {
        store(&self.ram[(address - RAM) as usize..][..bytes.len()], bytes);
    }

    pub fn load(&self, address: u32, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        load(&self.ram[(address - RAM) as usize..][..len], &mut bytes);
        bytes
    }

    /// Empties the log into `buffer`.
    #[inline]
    pub fn take_log<'a>(&self, buffer: &'a mut [Transfer; MOST_TRANSFERS]) -> &'a [Transfer] {
        let transfers = &mut buffer[..self.logged.load(Relaxed)];
        self.logged.store(0, Relaxed);
        for (transfer, entry) in transfers.iter_mut().zip(&self.log) {
            let entry = entry.load(Relaxed);
            *transfer = Transfer { address: (entry >> 32) as u32, value: entry as u32 };
        }
        transfers
    }

    fn record(&self, address: u32, bytes: &[u8]) -> MemResult {
        let value = match *bytes {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
            _ => bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte)),
        };
        let logged = self.logged.load(Relaxed);
        let entry = self.log.get(logged).ok_or(BusError::BadAccess)?;
        entry.store(u64::from(address) << 32 | u64::from(value), Relaxed);
        self.logged.store(logged + 1, Relaxed);
        Ok(())
    }

    /// The emulator splits unaligned accesses, so `bytes` lies within one word.
    fn read_pool(&self, offset: u32, bytes: &mut [u8]) {
        let word = Random::word_at(self.seed.load(Relaxed), (offset / 4).into()) as u32;
        let word = (word & self.pool_bits.load(Relaxed)) >> (offset % 4 * 8);
        for (byte, random) in bytes.iter_mut().zip(word.to_le_bytes()) {
            *byte = random;
        }
        self.pool_read.store(self.pool_read().max(offset / 4 * 4 + 4), Relaxed);
    }
}

/// Offsets count from `CONSTANTS`.
impl MemOps for Bus {
    fn read(&self, offset: u64, bytes: &mut [u8], _: MemAttrs) -> MemResult {
        let address = CONSTANTS + offset as u32;
        match address {
            POOL.. => self.read_pool(address - POOL, bytes),
            RAM.. => load(cells(&self.ram, address - RAM, bytes.len())?, bytes),
            _ => load(cells(&self.constants, address - CONSTANTS, bytes.len())?, bytes),
        }
        self.record(address, bytes)
    }

    fn write(&self, offset: u64, bytes: &[u8], _: MemAttrs) -> MemResult {
        let address = CONSTANTS + offset as u32;
        store(cells(&self.ram, address.wrapping_sub(RAM), bytes.len())?, bytes);
        self.dirty[(address - RAM) as usize / PAGE].store(true, Relaxed);
        self.record(address, bytes)
    }

    fn constraints(&self) -> AccessConstraints {
        AccessConstraints::ANY
    }
}

fn cells(memory: &[AtomicU8], offset: u32, len: usize) -> MemResult<&[AtomicU8]> {
    memory.get(offset as usize..).and_then(|rest| rest.get(..len)).ok_or(BusError::Unassigned)
}

fn load(cells: &[AtomicU8], bytes: &mut [u8]) {
    for (byte, cell) in bytes.iter_mut().zip(cells) {
        *byte = cell.load(Relaxed);
    }
}

fn store(cells: &[AtomicU8], bytes: &[u8]) {
    for (cell, &byte) in cells.iter().zip(bytes) {
        cell.store(byte, Relaxed);
    }
}
