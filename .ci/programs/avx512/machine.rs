//! What a program needs on Bochs, where it has no operating system and no C library.

use core::arch::{asm, global_asm};
use core::fmt::{self, Write};

pub struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        send(0xe9, text);
        Ok(())
    }
}

fn send(port: u16, text: &str) {
    for byte in text.bytes() {
        // SAFETY: the ports belong to the emulator, which touches no memory for them.
        unsafe { asm!("out dx, al", in("dx") port, in("al") byte) };
    }
}

fn power_off() -> ! {
    loop {
        send(0x8900, "Shutdown");
    }
}

#[unsafe(no_mangle)]
#[unsafe(link_section = ".text.start")]
extern "C" fn _start() -> ! {
    crate::main();
    power_off()
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let _ = writeln!(Console, "guest: {:?}: {}", info.location(), info.message());
    power_off()
}

global_asm!(
    ".globl memcpy, memmove, memset, bcmp, memcmp, rust_eh_personality, _Unwind_Resume",
    "memmove: cmp rdi, rsi; jbe memcpy",
    "    mov rax, rdi; mov rcx, rdx; lea rdi, [rdi + rdx - 1]; lea rsi, [rsi + rdx - 1]",
    "    std; rep movsb; cld; ret",
    "memcpy: mov rax, rdi; mov rcx, rdx; rep movsb; ret",
    "memset: mov r8, rdi; mov eax, esi; mov rcx, rdx; rep stosb; mov rax, r8; ret",
    "bcmp: memcmp: xor eax, eax; mov rcx, rdx; xchg rdi, rsi; repe cmpsb; seta al; sbb eax, 0; ret",
    "rust_eh_personality: _Unwind_Resume: ud2",
);
