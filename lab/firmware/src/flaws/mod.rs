//! Routines with one planted flaw each. `power`'s `targets/controls.rs` says what must find it.
//!
//! They are assembly, so that no compiler can move a flaw or add another. Each gets the address of
//! two shares, which zeros follow, and the pool.

/// The assembly is included where the image is compiled, which lies elsewhere.
#[macro_export]
macro_rules! flaws {
    () => {
        #[cfg(target_arch = "arm")]
        core::arch::global_asm!(include_str!(concat!(env!("FIRMWARE_SOURCE"), "/flaws/thumb2.s")));
        #[cfg(target_arch = "riscv32")]
        core::arch::global_asm!(include_str!(concat!(env!("FIRMWARE_SOURCE"), "/flaws/riscv.s")));
    };
}
