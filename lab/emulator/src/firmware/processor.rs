//! The cores that the lab emulates.

use std::fmt;

use anyhow::{Result, bail};
use catalogue::{Addresses, Cipher, Power, Properties, Subject};
use object::elf::FileHeader32;
use object::read::elf::AttributesSection;
use object::{Architecture, LittleEndian, Object, ObjectSection};

use super::Build;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Processor {
    /// Thumb-2, as on Cortex-M3, M4, M7 and M33
    #[default]
    #[value(name = "cortex-m4")]
    CortexM4,
    /// Thumb-1 and aligned accesses only, as on Cortex-M0, M0+ and M23
    #[value(name = "cortex-m0")]
    CortexM0,
    /// 32-bit RISC-V with multiplication, compressed instructions and aligned accesses only
    Rv32imc,
}

/// From Arm's "Addenda to the ABI": the attribute that names the architecture, and its values for
/// ARMv6-M, ARMv6S-M and ARMv8-M Baseline.
const TAG_CPU_ARCH: u64 = 6;
const THUMB_1: [u64; 3] = [11, 12, 16];

impl Processor {
    pub const fn build(self) -> Build {
        let target = match self {
            Self::CortexM4 => "thumbv7em-none-eabi",
            Self::CortexM0 => "thumbv6m-none-eabi",
            Self::Rv32imc => "riscv32imc-unknown-none-elf",
        };
        Build { target, opt_level: "3", lto: false }
    }

    /// As on the command line.
    pub fn name(self) -> &'static str {
        ["cortex-m4", "cortex-m0", "rv32imc"][self as usize]
    }

    pub fn is_arm(self) -> bool {
        self != Self::Rv32imc
    }

    /// Whether the crate has the assembly that `subject` needs on this core, if it needs any.
    pub fn supports(self, subject: Subject) -> bool {
        let Properties { power, addresses, .. } = subject.variant.properties();
        let is_circuit = addresses == Addresses::Public
            && matches!(subject.cipher, Cipher::Rijndael | Cipher::Serpent);
        power != Power::Frames || self == Self::CortexM4 || is_circuit
    }

    /// The one that an ELF file was built for.
    pub(super) fn of(file: &object::File) -> Result<Self> {
        Ok(match file.architecture() {
            _ if !file.is_little_endian() => bail!("it is big-endian"),
            Architecture::Riscv32 => Self::Rv32imc,
            Architecture::Arm => match arm_architecture(file) {
                Some(architecture) if THUMB_1.contains(&architecture) => Self::CortexM0,
                _ => Self::CortexM4,
            },
            other => bail!("it is for {other:?}"),
        })
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["Cortex-M4", "Cortex-M0", "RV32IMC"][*self as usize])
    }
}

fn arm_architecture(file: &object::File) -> Option<u64> {
    let data = file.section_by_name(".ARM.attributes")?.data().ok()?;
    let section = AttributesSection::<FileHeader32<_>>::new(LittleEndian, data).ok()?;
    let of_vendor = section.subsections().ok()?.next().ok()??;
    let mut attributes = of_vendor.subsubsections().next().ok()??.attributes();
    // Only names come before it.
    while attributes.read_tag().ok()?? != TAG_CPU_ARCH {
        attributes.read_string().ok()?;
    }
    attributes.read_integer().ok()
}
