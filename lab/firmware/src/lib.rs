//! Entry points through which the lab calls the crate on an emulated core.
//!
//! An image is one or two calls of the macros here. It has no start-up code: the lab loads it,
//! puts arguments in registers, and jumps to an `extern "C"` function.

#![no_std]

#[cfg(aes_finalists_lab)]
pub mod balanced;
mod cipher;
pub mod controls;
pub mod faults;
mod flaws;
mod gadgets;
mod generator;
pub mod modes;
mod pool;

pub use aes_finalists;
pub use cipher::{Packet, in_place, split};
pub use generator::from_answers;
pub use pool::{FromPool, Pool, seeded};
pub use rand_core;

/// Raises a fault, which the lab reports.
#[unsafe(no_mangle)]
pub extern "C" fn halt() -> ! {
    // SAFETY: the instruction traps and never returns.
    unsafe {
        #[cfg(target_arch = "arm")]
        core::arch::asm!("udf #0", options(noreturn, nomem, nostack));
        #[cfg(target_arch = "riscv32")]
        core::arch::asm!("unimp", options(noreturn, nomem, nostack));
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    halt()
}

/// Defines functions that the linker keeps and the lab finds by name.
#[macro_export]
macro_rules! entries {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)? $body:block)*) => {$(
        #[unsafe(no_mangle)]
        #[unsafe(link_section = concat!(".entry.", stringify!($name)))]
        extern "C" fn $name($($argument: $type),*) $(-> $output)? $body
    )*};
}
