//! Random words that are ready in memory.

use aes_finalists::Error;
use aes_finalists::masking::MaskRng;
use rand_core::{Infallible, TryCryptoRng, TryRng, utils};

/// A generator that reads consecutive words, which the lab supplies without end.
#[repr(transparent)]
pub struct Pool(*const u32);

impl TryRng for Pool {
    type Error = Infallible;

    #[inline(always)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        // SAFETY: only the lab makes a `Pool`, and it ends a run that reads past the region.
        unsafe {
            let word = self.0.read();
            self.0 = self.0.add(1);
            Ok(word)
        }
    }

    #[inline(always)]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    #[inline(always)]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl TryCryptoRng for Pool {}

/// A generator that the lab can supply.
pub trait FromPool: Sized {
    fn new(pool: Pool) -> Option<Self>;
}

impl FromPool for Pool {
    #[inline(always)]
    fn new(pool: Pool) -> Option<Self> {
        Some(pool)
    }
}

impl FromPool for MaskRng {
    #[inline(always)]
    fn new(pool: Pool) -> Option<Self> {
        seeded(pool).ok()
    }
}

#[inline(always)]
pub fn seeded(mut pool: Pool) -> Result<MaskRng, Error> {
    MaskRng::from_source(&mut pool)
}
