//! Noticing that the process has forked, without a system call for each check.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU32};

static WATCHING: AtomicBool = AtomicBool::new(false);
static FORKS: AtomicU32 = AtomicU32::new(0);

extern "C" fn count_fork() {
    FORKS.fetch_add(1, Relaxed);
}

/// The number of forks between the first process and the one that made this value.
#[derive(Clone, Copy)]
pub(crate) struct Lineage(u32);

impl Lineage {
    /// `None` if the handler cannot be registered. Racing threads may register it twice,
    /// which only counts each fork twice.
    pub fn watch() -> Option<Self> {
        if !WATCHING.load(Acquire) {
            // SAFETY: the handler only adds to an atomic, which is safe in a forked child.
            if unsafe { libc::pthread_atfork(None, None, Some(count_fork)) } != 0 {
                return None;
            }
            WATCHING.store(true, Release);
        }
        Some(Self(FORKS.load(Relaxed)))
    }

    #[inline(always)]
    pub fn is_current(self) -> bool {
        self.0 == FORKS.load(Relaxed)
    }

    /// Moves to the current process, and returns bytes that tell it from its relatives.
    pub fn adopt(&mut self) -> [u8; 32] {
        self.0 = FORKS.load(Relaxed);
        // Process ids are reused, so ask for entropy too. Without it, the id must do.
        let mut bytes = [0; 32];
        let _ = getrandom::fill(&mut bytes);
        // SAFETY: `getpid` has no preconditions.
        let id = unsafe { libc::getpid() }.to_le_bytes();
        for (byte, mark) in bytes.iter_mut().zip(id.into_iter().chain(self.0.to_le_bytes())) {
            *byte ^= mark;
        }
        bytes
    }
}
