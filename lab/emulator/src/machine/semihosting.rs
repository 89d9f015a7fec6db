//! As much of Arm's semihosting as the bootloader uses. Every file holds the pool's random words.

use std::sync::Arc;

use rsemu::core::space::{MemAttrs, MemOps};
use rsemu::cpu::arm::v7m::Regs;

use super::{Bus, Executed, PC, POOL, RETURN};
use crate::firmware::{Contents, Image};

/// `bkpt 0xab`.
const CALL: [u8; 2] = [0xab, 0xbe];

const OPEN: u32 = 0x01;
const CLOSE: u32 = 0x02;
const WRITE0: u32 = 0x04;
const READ: u32 = 0x06;
const EXIT_EXTENDED: u32 = 0x20;

/// Bytes that the host wrote to memory: the low byte of each word of the pool from `source` on.
#[derive(Clone, Copy)]
pub struct Entropy {
    pub address: u32,
    pub len: u32,
    pub source: u32,
}

pub struct Host {
    /// The addresses that call it.
    calls: Vec<u32>,
    bus: Arc<Bus>,
}

impl Host {
    pub fn new(image: &Image, bus: Arc<Bus>) -> Self {
        let code = image.sections.iter().filter(|section| section.contents == Contents::Code);
        let halves = code.flat_map(|it| (it.address..).step_by(2).zip(it.bytes.chunks(2)));
        Self { calls: halves.filter(|&(_, half)| half == CALL).map(|it| it.0).collect(), bus }
    }

    #[inline]
    pub fn is_called(&self, registers: &Regs) -> bool {
        self.calls.contains(&registers.r[PC])
    }

    /// `None` is a request that it lacks, or an invalid address.
    pub fn serve(&self, registers: &mut Regs) -> Option<Executed> {
        let [request, block, ..] = registers.r;
        let parameter = |number: u32| self.read(block.wrapping_add(4 * number));
        let (mut next, mut entropy) = (registers.r[PC] + 2, None);
        registers.r[0] = match request {
            OPEN => 1,
            CLOSE | WRITE0 => 0,
            READ => {
                entropy = Some(self.fill(parameter(1)?, parameter(2)?)?);
                0
            }
            EXIT_EXTENDED => {
                next = RETURN;
                parameter(1)?
            }
            _ => return None,
        };
        registers.r[PC] = next;
        Some(Executed { cycles: 1, entropy })
    }

    fn fill(&self, address: u32, len: u32) -> Option<Entropy> {
        let source = POOL + self.bus.pool_read();
        for offset in 0..len {
            let byte = self.read(source + 4 * offset)? as u8;
            self.bus.write(address.checked_add(offset)?.into(), &[byte], MemAttrs::DEFAULT).ok()?;
            self.forget_transfers();
        }
        Some(Entropy { address, len, source })
    }

    fn read(&self, address: u32) -> Option<u32> {
        let mut word = [0; 4];
        self.bus.read(address.into(), &mut word, MemAttrs::DEFAULT).ok()?;
        self.forget_transfers();
        Some(u32::from_le_bytes(word))
    }

    /// They are the debugger's, not the core's.
    fn forget_transfers(&self) {
        self.bus.take_log(&mut Default::default());
    }
}
