//! An STM32F405 or F415, wired as on ChipWhisperer's CW308 target board.
//!
//! **This file has never run on silicon.** QEMU runs its UART, and has no model of its clocks,
//! pins or random number generator.
//!
//! | Pin | Use |
//! |---|---|
//! | OSC_IN | The capture board's clock, so that samples keep step with instructions |
//! | PA9, PA10 | USART1's output and input |
//! | PA12 | The trigger |

use stm32f4::stm32f405::{Peripherals, RNG};

/// What `scope.default_setup()` supplies, to within 0.2%. Flash needs no wait state at this speed.
const CLOCK_HZ: u32 = 7_372_800;

/// Some tens of milliseconds, which is far longer than anything here should take.
const PATIENCE: u32 = 20_000;

pub struct NoEntropy;

fn chip() -> Peripherals {
    // SAFETY: only this file touches the peripherals, and no interrupt is enabled.
    unsafe { Peripherals::steal() }
}

/// Whether the condition came true in time.
fn wait_for(condition: impl Fn() -> bool) -> bool {
    (0..PATIENCE).any(|_| condition())
}

pub fn init(baud: u32) {
    let Peripherals { RCC: rcc, GPIOA: port, USART1: uart, .. } = chip();

    rcc.cr().modify(|_, w| w.hsebyp().bypassed());
    rcc.cr().modify(|_, w| w.hseon().on());
    wait_for(|| rcc.cr().read().hserdy().is_ready());
    // If the clock is not there yet, the chip makes the switch when it comes.
    rcc.cfgr().modify(|_, w| w.sw().hse());
    if wait_for(|| rcc.cfgr().read().sws().is_hse()) {
        rcc.cr().modify(|_, w| w.hsion().off());
    }
    // The PLL clocks only the generator: 7.3728 MHz / 4 * 156 / 6 = 47.9 MHz.
    // SAFETY: 1.8 MHz into the PLL and 288 MHz inside it are in range, as is each output.
    rcc.pllcfgr().modify(|_, w| unsafe {
        w.pllsrc().hse().pllm().bits(4).plln().bits(156).pllp().div4().pllq().bits(6)
    });

    rcc.ahb1enr().modify(|_, w| w.gpioaen().enabled());
    rcc.ahb2enr().modify(|_, w| w.rngen().enabled());
    rcc.apb2enr().modify(|_, w| w.usart1en().enabled());
    // A peripheral's clock takes a few cycles to start, and this read waits for it.
    rcc.apb2enr().read();

    port.afrh().modify(|_, w| w.afrh9().af7().afrh10().af7());
    port.pupdr().modify(|_, w| w.pupdr10().pull_up());
    port.ospeedr().modify(|_, w| w.ospeedr12().high_speed());
    port.moder().modify(|_, w| w.moder9().alternate().moder10().alternate().moder12().output());

    // The divider counts in sixteenths. Both protocols' rates divide the clock exactly.
    let divider = (CLOCK_HZ / baud) as u16;
    uart.brr().write(|w| w.div_mantissa().set(divider >> 4).div_fraction().set(divider as u8 & 15));
    uart.cr1().write(|w| w.ue().enabled().te().enabled().re().enabled());
}

pub fn read_byte() -> u8 {
    let uart = chip().USART1;
    // Reading the status and then the data also clears an overrun.
    while uart.sr().read().rxne().bit_is_clear() {}
    uart.dr().read().dr().bits() as u8
}

pub fn write_byte(byte: u8) {
    let uart = chip().USART1;
    while uart.sr().read().txe().bit_is_clear() {}
    uart.dr().write(|w| w.dr().set(byte.into()));
}

pub fn trigger(high: bool) {
    let port = chip().GPIOA;
    port.bsrr().write(|w| if high { w.bs12().set_bit() } else { w.br12().set_bit() });
}

/// The generator and its PLL run only during this call, so that they add no noise to traces.
pub fn entropy(bytes: &mut [u8]) -> Result<(), NoEntropy> {
    let Peripherals { RCC: rcc, RNG: rng, .. } = chip();
    rcc.cr().modify(|_, w| w.pllon().on());
    let outcome = if wait_for(|| rcc.cr().read().pllrdy().is_ready()) {
        // The reset drops any word or error that the last call left.
        rcc.ahb2rstr().modify(|_, w| w.rngrst().set_bit());
        rcc.ahb2rstr().modify(|_, w| w.rngrst().clear_bit());
        rng.cr().write(|w| w.rngen().enabled());
        fill(&rng, bytes)
    } else {
        Err(NoEntropy)
    };
    rng.cr().reset();
    rcc.cr().modify(|_, w| w.pllon().off());
    outcome
}

/// As ST's manual asks, the first word is not used, and no word may equal the one before it.
fn fill(rng: &RNG, bytes: &mut [u8]) -> Result<(), NoEntropy> {
    let mut previous = random_word(rng)?;
    for chunk in bytes.chunks_mut(4) {
        let word = random_word(rng)?;
        if word == previous {
            return Err(NoEntropy);
        }
        chunk.copy_from_slice(&word.to_le_bytes()[..chunk.len()]);
        previous = word;
    }
    Ok(())
}

fn random_word(rng: &RNG) -> Result<u32, NoEntropy> {
    let ready = wait_for(|| rng.sr().read().drdy().bit_is_set());
    let status = rng.sr().read();
    if !ready || status.seis().bit_is_set() || status.cecs().bit_is_set() {
        return Err(NoEntropy);
    }
    Ok(rng.dr().read().bits())
}
