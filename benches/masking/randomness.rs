//! Counts the random bytes that a variant draws, in a run of its own that is not timed.

use crate::{Label, generators, harness::subject, task::KEY_BITS};
use aes_finalists::masking::MaskRng;
use rand_core::{Infallible, TryCryptoRng, TryRng};
use std::cell::Cell;

thread_local!(static DRAWN: Cell<usize> = const { Cell::new(0) });

/// The bytes for each block or key.
pub fn bytes_drawn((cipher, variant, task): Label) -> Option<usize> {
    let subject = variant.subject(cipher, || Counting(generators::take()))?;
    let mut job = subject.job(&subject::key(KEY_BITS), task.work(variant));
    DRAWN.set(0);
    job.run(1);
    Some(DRAWN.get().div_ceil(task.pieces(variant)))
}

struct Counting(MaskRng);

impl Counting {
    fn draw(&mut self, bytes: usize) -> &mut MaskRng {
        DRAWN.set(DRAWN.get() + bytes);
        &mut self.0
    }
}

impl TryRng for Counting {
    type Error = Infallible;

    // Inlining this into every gadget would only slow the build.
    #[inline(never)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.draw(4).try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.draw(8).try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.draw(bytes.len()).try_fill_bytes(bytes)
    }
}

impl TryCryptoRng for Counting {}
