//! An emulated core (`rsemu`) that calls firmware functions and shows every step.

mod arm;
mod bus;
mod map;
mod riscv;
mod semihosting;

use std::sync::Arc;

use anyhow::{Error, Result, bail};
use rsemu::core::space::{AddressSpace, DispatchPolicy, Region};
use rsemu::cpu::arm::v7m::Regs;

pub use bus::{Bus, Masks};
pub use map::{BUFFERS, CALLERS_BUFFERS, FLASH_BUFFER, Map, POOL, STACK_TOP};
pub use riscv::ROLES;
pub use semihosting::Entropy;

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
    /// Of a RISC-V core, these hold `a0` to `a3`, `sp`, `ra`, `pc` and the masking of interrupts,
    /// in the places of their Arm equivalents.
    pub before: &'a Regs,
    pub after: &'a Regs,
    /// All of a RISC-V core's registers afterwards. Empty on Arm.
    pub x: &'a [u32],
    pub cycles: u64,
    /// The addresses of its loads and stores, except loads of literals from the code.
    pub transfers: &'a [u32],
    /// What it read from the host.
    pub entropy: Option<Entropy>,
}

impl Step<'_> {
    #[inline]
    pub fn address(&self) -> u32 {
        self.before.r[PC]
    }
}

pub trait Observer {
    fn step(&mut self, step: &Step);

    /// Ends the call with an error.
    fn has_seen_enough(&self) -> bool {
        false
    }
}

impl Observer for () {
    #[inline]
    fn step(&mut self, _: &Step) {}
}

/// A call that is under way on one kind of core.
trait Run {
    /// Executes one instruction. `None` is a fault.
    fn step(&mut self, before: &Regs, after: &mut Regs) -> Option<Executed>;

    /// See [`Step::x`].
    fn x(&self) -> &[u32];
}

struct Executed {
    cycles: u64,
    entropy: Option<Entropy>,
}

enum Core {
    Arm(Box<arm::Core>),
    RiscV(Box<riscv::Core>),
}

pub struct Machine<'a> {
    pub image: &'a Image,
    pub bus: Arc<Bus>,
    /// Whether each call starts with interrupts masked.
    pub masks_interrupts: bool,
    core: Core,
}

impl<'a> Machine<'a> {
    pub fn new(image: &'a Image) -> Result<Self> {
        let bus = Bus::new(Map::new(image)?);
        let pages = DispatchPolicy::Dense { page_bits: PAGE_BITS, cover: map::END.into() };
        let space = AddressSpace::new("memory", 32).with_dispatch(pages);
        let memory = Region::io("memory", map::END.into(), bus.clone());
        space.topology().map(memory, 0).map_err(Error::msg)?;

        let core = if image.processor.is_arm() {
            Core::Arm(arm::Core::new(image, space, bus.clone()).into())
        } else {
            Core::RiscV(riscv::Core::new(space).into())
        };
        bus.take_log(&mut Default::default());
        Ok(Self { image, bus, masks_interrupts: false, core })
    }

    /// Calls an `extern "C"` function with up to four arguments, all other registers zero.
    ///
    /// A program that exits through semihosting returns its status.
    pub fn call(&self, name: &str, arguments: &[u32], observer: &mut impl Observer) -> Result<u32> {
        let mut start = Regs { msp: STACK_TOP, primask: self.masks_interrupts, ..Regs::new() };
        let thumb = u32::from(self.image.processor.is_arm());
        start.r[..arguments.len()].copy_from_slice(arguments);
        start.r[SP..].copy_from_slice(&[STACK_TOP, RETURN | thumb, self.image.entry(name)?]);
        match &self.core {
            Core::Arm(core) => self.follow(name, core.start(start), start, observer),
            Core::RiscV(core) => self.follow(name, core.start(self.image, start), start, observer),
        }
    }

    fn follow(
        &self,
        name: &str,
        mut run: impl Run,
        mut start: Regs,
        observer: &mut impl Observer,
    ) -> Result<u32> {
        let mut log = [0; bus::MOST_TRANSFERS];
        let (mut before, mut after) = (&mut start, &mut Regs::new());
        for _ in 0..MOST_STEPS {
            let executed = run.step(before, after);
            let transfers = self.bus.take_log(&mut log);
            let Some(Executed { cycles, entropy }) = executed else {
                bail!("`{name}` panicked or faulted at {}", self.image.describe(before.r[PC]));
            };
            if after.r[PC] == before.r[PC] {
                bail!("`{name}` never returns: it stops at {}", self.image.describe(after.r[PC]));
            }
            observer.step(&Step { before, after, x: run.x(), cycles, transfers, entropy });
            if after.r[PC] == RETURN {
                return Ok(after.r[0]);
            }
            if observer.has_seen_enough() {
                bail!("the call was abandoned");
            }
            std::mem::swap(&mut before, &mut after);
        }
        bail!("`{name}` did not return within {MOST_STEPS} instructions")
    }
}
