//! Counts the random bytes that a variant draws, in a run of its own that is not timed.

use crate::{case::Case, generators};
use aes_finalists::masking::MaskRng;
use contenders::ours;
use rand_core::{Infallible, TryCryptoRng, TryRng};
use std::cell::Cell;

thread_local!(static DRAWN: Cell<usize> = const { Cell::new(0) });

/// The bytes for each block or key.
pub fn bytes_drawn(case: Case) -> usize {
    let masked = ours::masked(case.cipher, case.variant, || Counting(generators::take()));
    masked.map_or(0, |contender| {
        let mut job = case.job_of(&contender);
        DRAWN.set(0);
        job.run(1);
        DRAWN.get().div_ceil(case.pieces())
    })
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
