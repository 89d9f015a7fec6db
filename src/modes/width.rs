//! The register width of the modes' own work.

use crate::engine::{Kernel, Simd, dispatch};
use crate::{BlockCipher, Sealed};

/// A few 512-bit instructions lower the clock of a Skylake server by a fifth. Around a cipher
/// that uses none, such as AES there, that costs more than they gain.
#[derive(Clone, Copy)]
pub(super) enum Width {
    UpTo256,
    Widest,
}

impl Width {
    #[inline]
    pub fn around<const BLOCK: usize>(cipher: &impl BlockCipher<BLOCK>) -> Self {
        if cipher.prefers_widest_registers(Sealed(())) { Self::Widest } else { Self::UpTo256 }
    }

    #[inline(always)]
    pub fn dispatch<K: Kernel>(self, kernel: K) -> K::Output {
        dispatch(Limited(self, kernel))
    }
}

struct Limited<K>(Width, K);

impl<K: Kernel> Kernel for Limited<K> {
    type Output = K::Output;

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) -> K::Output {
        match self {
            Self(Width::UpTo256, kernel) if S::SEGMENTS > 2 => kernel.vector(simd.narrow()),
            Self(_, kernel) => kernel.vector(simd),
        }
    }

    #[inline(always)]
    fn portable(self) -> K::Output {
        self.1.portable()
    }
}
