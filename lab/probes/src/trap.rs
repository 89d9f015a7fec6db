//! Single-stepping this thread. With the trap flag set, the processor raises SIGTRAP after each
//! instruction, and the handler sees the registers. That needs no second process, as `ptrace` does.

use std::arch::asm;
use std::arch::x86_64::__cpuid_count;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

use iced_x86::{Decoder, DecoderOptions, Instruction, Register};
use libc::{c_int, mcontext_t, siginfo_t, ucontext_t};

pub const TRAP_FLAG: i32 = 0x100;
const LONGEST_INSTRUCTION: usize = 15;

/// Components of the state that `xsave` writes.
pub const SSE_STATE: u32 = 1;
pub const AVX_STATE: u32 = 2;
pub const OPMASK_STATE: u32 = 5;

/// Sees the registers between two instructions, and says whether to go on stepping.
type Observer<'a> = &'a mut dyn FnMut(&mcontext_t) -> bool;

/// Points to an [`Observer`].
static ACTIVE: AtomicPtr<()> = AtomicPtr::new(null_mut());

/// Steps through `job`, which must not allocate, because the observer may.
#[inline(never)]
pub fn step_through(job: &mut dyn FnMut(), mut observer: Observer) {
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the form of `SA_SIGINFO`.
    let status = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_trap as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGTRAP, &action, null_mut())
    };
    assert_eq!(status, 0, "cannot handle SIGTRAP");
    ACTIVE.store((&raw mut observer).cast(), SeqCst);
    // SAFETY: this changes only the trap flag, and the handler is in place.
    unsafe { asm!("pushfq", "or qword ptr [rsp], {}", "popfq", const TRAP_FLAG) };
    job();
    // SAFETY: this changes only the trap flag.
    unsafe { asm!("pushfq", "and qword ptr [rsp], {}", "popfq", const !TRAP_FLAG) };
    ACTIVE.store(null_mut(), SeqCst);
}

extern "C" fn on_trap(_: c_int, _: *mut siginfo_t, context: *mut ucontext_t) {
    let observer = ACTIVE.load(SeqCst).cast::<Observer>();
    // SAFETY: the kernel passes a valid context, and `step_through` leaves the observer alone.
    if let Some((observer, context)) = unsafe { observer.as_mut().zip(context.as_mut()) }
        && !observer(&context.uc_mcontext)
    {
        context.uc_mcontext.gregs[libc::REG_EFL as usize] &= i64::from(!TRAP_FLAG);
    }
}

/// The address of the instruction that runs next.
pub fn next_address(context: &mcontext_t) -> u64 {
    context.gregs[libc::REG_RIP as usize] as u64
}

pub fn decode(address: u64) -> Instruction {
    // SAFETY: this is mapped code, and other sections follow the last instruction.
    let code = unsafe { std::slice::from_raw_parts(address as *const u8, LONGEST_INSTRUCTION) };
    let instruction = Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode();
    assert!(!instruction.is_invalid(), "cannot decode {code:02x?}");
    instruction
}

/// The file that holds this code, and the address in it as `addr2line` takes it.
pub fn place(address: u64) -> (String, u64) {
    // SAFETY: all zeros is a valid `Dl_info`, and for loaded code `dladdr` fills in a C string.
    unsafe {
        let mut info = std::mem::zeroed();
        assert_ne!(libc::dladdr(address as *const c_void, &mut info), 0);
        (CStr::from_ptr(info.dli_fname).to_string_lossy().into(), address - info.dli_fbase as u64)
    }
}

/// The value of a general register. Segments and vectors read as zero.
pub fn general(context: &mcontext_t, register: Register) -> u64 {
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
    let is_high_byte = (Register::AH..=Register::BH).contains(&register);
    full >> (8 * u32::from(is_high_byte)) & u64::MAX >> (64 - 8 * register.size())
}

/// Eight bytes of the state that the kernel saved with `xsave`.
pub fn extended(context: &mcontext_t, component: u32, offset: usize) -> u64 {
    /// The bitmap of the components that are not all zeros.
    const IN_USE: usize = 512;
    // SAFETY: the state has its header, and room for each component that is in use.
    let read = |offset| unsafe { context.fpregs.byte_add(offset).cast::<u64>().read() };
    if read(IN_USE) >> component & 1 == 1 { read(offset) } else { 0 }
}

/// Where that state has the registers of a component. Asking is slow under a hypervisor.
pub fn offset_of(component: u32) -> usize {
    if component == SSE_STATE { 160 } else { __cpuid_count(0xd, component).ebx as usize }
}
