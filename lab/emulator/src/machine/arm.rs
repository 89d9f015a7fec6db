//! A Cortex-M4, which also runs the code of smaller cores.

use std::sync::Arc;

use rsemu::core::space::AddressSpace;
use rsemu::cpu::arm::v7m::sys::ccr;
use rsemu::cpu::arm::v7m::{ArmV7m, Config, Regs};

use super::semihosting::Host;
use super::{Bus, Executed, Run};
use crate::firmware::{Image, Processor};

pub struct Core {
    emulator: ArmV7m,
    host: Host,
}

impl Core {
    pub fn new(image: &Image, space: AddressSpace, bus: Arc<Bus>) -> Self {
        let emulator = ArmV7m::new(Config::CORTEX_M4.with_bit_band(false));
        emulator.attach_space(Arc::new(space));
        // The first step is the reset.
        emulator.step();
        if image.processor == Processor::CortexM0 {
            emulator.with_sys(|system| system.ccr |= ccr::UNALIGN_TRP);
        }
        Self { emulator, host: Host::new(image, bus) }
    }

    pub fn start(&self, registers: Regs) -> &Self {
        self.emulator.set_regs(registers);
        self
    }
}

impl Run for &Core {
    #[inline]
    fn step(&mut self, before: &Regs, after: &mut Regs) -> Option<Executed> {
        if self.host.is_called(before) {
            *after = *before;
            let executed = self.host.serve(after);
            self.emulator.set_regs(Regs { msp: after.r[super::SP], ..*after });
            return executed;
        }
        let cycles = self.emulator.step();
        *after = self.emulator.regs();
        (!after.in_handler()).then_some(Executed { cycles, entropy: None })
    }

    fn x(&self) -> &[u32] {
        &[]
    }
}
