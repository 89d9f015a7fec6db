use core::convert::Infallible;
use core::fmt;

use rand_core::{TryCryptoRng, TryRng};
use subtle::{Choice, ConstantTimeEq};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::Error;
use crate::engine::Secret;
use crate::engine::fork::Lineage;
use crate::engine::generator::{Generator, Loan};

const SEED_BYTES: usize = 32;

recognisable! {
    /// The generator of masks: ChaCha12, seeded from a source that is checked first.
    ///
    /// It cannot be cloned, so masks cannot be repeated by accident. On Unix with the `getrandom`
    /// feature it notices a `fork`, and the child gets other masks than its parent.
    ///
    /// ```
    /// use aes_finalists::masking::MaskRng;
    ///
    /// let mut first = MaskRng::from_os()?;
    /// // Any `rand_core::TryCryptoRng` can be the source, such as a hardware generator's driver.
    /// let second = MaskRng::from_source(&mut first)?;
    /// # Ok::<(), aes_finalists::Error>(())
    /// ```
    pub struct MaskRng(Secret<Generator>);
}

impl MaskRng {
    /// Seeds a generator from the operating system.
    ///
    /// # Errors
    ///
    /// As [`from_source`](Self::from_source).
    #[cfg(all(feature = "getrandom", any(unix, windows)))]
    pub fn from_os() -> Result<Self, Error> {
        Self::from_source(&mut getrandom::SysRng)
    }

    /// Seeds a generator from two requests for 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::EntropyFailed`] if the source reports an error. [`Error::EntropyConstant`] if the
    /// two answers are equal, or if one repeats a pattern of up to 16 bytes. That catches a stuck
    /// source; no test can catch one that is merely predictable.
    pub fn from_source<S: TryCryptoRng + ?Sized>(source: &mut S) -> Result<Self, Error> {
        let mut answers = Zeroizing::new([[0; SEED_BYTES]; 2]);
        for answer in answers.iter_mut() {
            source.try_fill_bytes(answer).map_err(|_| Error::EntropyFailed)?;
        }
        let [seed, check] = &*answers;
        if bool::from(seed.ct_eq(check) | is_periodic(seed) | is_periodic(check)) {
            return Err(Error::EntropyConstant);
        }
        let lineage = Lineage::watch().ok_or(Error::EntropyFailed)?;
        Ok(Self(Secret::new(Generator::new(seed, lineage))))
    }

    #[inline(always)]
    pub(super) fn lend<const N: usize>(&mut self) -> Loan<'_> {
        self.0.lend::<N>()
    }
}

fn is_periodic(bytes: &[u8; SEED_BYTES]) -> Choice {
    (1..=SEED_BYTES / 2).fold(Choice::from(0), |found, period| {
        found | bytes[period..].ct_eq(&bytes[..SEED_BYTES - period])
    })
}

impl TryRng for MaskRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.lend::<1>().read(0))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from(self.try_next_u32()?) | u64::from(self.try_next_u32()?) << 32)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for chunk in bytes.chunks_mut(4) {
            chunk.copy_from_slice(&self.try_next_u32()?.to_le_bytes()[..chunk.len()]);
        }
        Ok(())
    }
}

impl TryCryptoRng for MaskRng {}

impl ZeroizeOnDrop for MaskRng {}

impl fmt::Debug for MaskRng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MaskRng").finish_non_exhaustive()
    }
}
