//! The calls that make up a trace.

use emulator::device::{DATA, KEY, SLOT};
use emulator::machine::POOL;

/// Bytes in the firmware's memory, from an aligned address.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub address: u32,
    pub len: usize,
}

impl Buffer {
    pub(super) fn words(self) -> impl Iterator<Item = u32> {
        (self.address..self.address + self.len as u32).step_by(4)
    }
}

/// A call of an `extern "C"` function. Secrets go in and out through memory alone.
#[derive(Clone, Default)]
pub struct Call {
    /// For reports.
    pub name: &'static str,
    pub function: &'static str,
    /// Whether what the trace's first call returned comes before the `arguments`.
    pub takes_cipher: bool,
    pub arguments: Vec<u32>,
    /// Filled before the call, which leaves no sample.
    pub inputs: Vec<Buffer>,
    /// Read after it.
    pub outputs: Vec<Buffer>,
    /// Whether it must return one word in all traces, and not zero.
    pub returns_non_zero: bool,
}

impl Call {
    pub fn new(function: &'static str, arguments: &[u32]) -> Self {
        Self { name: function, function, arguments: arguments.into(), ..Self::default() }
    }

    /// From `len` bytes of shares, which start `offset` bytes into their buffer.
    pub fn key_setup(offset: usize, len: usize) -> Self {
        let call = Self::new("setup", &[SLOT, KEY + offset as u32, len as u32, POOL]);
        let inputs = vec![Buffer { address: KEY, len: offset + len }];
        Self { name: "key setup", inputs, returns_non_zero: true, ..call }
    }

    /// The cipher from key setup works on `len` bytes at `DATA`, in place.
    pub fn on_data(function: &'static str, arguments: &[u32], len: usize) -> Self {
        let (call, data) = (Self::new(function, arguments), Buffer { address: DATA, len });
        Self { takes_cipher: true, inputs: vec![data], outputs: vec![data], ..call }
    }

    /// All its arguments, after calls that gave `returned`.
    pub fn words(&self, returned: &[u32]) -> Vec<u32> {
        [&returned[..self.takes_cipher.into()], &self.arguments].concat()
    }
}
