//! Wiping the stack and the registers after a whole job.

use super::scrub::below_a_gap;
use super::stack::{HAS_ROOM, is_optimised};
use super::{FixedTiming, registers};

/// The bytes that are wiped. A thread of 128 KiB, which is musl's default, must have room for them.
const DEPTH: usize = if HAS_ROOM { 96 << 10 } else { 16 << 10 };

/// The same where the job or this crate is not optimised.
const DEBUG_DEPTH: usize = if HAS_ROOM { 112 << 10 } else { DEPTH };

/// Runs `job` in a frame of its own, and then wipes the stack that this crate's types can have used.
///
/// A cipher wipes itself, but not the copies that moves leave behind, or what the compiler spills
/// during encryption. Make the key, the cipher and the mode inside `job`, and none of those remain,
/// in any build, even if `job` panics. On x86-64 and AArch64 the scratch registers are cleared too.
///
/// ```
/// use aes_finalists::{Serpent, modes::Gcm, with_clean_stack};
///
/// # let (key, nonce) = ([7; 32], [1; 12]);
/// let mut message = *b"a message";
/// let tag = with_clean_stack(|| Gcm::new(Serpent::with_key(&key)?).seal(&nonce, b"", &mut message))?;
/// # Ok::<(), aes_finalists::Error>(())
/// ```
///
/// What `job` captures or returns lives in your frame, and is yours to wipe. On AArch64 the whole
/// job runs with the [DIT bit](crate#constant-time) set, so the calls in it need not set it.
///
/// # Stack
///
/// **It writes to 96 KiB of stack, or 112 KiB in a debug build, which must be free.** That covers
/// every type with up to four shares under every mode. Keep large buffers of your own outside `job`,
/// since they count too. On bare metal and real-time systems it writes to 16 KiB, which covers one
/// such type in an optimised build.
#[inline(always)]
pub fn with_clean_stack<T, F: FnOnce() -> T>(job: F) -> T {
    /// Cleans on drop, which comes after the result has reached the caller, or during unwinding.
    struct Clean {
        is_optimised: bool,
    }

    impl Drop for Clean {
        #[inline(always)]
        fn drop(&mut self) {
            registers::clear();
            if self.is_optimised {
                zeroize::zeroize_stack::<DEPTH>();
            } else {
                zeroize::zeroize_stack::<DEBUG_DEPTH>();
            }
        }
    }

    let is_optimised = !cfg!(aes_finalists_unoptimised) && is_optimised::<F>();
    let (_timing, _clean) = (FixedTiming::begin(), Clean { is_optimised });
    below_a_gap::<256, T>(job)
}
