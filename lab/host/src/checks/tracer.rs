//! The addresses that a job uses, one instruction at a time.

use std::collections::BTreeMap;

use iced_x86::{
    Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register, UsedMemory,
};
use libc::mcontext_t;
use probes::trap::{self, AVX_STATE, OPMASK_STATE, SSE_STATE, extended, general, offset_of};

/// One executed instruction.
#[derive(Clone, Copy, PartialEq)]
pub struct Step {
    pub address: u64,
    /// A digest of its data addresses, of a mask on a memory operand, and of a dividend.
    pub observed: u64,
}

struct Decoded {
    instruction: Instruction,
    accesses: Vec<UsedMemory>,
}

#[derive(Default)]
pub struct Tracer {
    decoded: BTreeMap<u64, Decoded>,
    steps: Vec<Step>,
    /// The most steps in a trace. The rest of the job then runs freely.
    pub limit: usize,
    /// Where the saved state has the mask registers, and the upper halves of the AVX registers.
    opmask_offset: usize,
    upper_offset: usize,
}

impl Tracer {
    pub fn new(limit: usize) -> Self {
        let (opmask_offset, upper_offset) = (offset_of(OPMASK_STATE), offset_of(AVX_STATE));
        Self { limit, opmask_offset, upper_offset, ..Self::default() }
    }

    /// Steps through `job`, which must not allocate, because the handler does.
    #[inline(never)]
    pub fn trace(&mut self, job: &mut dyn FnMut()) -> Vec<Step> {
        trap::step_through(job, &mut |context| {
            self.record(context);
            self.steps.len() < self.limit
        });
        std::mem::take(&mut self.steps)
    }

    pub fn instruction(&self, step: Step) -> &Instruction {
        &self.decoded[&step.address].instruction
    }

    fn record(&mut self, context: &mcontext_t) {
        let address = trap::next_address(context);
        self.decoded.entry(address).or_insert_with(|| decode(address));
        let Decoded { instruction, accesses } = &self.decoded[&address];
        let mut observed = 0_u64;
        let mut observe = |value: u64| {
            observed = (observed.rotate_left(29) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        };
        for access in accesses {
            // A gather's indices read as zero here. `step` refuses those instructions outright.
            let value = |register, _, _| Some(general(context, register));
            observe(access.virtual_address(0, value).expect("every register has a value"));
            if masks_memory(instruction) {
                let offset = self.opmask_offset + 8 * instruction.op_mask().number();
                observe(extended(context, OPMASK_STATE, offset));
            }
        }
        match instruction.mnemonic() {
            Mnemonic::Vpmaskmovd
            | Mnemonic::Vpmaskmovq
            | Mnemonic::Vmaskmovps
            | Mnemonic::Vmaskmovpd => {
                let mask = instruction.op1_register();
                let halves = [(SSE_STATE, offset_of(SSE_STATE)), (AVX_STATE, self.upper_offset)];
                for (component, start) in halves.into_iter().take(mask.size() / 16) {
                    for word in [0, 8] {
                        observe(extended(context, component, start + 16 * mask.number() + word));
                    }
                }
            }
            // A division's time depends on its operands, and Valgrind does not report it.
            Mnemonic::Div | Mnemonic::Idiv => {
                let width = match instruction.op0_kind() {
                    OpKind::Register => {
                        observe(general(context, instruction.op0_register()));
                        instruction.op0_register().size()
                    }
                    _ => instruction.memory_size().size(),
                };
                observe(general(context, Register::RAX) << (64 - 8 * width.max(2)));
            }
            _ => {}
        }
        self.steps.push(Step { address, observed });
    }
}

/// Whether a mask register chooses which parts of the memory operand are touched. The two-table
/// permutations mask only their result: even under an empty mask they fault on an unreadable page.
fn masks_memory(instruction: &Instruction) -> bool {
    use Mnemonic::{Vpermi2d, Vpermi2w, Vpermt2d, Vpermt2w};
    instruction.op_mask() != Register::None
        && !matches!(instruction.mnemonic(), Vpermi2d | Vpermi2w | Vpermt2d | Vpermt2w)
}

fn decode(address: u64) -> Decoded {
    let instruction = trap::decode(address);
    let mut accesses = InstructionInfoFactory::new().info(&instruction).used_memory().to_vec();
    accesses.retain(|access| access.access() != OpAccess::NoMemAccess);
    Decoded { instruction, accesses }
}
