//! An emulated Cortex-M4 (`rsemu`) that calls firmware functions and shows every step.

mod bus;
pub mod effects;
mod map;

use std::fmt;
use std::sync::Arc;

use anyhow::{Error, Result, bail};
use rsemu::core::space::{AddressSpace, DispatchPolicy, Region};
use rsemu::cpu::arm::v7m::{ArmV7m, Config, Regs};

pub use bus::{Bus, Masks, Transfer};
pub use map::{BUFFERS, Map, POOL, STACK_TOP};

use crate::firmware::Image;

pub const SP: usize = 13;
pub const LR: usize = 14;
pub const PC: usize = 15;

/// A call ends at this address, which holds no code.
const RETURN: u32 = BUFFERS;
/// Regions of whole pages are found through a table instead of a search.
const PAGE_BITS: u32 = 24;
/// Far more than any call takes.
const MOST_STEPS: u32 = 500_000_000;

/// One executed instruction.
pub struct Step<'a> {
    pub before: &'a Regs,
    pub after: &'a Regs,
    pub cycles: u64,
    /// Its loads and stores, except loads of literals from the code.
    pub transfers: &'a [Transfer],
}

impl Step<'_> {
    pub fn address(&self) -> u32 {
        self.before.r[PC]
    }
}

pub trait Observer {
    fn step(&mut self, step: &Step);

    /// Ends the call with the error `Abandoned`.
    fn has_seen_enough(&self) -> bool {
        false
    }
}

#[derive(Debug)]
pub struct Abandoned;

impl fmt::Display for Abandoned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the call was abandoned")
    }
}

impl Observer for () {
    fn step(&mut self, _: &Step) {}
}

pub struct Machine<'a> {
    pub image: &'a Image,
    pub bus: Arc<Bus>,
    core: ArmV7m,
}

impl<'a> Machine<'a> {
    pub fn new(image: &'a Image) -> Result<Self> {
        let bus = Bus::new(Map::new(image)?);
        let pages = DispatchPolicy::Dense { page_bits: PAGE_BITS, cover: map::END.into() };
        let space = AddressSpace::new("memory", 32).with_dispatch(pages);
        let memory = Region::io("memory", map::END.into(), bus.clone());
        space.topology().map(memory, 0).map_err(Error::msg)?;

        let core = ArmV7m::new(Config::CORTEX_M4.with_bit_band(false));
        core.attach_space(Arc::new(space));
        // The first step is the reset.
        core.step();
        bus.take_log(&mut Default::default());
        Ok(Self { image, bus, core })
    }

    /// Calls an `extern "C"` function with up to four arguments, all other registers zero.
    pub fn call(&self, name: &str, arguments: &[u32], observer: &mut impl Observer) -> Result<u32> {
        let mut start = Regs { msp: STACK_TOP, ..Regs::new() };
        start.r[..arguments.len()].copy_from_slice(arguments);
        start.r[SP..].copy_from_slice(&[STACK_TOP, RETURN | 1, self.image.entry(name)?]);
        self.core.set_regs(start);

        let mut log = [Transfer::default(); bus::MOST_TRANSFERS];
        let (mut before, mut after) = (&mut start, &mut Regs::new());
        for _ in 0..MOST_STEPS {
            let cycles = self.core.step();
            *after = self.core.regs();
            let transfers = self.bus.take_log(&mut log);
            if after.in_handler() {
                bail!("`{name}` panicked or faulted at {}", self.image.describe(before.r[PC]));
            }
            if after.r[PC] == before.r[PC] {
                bail!("`{name}` never returns: it stops at {}", self.image.describe(after.r[PC]));
            }
            observer.step(&Step { before, after, cycles, transfers });
            if after.r[PC] == RETURN {
                return Ok(after.r[0]);
            }
            if observer.has_seen_enough() {
                return Err(Error::msg(Abandoned));
            }
            std::mem::swap(&mut before, &mut after);
        }
        bail!("`{name}` did not return within {MOST_STEPS} instructions")
    }
}
