//! A stack of our own, which can be read after a function has returned.

use std::arch::asm;

/// What unused bytes hold. It is not zero, so that wiping counts as use.
const PAINT: u8 = 0xa5;
const PAGES: usize = 256;

#[derive(Clone, Copy)]
#[repr(align(4096))]
struct Page([u8; 4096]);

impl Page {
    const UNUSED: Self = Self([PAINT; _]);

    fn is_used(&self) -> bool {
        self.0 != Self::UNUSED.0
    }
}

pub struct Stack(Vec<Page>);

impl Default for Stack {
    fn default() -> Self {
        Self::new()
    }
}

impl Stack {
    /// The lowest quarter is a margin.
    const USABLE: usize = PAGES * size_of::<Page>() * 3 / 4;

    pub fn new() -> Self {
        Self(vec![Page::UNUSED; PAGES])
    }

    /// Runs `job` on this stack, and returns the bytes that it used, the deepest first.
    pub fn run(&mut self, mut job: &mut dyn FnMut()) -> &[u8] {
        extern "sysv64" fn enter(job: &mut &mut dyn FnMut()) {
            job();
        }

        self.0.iter_mut().filter(|page| page.is_used()).for_each(|page| *page = Page::UNUSED);
        let range = self.0.as_mut_ptr_range();
        // SAFETY: the top is aligned, `enter` cannot unwind, and rbx, rbp and rsp are restored.
        // Registers are cleared so that the job cannot push what its caller left in them.
        unsafe {
            asm!(
                "push rbx", "push rbp", "mov rbp, rsp", "mov rsp, rsi", "xor ebx, ebx",
                // A backtrace ends here, or it would read past the top.
                ".cfi_remember_state", ".cfi_undefined rip", "call {enter}", ".cfi_restore_state",
                "mov rsp, rbp", "pop rbp", "pop rbx",
                enter = sym enter, in("rdi") &mut job, in("rsi") range.end, in("rax") 0_u64,
                inout("r12") 0_u64 => _, inout("r13") 0_u64 => _,
                inout("r14") 0_u64 => _, inout("r15") 0_u64 => _,
                clobber_abi("sysv64"),
            );
        }
        // SAFETY: pages are bytes with no padding.
        let (_, bytes, _) = unsafe { self.0.align_to::<u8>() };
        let unused_pages = self.0.iter().take_while(|page| !page.is_used()).count();
        let bytes = &bytes[unused_pages * size_of::<Page>()..];
        let deepest = bytes.iter().position(|&byte| byte != PAINT).unwrap_or(bytes.len());
        let used = &bytes[deepest & !7..];
        assert!(used.len() <= Self::USABLE, "a job took {} bytes of stack", used.len());
        used
    }
}
