//! What stands in for `fork.rs` where there is no `fork`, or no C library to ask.

#[derive(Clone, Copy)]
pub(crate) struct Lineage;

impl Lineage {
    #[inline(always)]
    pub fn watch() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    pub fn is_current(self) -> bool {
        true
    }

    pub fn adopt(&mut self) -> [u8; 32] {
        [0; 32]
    }
}
