//! The board: the nRF51 of QEMU's `microbit`, with its generator, its UART and its flash.

use core::array;
use core::convert::Infallible;

use aes_finalists::rand_core::{TryCryptoRng, TryRng, utils};
use cortex_m_rt::STACK_PAINT_VALUE;
use cortex_m_semihosting::debug;

/// The address of a register, or of a word of the key's pages.
#[derive(Clone, Copy)]
struct Word(usize);

const UART_START_RX: Word = Word(0x4000_2000);
const UART_START_TX: Word = Word(0x4000_2008);
const UART_RECEIVED: Word = Word(0x4000_2108);
const UART_SENT: Word = Word(0x4000_211c);
const UART_ENABLE: Word = Word(0x4000_2500);
const UART_RX: Word = Word(0x4000_2518);
const UART_TX: Word = Word(0x4000_251c);
const RNG_START: Word = Word(0x4000_d000);
const RNG_READY: Word = Word(0x4000_d100);
const RNG_CORRECT_BIAS: Word = Word(0x4000_d504);
const RNG_VALUE: Word = Word(0x4000_d508);
const FLASH_READY: Word = Word(0x4001_e400);
const FLASH_MODE: Word = Word(0x4001_e504);
const FLASH_ERASE_PAGE: Word = Word(0x4001_e508);

impl Word {
    fn get(self) -> u32 {
        // SAFETY: this file makes a `Word` only for an address that the chip has.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn set(self, value: u32) {
        // SAFETY: as in `get`, and no Rust value lies at one that is set.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }

    /// Waits for an event, and clears it.
    fn take(self) {
        while self.get() == 0 {}
        self.set(0);
    }
}

pub fn start() {
    UART_ENABLE.set(4);
    for register in [UART_START_RX, UART_START_TX, RNG_CORRECT_BIAS, RNG_START] {
        register.set(1);
    }
}

/// The chip's true random number generator.
pub struct Entropy;

impl TryRng for Entropy {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill_with(|| {
            RNG_READY.take();
            RNG_VALUE.get() as u8
        });
        Ok(())
    }
}

impl TryCryptoRng for Entropy {}

pub fn receive<const LEN: usize>() -> [u8; LEN] {
    array::from_fn(|_| {
        UART_RECEIVED.take();
        UART_RX.get() as u8
    })
}

pub fn send(bytes: &[u8]) {
    for &byte in bytes {
        UART_TX.set(byte.into());
        UART_SENT.take();
    }
}

#[derive(Clone, Copy)]
pub enum Page {
    First,
    Second,
}

enum FlashMode {
    Read,
    Write,
    Erase,
}

impl Page {
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// A record may be copied in any way, so this driver takes no care.
    pub fn read(self) -> [u8; 48] {
        array::from_fn(|at| self.word(at / 4).get().to_le_bytes()[at % 4])
    }

    pub fn write(self, record: &[u8; 48]) {
        for (index, &bytes) in record.as_chunks().0.iter().enumerate() {
            program(FlashMode::Write, self.word(index), u32::from_le_bytes(bytes));
        }
    }

    pub fn erase(self) {
        program(FlashMode::Erase, FLASH_ERASE_PAGE, self.word(0).0 as u32);
    }

    fn word(self, index: usize) -> Word {
        unsafe extern "C" {
            static KEY_PAGES: u32;
        }
        Word((&raw const KEY_PAGES).addr() + 1024 * self as usize + 4 * index)
    }
}

fn program(mode: FlashMode, place: Word, value: u32) {
    FLASH_MODE.set(mode as u32);
    place.set(value);
    while FLASH_READY.get() == 0 {}
    FLASH_MODE.set(FlashMode::Read as u32);
}

/// Sends how much RAM has lost its paint, as two big-endian bytes, and ends QEMU.
pub fn halt(as_expected: bool) -> ! {
    unsafe extern "C" {
        static _ram_start: u32;
        static _ram_end: u32;
    }
    let ram = (&raw const _ram_start).addr()..(&raw const _ram_end).addr();
    let used = ram.step_by(4).filter(|&at| Word(at).get() != STACK_PAINT_VALUE);
    send(&used.min().map_or(0, |at| ((&raw const _ram_end).addr() - at) as u16).to_be_bytes());
    loop {
        debug::exit(if as_expected { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}
