//! Serves a masked cipher over ChipWhisperer's SimpleSerial. See `docs/simpleserial.md`.

#![no_std]
#![no_main]

#[cfg_attr(not(feature = "stm32f4"), path = "board/qemu.rs")]
#[cfg_attr(feature = "stm32f4", path = "board/stm32f4.rs")]
mod board;
#[cfg_attr(not(feature = "protocol-2"), path = "protocol/v1.rs")]
#[cfg_attr(feature = "protocol-2", path = "protocol/v2.rs")]
mod protocol;
mod target;
mod trigger;

const SHARES: usize = 2;

/// The cipher under test. Any masked type with 16-byte blocks and `SHARES` shares fits here.
#[cfg(not(feature = "masked"))]
type Cipher = aes_finalists::rijndael::Hardened;
#[cfg(feature = "masked")]
type Cipher = aes_finalists::rijndael::Masked<SHARES>;

type Block = [u8; 16];

#[cortex_m_rt::entry]
fn main() -> ! {
    board::init(protocol::BAUD);
    let mut target = target::Target::default();
    loop {
        protocol::serve(&mut target);
    }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
