//! The board: QEMU's mps2-an386. A real one replaces the three parts marked REPLACE.

use core::fmt;
use core::sync::atomic::{Ordering, compiler_fence};

use cortex_m_semihosting::{nr, syscall};
use rand_core::{TryCryptoRng, TryRng, utils};

/// REPLACE first, with the chip's true random number generator. Masks that can be predicted,
/// or that repeat after a reset, protect nothing.
///
/// This one borrows the host's `/dev/urandom` through semihosting. On a board with no debugger
/// it faults, so it cannot ship by mistake as a fixed seed could.
pub struct Entropy;

impl TryRng for Entropy {
    type Error = fmt::Error;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let path = c"/dev/urandom";
        // SAFETY: the host reads the path, and writes at most `bytes.len()` bytes to `bytes`.
        let unread = unsafe {
            let file = syscall!(OPEN, path.as_ptr(), nr::open::R_BINARY, path.count_bytes());
            let unread = syscall!(READ, file, bytes.as_mut_ptr(), bytes.len());
            syscall!(CLOSE, file);
            unread
        };
        if unread == 0 { Ok(()) } else { Err(fmt::Error) }
    }

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        utils::next_word_via_fill(self)
    }
}

impl TryCryptoRng for Entropy {}

// REPLACE with the board's clock set-up and UART, at 38400 baud, 8N1.

const CLOCK_HZ: u32 = 25_000_000;
const UART_DATA: Register = Register(0x4000_4000);
const UART_STATE: Register = Register(0x4000_4004);
const UART_CONTROL: Register = Register(0x4000_4008);
const UART_DIVIDER: Register = Register(0x4000_4010);
const TRANSMIT: u32 = 1;
const RECEIVE: u32 = 2;

pub fn init() {
    UART_DIVIDER.write(CLOCK_HZ / 38_400);
    UART_CONTROL.write(TRANSMIT | RECEIVE);
}

pub fn read_byte() -> u8 {
    while UART_STATE.read() & RECEIVE == 0 {}
    UART_DATA.read() as u8
}

pub fn write_byte(byte: u8) {
    while UART_STATE.read() & TRANSMIT != 0 {}
    UART_DATA.write(byte.into());
}

// REPLACE with the pin that triggers the oscilloscope. Here it is an LED.

const LEDS: Register = Register(0x4002_8000);

pub fn trigger(high: bool) {
    compiler_fence(Ordering::SeqCst);
    LEDS.write(high.into());
    compiler_fence(Ordering::SeqCst);
}

/// The address of a device register.
struct Register(usize);

impl Register {
    fn read(&self) -> u32 {
        // SAFETY: every `Register` above is a readable register of this board.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn write(&self, value: u32) {
        // SAFETY: those that are written are writable, and touch no memory.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }
}
