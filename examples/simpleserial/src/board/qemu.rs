//! QEMU's mps2-an386 board.

use cortex_m_semihosting::{nr, syscall};

pub struct NoEntropy;

/// Borrows the host's `/dev/urandom` through semihosting. On a board with no debugger that
/// faults, so it cannot ship by mistake as a fixed seed could.
pub fn entropy(bytes: &mut [u8]) -> Result<(), NoEntropy> {
    let path = c"/dev/urandom";
    // SAFETY: the host reads the path, and writes at most `bytes.len()` bytes to `bytes`.
    let unread = unsafe {
        let file = syscall!(OPEN, path.as_ptr(), nr::open::R_BINARY, path.count_bytes());
        let unread = syscall!(READ, file, bytes.as_mut_ptr(), bytes.len());
        syscall!(CLOSE, file);
        unread
    };
    if unread == 0 { Ok(()) } else { Err(NoEntropy) }
}

const CLOCK_HZ: u32 = 25_000_000;
const UART_DATA: Register = Register(0x4000_4000);
const UART_STATE: Register = Register(0x4000_4004);
const UART_CONTROL: Register = Register(0x4000_4008);
const UART_DIVIDER: Register = Register(0x4000_4010);
const TRANSMIT: u32 = 1;
const RECEIVE: u32 = 2;

pub fn init(baud: u32) {
    UART_DIVIDER.write(CLOCK_HZ / baud);
    UART_CONTROL.write(TRANSMIT | RECEIVE);
}

/// Not inlined, so that the tests can leave the waiting out of QEMU's log.
#[inline(never)]
pub fn read_byte() -> u8 {
    while UART_STATE.read() & RECEIVE == 0 {}
    UART_DATA.read() as u8
}

pub fn write_byte(byte: u8) {
    while UART_STATE.read() & TRANSMIT != 0 {}
    UART_DATA.write(byte.into());
}

/// An LED stands for the pin that triggers the oscilloscope.
const LEDS: Register = Register(0x4002_8000);

pub fn trigger(high: bool) {
    LEDS.write(high.into());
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
