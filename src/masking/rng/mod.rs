//! The crate's own generator of masks.

mod generator;
#[cfg(feature = "lab")]
pub(crate) mod lab;
mod seed;
pub(crate) mod supply;

use core::convert::Infallible;
use core::fmt;

use rand_core::{TryCryptoRng, TryRng};
use zeroize::ZeroizeOnDrop;

use crate::Error;
use crate::low::compiler::recognise;
use crate::low::memory::Secret;
use crate::low::memory::fork::Lineage;
use generator::{Generator, Loan};

recognisable! {
    /// The generator of masks, seeded from a source that is checked first.
    ///
    /// It is AES-128 in counter mode where the processor's instructions make that the faster, and
    /// ChaCha12 everywhere else. Which masks a seed gives depends on the processor, on the sizes of
    /// the requests and on the crate's version, so do not use it as a stream cipher.
    ///
    /// ```
    /// use aes_finalists::masking::MaskRng;
    ///
    /// let mut first = MaskRng::from_os()?;
    /// // Any `rand_core::TryCryptoRng` can be the source. For other drivers, see `from_fn`.
    /// let second = MaskRng::from_source(&mut first)?;
    /// # Ok::<(), aes_finalists::Error>(())
    /// ```
    ///
    /// # Repeated masks
    ///
    /// It cannot be cloned, so masks cannot be repeated by accident. On Unix with the `getrandom`
    /// feature it notices the C library's `fork`, and the child gets other masks than its parent.
    ///
    /// It learns of that from `pthread_atfork`. So it misses `_Fork`, a raw `fork` or `clone`
    /// system call, a virtual machine's snapshot, and any fork on NuttX, LynxOS-178 or Managarm.
    /// After one of those, make a new generator, and new ciphers with it.
    pub struct MaskRng(Secret<Generator>);
}

impl MaskRng {
    /// Seeds a generator from the operating system.
    ///
    /// It needs the feature `getrandom`, and Windows or a Unix that the crate of that name supports.
    ///
    /// # Errors
    ///
    /// As [`from_source`](Self::from_source).
    #[cfg(all(
        feature = "getrandom",
        any(unix, windows),
        any(
            getrandom_backend = "custom",
            not(any(
                target_os = "l4re",
                target_os = "lynxos178",
                target_os = "managarm",
                target_os = "qurt",
                target_os = "rtems"
            ))
        )
    ))]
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
    #[inline]
    pub fn from_source<S: TryCryptoRng + ?Sized>(source: &mut S) -> Result<Self, Error> {
        Self::from_fn(|bytes| source.try_fill_bytes(bytes))
    }

    /// Seeds a generator from a function, which is called twice to fill 32 bytes.
    ///
    /// This suits a hardware generator whose driver is written for another version of
    /// `rand_core`, or for none. For 0.6 have its `RngCore` in scope, and for 0.9 its
    /// `TryRngCore`. The line is the same:
    ///
    /// ```
    /// # use aes_finalists::{masking::MaskRng, rand_core::TryRng};
    /// # let mut driver = MaskRng::from_os()?;
    /// let rng = MaskRng::from_fn(|bytes| driver.try_fill_bytes(bytes))?;
    /// # Ok::<(), aes_finalists::Error>(())
    /// ```
    ///
    /// A board with no generator can read 64 bytes from its host. They must be secret, and new
    /// each time: whoever knows them knows every mask.
    ///
    /// ```
    /// # use {aes_finalists::masking::MaskRng, std::io::Read};
    /// # let mut serial = std::io::Cursor::new(Vec::from_iter(0..64));
    /// let rng = MaskRng::from_fn(|bytes| serial.read_exact(bytes))?;
    /// # Ok::<(), aes_finalists::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`from_source`](Self::from_source).
    #[inline]
    pub fn from_fn<E>(mut fill: impl FnMut(&mut [u8]) -> Result<(), E>) -> Result<Self, Error> {
        let mut answers = Secret::new(const { [[0; seed::LEN]; 2] });
        for answer in answers.iter_mut() {
            fill(answer).map_err(|_| Error::EntropyFailed)?;
        }
        if seed::looks_stuck(&answers) {
            return Err(Error::EntropyConstant);
        }
        let lineage = Lineage::watch().ok_or(Error::EntropyFailed)?;
        Ok(Self(Secret::new(Generator::new(&answers[0], lineage))))
    }

    /// If `rng` is a `MaskRng`, owned or borrowed, no later state of it tells what it has given.
    #[inline(always)]
    pub(super) fn forget_if_ours<R>(rng: &mut R) {
        if let Ok(ours) = recognise::<Self, R>(rng) {
            ours.0.forget();
        }
    }

    #[inline(always)]
    fn lend<const N: usize>(&mut self) -> Loan<'_> {
        self.0.lend::<N>()
    }
}

impl TryRng for MaskRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.lend::<1>().read(0))
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        let loan = self.lend::<2>();
        Ok(u64::from(loan.read(0)) | u64::from(loan.read(1)) << 32)
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill(bytes);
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
