//! The Hamming weight of each register that each instruction writes.

use std::arch::asm;
use std::collections::BTreeMap;

use iced_x86::{Instruction, InstructionInfoFactory, Mnemonic, OpAccess, Register};
use libc::mcontext_t;
use probes::trap::{self, AVX_STATE, OPMASK_STATE, SSE_STATE, TRAP_FLAG};

/// Components of the saved state: the upper halves of `zmm0` to `zmm15`, and all of the others.
const ZMM_UPPER_STATE: u32 = 6;
const ZMM_16_STATE: u32 = 7;

/// One executed instruction, and one register that it wrote.
#[derive(Clone, Copy)]
pub struct Point {
    pub address: u64,
    pub register: Register,
}

pub struct Weights {
    pub whole: u32,
    /// Of the XOR of the register's 32-bit words, in which two shares of one word meet.
    pub folded: u32,
}

#[derive(Default)]
pub struct Trace {
    /// The address of each instruction.
    pub path: Vec<u64>,
    /// One for each point.
    pub weights: Vec<Weights>,
}

pub struct Probe {
    written: BTreeMap<u64, Vec<Register>>,
    /// Of each component in the saved state.
    offsets: [usize; 8],
}

impl Probe {
    pub fn new() -> Self {
        Self { written: BTreeMap::new(), offsets: [0, 1, 2, 3, 4, 5, 6, 7].map(trap::offset_of) }
    }

    /// Steps through `job`, which must not allocate. After `most_steps`, the rest runs freely.
    pub fn trace(&mut self, most_steps: usize, job: &mut dyn FnMut()) -> Trace {
        let (mut trace, mut next) = (Trace::default(), None);
        trap::step_through(job, &mut |context| {
            if let Some(address) = next.replace(trap::next_address(context)) {
                self.written.entry(address).or_insert_with(|| written_by(&trap::decode(address)));
                trace.path.push(address);
                trace
                    .weights
                    .extend(self.written[&address].iter().map(|&r| self.weigh(context, r)));
            }
            trace.path.len() < most_steps
        });
        trace
    }

    pub fn points(&self, path: &[u64]) -> Vec<Point> {
        let at = |&address| {
            self.written[&address].iter().map(move |&register| Point { address, register })
        };
        path.iter().flat_map(at).collect()
    }

    fn weigh(&self, context: &mcontext_t, register: Register) -> Weights {
        let (mut whole, mut folded) = (0, 0);
        let mut add = |bits: u64| (whole, folded) = (whole + bits.count_ones(), folded ^ bits);
        let mut part = |component: u32, index: usize, size: usize, len: usize| {
            let start = self.offsets[component as usize] + index * size;
            for offset in (start..start + len.min(size)).step_by(8) {
                add(trap::extended(context, component, offset));
            }
        };
        let (number, len) = (register.number(), register.size());
        if register.is_gpr() {
            add(trap::general(context, register));
        } else if register.is_k() {
            part(OPMASK_STATE, number, 8, len);
        } else if number >= 16 {
            part(ZMM_16_STATE, number - 16, 64, len);
        } else {
            part(SSE_STATE, number, 16, len);
            part(AVX_STATE, number, 16, len - 16);
            part(ZMM_UPPER_STATE, number, 32, len.saturating_sub(32));
        }
        Weights { whole, folded: ((folded ^ folded >> 32) as u32).count_ones() }
    }
}

fn written_by(instruction: &Instruction) -> Vec<Register> {
    use OpAccess::{CondWrite, ReadCondWrite, ReadWrite, Write};
    // It writes only zeros, to sixteen registers.
    if instruction.mnemonic() == Mnemonic::Vzeroupper {
        return Vec::new();
    }
    let mut factory = InstructionInfoFactory::new();
    let used = factory.info(instruction).used_registers().iter();
    used.filter(|it| matches!(it.access(), Write | CondWrite | ReadWrite | ReadCondWrite))
        .map(|it| it.register())
        .filter(|it| it.is_gpr() || it.is_k() || it.is_vector_register())
        .collect()
}

/// Runs `work` at full speed and unseen, whether or not a trace is being taken.
#[inline(always)]
pub fn unseen(work: impl FnOnce()) {
    let flags: u64;
    // SAFETY: this changes only the trap flag. A trace takes the instruction after the change for
    // the next to run, so that one writes nothing.
    unsafe {
        asm!(
            "pushfq", "pop {0}", "and {0}, {flag}",
            "pushfq", "xor [rsp], {0}", "popfq", "nop",
            out(reg) flags, flag = const TRAP_FLAG,
        );
    }
    work();
    // SAFETY: this puts the trap flag back as it was.
    unsafe { asm!("pushfq", "or [rsp], {0}", "popfq", "nop", in(reg) flags) };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The weight of the last value that `job` wrote to `register`.
    fn weight(register: Register, job: fn()) -> Option<u32> {
        let mut probe = Probe::new();
        let trace = probe.trace(usize::MAX, &mut || job());
        let mut samples = probe.points(&trace.path).into_iter().zip(trace.weights);
        samples.rfind(|(point, _)| point.register == register).map(|(_, weights)| weights.whole)
    }

    macro_rules! job {
        ($($line:literal),*) => {
            // SAFETY: the caller checks for the instructions, and they write only scratch registers.
            || unsafe { asm!($($line,)* clobber_abi("C")) }
        };
    }

    /// One test, because only one thread can be stepped at a time.
    #[test]
    fn every_kind_of_register_is_weighed() {
        assert_eq!(weight(Register::R11, job!("mov r11, -2")), Some(63));
        assert_eq!(weight(Register::CH, job!("mov ecx, 1", "mov ch, 7")), Some(3));
        assert_eq!(weight(Register::XMM9, job!("pcmpeqd xmm9, xmm9", "psrld xmm9, 1")), Some(124));
        assert_eq!(weight(Register::XMM9, || unseen(job!("pcmpeqd xmm9, xmm9"))), None);
        if is_x86_feature_detected!("avx2") {
            assert_eq!(weight(Register::ZMM9, job!("vpcmpeqd ymm9, ymm9, ymm9")), Some(256));
        }
        if is_x86_feature_detected!("avx512f") {
            assert_eq!(weight(Register::K3, job!("kxnorw k3, k3, k3")), Some(16));
            assert_eq!(
                weight(Register::ZMM9, job!("mov eax, 7", "vpbroadcastd zmm9, eax")),
                Some(48)
            );
            assert_eq!(
                weight(Register::ZMM29, job!("mov eax, 3", "vpbroadcastd zmm29, eax")),
                Some(32)
            );
        }
    }
}
