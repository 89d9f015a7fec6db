//! Single-stepping this thread. With the trap flag set, the processor raises SIGTRAP after each
//! instruction, and the handler decodes the next. That needs no second process, as `ptrace` does.

use std::arch::asm;
use std::arch::x86_64::__cpuid_count;
use std::collections::BTreeMap;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

use iced_x86::{
    Decoder, DecoderOptions, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind,
    Register, UsedMemory,
};
use libc::{c_int, mcontext_t, siginfo_t, ucontext_t};

const TRAP_FLAG: i32 = 0x100;
const LONGEST_INSTRUCTION: usize = 15;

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

static ACTIVE: AtomicPtr<Tracer> = AtomicPtr::new(null_mut());

/// Components of the state that `xsave` writes.
const SSE_STATE: u32 = 1;
const AVX_STATE: u32 = 2;
const OPMASK_STATE: u32 = 5;

impl Tracer {
    pub fn new(limit: usize) -> Self {
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the form of `SA_SIGINFO`.
        let status = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_trap as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO;
            libc::sigaction(libc::SIGTRAP, &action, null_mut())
        };
        assert_eq!(status, 0, "cannot handle SIGTRAP");
        let offset = |component| __cpuid_count(0xd, component).ebx as usize;
        let (opmask_offset, upper_offset) = (offset(OPMASK_STATE), offset(AVX_STATE));
        Self { limit, opmask_offset, upper_offset, ..Self::default() }
    }

    /// Steps through `job`, which must not allocate, because the handler does.
    #[inline(never)]
    pub fn trace(&mut self, job: &mut dyn FnMut()) -> Vec<Step> {
        ACTIVE.store(self, SeqCst);
        // SAFETY: this changes only the trap flag, and the handler is in place.
        unsafe { asm!("pushfq", "or qword ptr [rsp], {}", "popfq", const TRAP_FLAG) };
        job();
        // SAFETY: this changes only the trap flag.
        unsafe { asm!("pushfq", "and qword ptr [rsp], {}", "popfq", const !TRAP_FLAG) };
        ACTIVE.store(null_mut(), SeqCst);
        std::mem::take(&mut self.steps)
    }

    pub fn instruction(&self, step: Step) -> &Instruction {
        &self.decoded[&step.address].instruction
    }

    fn record(&mut self, context: &mcontext_t) {
        let address = context.gregs[libc::REG_RIP as usize] as u64;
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
                let halves = [(SSE_STATE, 160), (AVX_STATE, self.upper_offset)];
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

extern "C" fn on_trap(_: c_int, _: *mut siginfo_t, context: *mut ucontext_t) {
    // SAFETY: the kernel passes a valid context, and `trace` leaves the tracer alone meanwhile.
    if let Some((tracer, context)) = unsafe { ACTIVE.load(SeqCst).as_mut().zip(context.as_mut()) } {
        tracer.record(&context.uc_mcontext);
        if tracer.steps.len() == tracer.limit {
            context.uc_mcontext.gregs[libc::REG_EFL as usize] &= i64::from(!TRAP_FLAG);
        }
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
    // SAFETY: this is mapped code, and other sections follow the last instruction.
    let code = unsafe { std::slice::from_raw_parts(address as *const u8, LONGEST_INSTRUCTION) };
    let instruction = Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode();
    assert!(!instruction.is_invalid(), "cannot decode {code:02x?}");
    let mut accesses = InstructionInfoFactory::new().info(&instruction).used_memory().to_vec();
    accesses.retain(|access| access.access() != OpAccess::NoMemAccess);
    Decoded { instruction, accesses }
}

/// The value of a general register. Segments and vectors read as zero.
fn general(context: &mcontext_t, register: Register) -> u64 {
    use libc::{
        REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RAX, REG_RBP,
        REG_RBX, REG_RCX, REG_RDI, REG_RDX, REG_RSI, REG_RSP,
    };
    const SLOTS: [c_int; 16] = [
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9,
        REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
    ];
    if !register.is_gpr() {
        return 0;
    }
    let full = context.gregs[SLOTS[register.full_register().number()] as usize] as u64;
    full & u64::MAX >> (64 - 8 * register.size())
}

/// Eight bytes of the state that the kernel saved with `xsave`.
fn extended(context: &mcontext_t, component: u32, offset: usize) -> u64 {
    /// The bitmap of the components that are not all zeros.
    const IN_USE: usize = 512;
    // SAFETY: an instruction that uses the component is running, so the state has room for it.
    let read = |offset| unsafe { context.fpregs.byte_add(offset).cast::<u64>().read() };
    if read(IN_USE) >> component & 1 == 1 { read(offset) } else { 0 }
}
