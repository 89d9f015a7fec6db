//! The steps of two-share masking that need both shares unrotated.
//!
//! `masking::frames` keeps share 1 rotated left by [`FRAME`], so that no register or bus can
//! combine two shares of one bit. The caller's shares come aligned, and carries and table indices
//! need them so for a moment. Each such step is a *block* of assembly, whose first and last value in
//! every register, latch and bus is one that compiled code may meet.
//!
//! | Steps | Blocks | Elsewhere |
//! |---|---|---|
//! | `access`: loads and stores of the caller's shares | Cortex-M, RV32IMC | plain Rust |
//! | `steps`: arithmetic and look-ups | Cortex-M with Thumb-2 | plain Rust |
//!
//! A pair of shares is `[share 0, share 1]`. Share 1 and every mask that will become one are
//! passed rotated.

/// `asm!` that records its start and end for the pair test, in a section that is never loaded.
#[allow(unused_macros, reason = "hosts have no blocks")]
macro_rules! block {
    ($($line:literal)*; $($operands:tt)*) => {
        core::arch::asm!(
            "8:", $($line,)* "9:",
            ".pushsection .aes_finalists.blocks,\"\",%progbits", ".word 8b, 9b", ".popsection",
            $($operands)*
        )
    };
}

/// A block for Cortex-M. It masks interrupts, and keeps their old state in r12.
///
/// Unprivileged code cannot mask them, and an exception stacks r0 to r3, r12 and lr in that order.
/// So an unrotated value lives in r2 or r3, and the block fixes what lies up to two places from it.
#[allow(unused_macros, reason = "only Cortex-M has such blocks")]
macro_rules! uninterrupted {
    ($($line:literal)*; $($operands:tt)*) => {
        block!("mrs r12, PRIMASK" "cpsid i" $($line)* "msr PRIMASK, r12"; out("r12") _, $($operands)*)
    };
}

// The lab also tests the portable forms on its emulated cores.
#[cfg_attr(all(aes_finalists_cortex_m, not(aes_finalists_lab = "portable")), path = "cortex_m.rs")]
#[cfg_attr(all(aes_finalists_rv32imc, not(aes_finalists_lab = "portable")), path = "riscv.rs")]
mod access;
mod shares;
#[cfg_attr(all(aes_finalists_thumb2, not(aes_finalists_lab = "portable")), path = "thumb2.rs")]
mod steps;

pub(crate) use shares::{read_share, write_share};
pub(crate) use steps::*;

/// Hosts run the portable forms for tests and tools, and `hazmat` asks for them anywhere.
const MAY_LEAK: bool = cfg!(any(not(aes_finalists_bare_metal), feature = "hazmat"));

/// Whether a cipher that is made of gates may run in frames on this target.
pub(crate) const ALLOWS_GATES: bool =
    MAY_LEAK || cfg!(any(aes_finalists_cortex_m, aes_finalists_rv32imc));

/// The same for a cipher with arithmetic shares.
pub(crate) const ALLOWS_NUMBERS: bool = MAY_LEAK || cfg!(aes_finalists_thumb2);

/// How far share 1 is rotated left.
///
/// Code must never move a bit by this distance between two fresh masks. It is odd, so the moves
/// by bytes and by pairs of bits in Rijndael, Twofish and MARS miss it, and it is the least that
/// no transposition within bytes reaches. The lab builds a control with no rotation.
pub(crate) const FRAME: u32 = if cfg!(aes_finalists_lab = "no_rotation") { 0 } else { 9 };

/// A masked table, and a word of zeros that clears the bus before and after each look-up.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Guarded<T> {
    pub entries: T,
    pub(crate) guard: u32,
}

impl<T> Guarded<T> {
    pub const fn new(entries: T) -> Self {
        Self { entries, guard: 0 }
    }
}

/// 256 bytes, four to a word.
pub(crate) type ByteEntries = Guarded<[[u8; 4]; 64]>;

pub(crate) type WordEntries = Guarded<[u32; 512]>;
