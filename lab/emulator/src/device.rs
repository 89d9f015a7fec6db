//! Calling a cipher in firmware. `lab/firmware/src/cipher.rs` is the other side.

use anyhow::{Result, ensure};

use crate::firmware::Image;
use crate::machine::{FLASH_BUFFER, Machine, Masks, Observer, POOL};

pub const KEY: u32 = FLASH_BUFFER.start;
pub const DATA: u32 = FLASH_BUFFER.end;
pub const SLOT: u32 = DATA + (56 << 10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

/// One call that works on blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    One(Direction),
    Batch(Direction, usize),
}

impl Operation {
    /// The name of the firmware's function.
    pub fn name(self) -> &'static str {
        match self {
            Self::One(Direction::Encrypt) => "encrypt",
            Self::One(Direction::Decrypt) => "decrypt",
            Self::Batch(Direction::Encrypt, _) => "encrypt_batch",
            Self::Batch(Direction::Decrypt, _) => "decrypt_batch",
        }
    }

    pub fn blocks(self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Batch(_, blocks) => blocks,
        }
    }
}

/// A machine that holds one cipher.
pub struct Device<'a> {
    pub machine: Machine<'a>,
    /// Where key setup left it.
    cipher: u32,
}

impl<'a> Device<'a> {
    pub fn new(image: &'a Image) -> Result<Self> {
        Ok(Self { machine: Machine::new(image)?, cipher: 0 })
    }

    /// `size_of` the cipher.
    pub fn size(&self) -> Result<u32> {
        self.machine.call("size", &[], &mut ())
    }

    /// Runs key setup. An image that takes shares wants them end to end.
    pub fn set_key(
        &mut self,
        key: &[u8],
        masks: Masks,
        observer: &mut impl Observer,
    ) -> Result<()> {
        self.machine.bus.set_masks(masks);
        self.machine.bus.store(KEY, key);
        self.cipher = self.machine.call("setup", &[SLOT, KEY, key.len() as u32, POOL], observer)?;
        ensure!(self.cipher != 0, "key setup returned an error");
        Ok(())
    }

    pub fn run(
        &self,
        operation: Operation,
        data: &[u8],
        observer: &mut impl Observer,
    ) -> Result<Vec<u8>> {
        self.machine.bus.store(DATA, data);
        self.call(operation.name(), operation.blocks(), observer)?;
        Ok(self.machine.bus.load(DATA, data.len()))
    }

    /// Calls a function that takes the cipher, the data buffer and a count.
    pub fn call(&self, name: &str, count: usize, observer: &mut impl Observer) -> Result<()> {
        self.machine.call(name, &[self.cipher, DATA, count as u32], observer).map(drop)
    }
}
