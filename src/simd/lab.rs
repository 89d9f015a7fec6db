//! Running one build on each of its back ends, for this crate's own checks.
//!
//! Lowering the result of detection runs the code that an ordinary build runs on an older
//! processor. A build for each back end would take three times as long.

use super::backend_name;

/// A back end that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Backend {
    /// The name that `Debug` shows on a cipher.
    pub name: &'static str,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    level: u8,
}

impl Backend {
    /// From the narrowest.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    pub fn all() -> impl Iterator<Item = Self> {
        crate::low::arch::levels().map(|(name, level)| Self { name, level })
    }

    /// Only x86-64 has a choice.
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    pub fn all() -> impl Iterator<Item = Self> {
        [Self { name: backend_name() }].into_iter()
    }

    /// Makes the whole process use this back end. Ciphers that were made before may give wrong bytes.
    pub fn select(self) {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        crate::low::arch::select_level(self.level);
        assert_eq!(backend_name(), self.name, "another back end runs than the one selected");
    }
}
