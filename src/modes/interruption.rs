//! What a mode with a state does after a panic that its caller caught.

/// Whether a call began and did not end, because the cipher or its generator panicked.
///
/// Nobody knows how much of that call's input the state has taken in, so the mode must not go on.
#[derive(Clone, Copy)]
pub(super) struct Interruption {
    in_call: bool,
}

impl Interruption {
    pub const NONE: Self = Self { in_call: false };

    /// Panics if a call was interrupted. Where panics abort, none can have been.
    #[inline(always)]
    pub fn refuse(self) {
        assert!(!(cfg!(panic = "unwind") && self.in_call), "a panic interrupted this mode earlier");
    }

    #[inline(always)]
    pub fn begin_call(&mut self) {
        self.refuse();
        self.in_call = true;
    }

    #[inline(always)]
    pub fn end_call(&mut self) {
        self.in_call = false;
    }
}
