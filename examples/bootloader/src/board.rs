//! The board: QEMU's mps2-an386. A real one replaces the parts marked REPLACE.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use cortex_m_rt::STACK_PAINT_VALUE;
use cortex_m_semihosting::{nr, syscall};

use crate::{KEY_LEN, Refusal};

// SAFETY: memory.x puts these in flash, which nothing writes while the bootloader runs.
unsafe extern "C" {
    safe static DEVICE_KEY_SHARES: [[u8; KEY_LEN]; 2];
    safe static UPDATE_SLOT: [u8; 256 * 1024];
}

/// The bootloader enables no interrupt, but cortex-m-rt wants a table with an entry.
#[unsafe(link_section = ".vector_table.interrupts")]
#[unsafe(no_mangle)]
static __INTERRUPTS: [usize; 1] = [0];

/// The factory writes two XOR shares here. Protect them from being read out.
pub fn device_key_shares() -> [&'static [u8]; 2] {
    [&DEVICE_KEY_SHARES[0], &DEVICE_KEY_SHARES[1]]
}

/// The image is read more than once, so it must lie where nobody can change it in between: in the chip's
/// own flash, not in an external one.
pub fn update_slot() -> &'static [u8] {
    &UPDATE_SLOT
}

/// REPLACE first, with the chip's true random number generator. Masks that can be predicted, or
/// that repeat after a reset, protect nothing.
///
/// This one borrows the host's `/dev/urandom` through semihosting. On a board with no debugger it
/// faults, so it cannot ship by mistake as a fixed seed could.
pub fn fill_entropy(bytes: &mut [u8]) -> Result<(), ()> {
    let path = c"/dev/urandom";
    // SAFETY: the host reads the path, and writes at most `bytes.len()` bytes to `bytes`.
    let unread = unsafe {
        let file = syscall!(OPEN, path.as_ptr(), nr::open::R_BINARY, path.count_bytes());
        let unread = syscall!(READ, file, bytes.as_mut_ptr(), bytes.len());
        syscall!(CLOSE, file);
        unread
    };
    if unread == 0 { Ok(()) } else { Err(()) }
}

/// The two words that open the flash for writing. Their XOR is the address of the UART.
#[derive(Clone, Copy)]
#[repr(usize)]
pub enum Unlock {
    First = 0x9696_9696,
    Second = 0xd696_d696,
}

static UART: AtomicUsize = AtomicUsize::new(0);

/// REPLACE with one of the steps that unlock the flash controller; most take two keys in turn.
///
/// A damaged return address can jump over any check. Nothing is installed then, because each check
/// that passes does one of these steps.
pub fn unlock(step: Unlock) {
    UART.store(UART.load(Relaxed) ^ step as usize, Relaxed);
}

/// REPLACE with writing the application's next bytes to flash, and reading them back. Here they go
/// to the UART.
pub fn install(piece: &[u8]) {
    const TRANSMIT: u32 = 1;
    let [data, state, control, divider] =
        [0, 4, 8, 16].map(|at| (UART.load(Relaxed) + at) as *mut u32);
    // SAFETY: after both steps of `unlock`, which `update` has done, these are the registers of this
    // board's first UART, and touch no memory.
    unsafe {
        divider.write_volatile(16);
        control.write_volatile(TRANSMIT);
        for &byte in piece {
            while state.read_volatile() & TRANSMIT != 0 {}
            data.write_volatile(byte.into());
        }
    }
}

/// REPLACE with clearing the stack and starting the application, or with a reset after a
/// `Refusal::Fault`. Here QEMU prints the RAM that was used, and exits.
pub fn finish(outcome: Result<(), Refusal>) -> ! {
    const EXIT_EXTENDED: usize = 0x20;
    const APPLICATION_EXIT: usize = 0x2_0026;

    let mut line = *b"RAM: 00000 bytes\n\0";
    let mut rest = ram_used();
    for digit in line[5..10].iter_mut().rev() {
        (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
    }
    let status = outcome.map_or_else(|refusal| refusal as usize, |()| 0);
    // SAFETY: the host reads the line up to its zero byte, and the two words of the exit.
    unsafe {
        syscall(nr::WRITE0, &line);
        syscall(EXIT_EXTENDED, &[APPLICATION_EXIT, status]);
    }
    loop {
        core::hint::spin_loop();
    }
}

/// The statics, and the stack down to the deepest word that lost its paint.
fn ram_used() -> usize {
    unsafe extern "C" {
        static _ram_start: u32;
        static _stack_end: u32;
        static _stack_start: u32;
    }
    let mut word = &raw const _stack_end;
    // SAFETY: the search goes up through the stack, and ends in this frame at the latest.
    while unsafe { word.read_volatile() } == STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    let statics = (&raw const _stack_end).addr() - (&raw const _ram_start).addr();
    statics + (&raw const _stack_start).addr() - word.addr()
}
