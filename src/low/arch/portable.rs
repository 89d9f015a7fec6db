//! A target with no vector back end.

use core::marker::PhantomData;

use crate::direction::Direction;
use crate::simd::aes::{AesKernel, Keys};
use crate::simd::{Kernel, Simd};
use crate::words::Block;

#[inline(always)]
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    kernel.portable()
}

/// This target has no AES instructions.
#[derive(Clone, Copy)]
pub(crate) enum AesInstructions {}

impl AesInstructions {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        None
    }

    pub fn name(self) -> &'static str {
        match self {}
    }

    pub fn lag_far_behind_vectors(self) -> bool {
        match self {}
    }

    pub fn run(self, _: impl AesKernel) {
        match self {}
    }

    pub fn run_narrow(self, _: impl AesKernel) {
        match self {}
    }

    pub fn crypt_block<D: Direction>(self, _: &Keys, _: usize, _: Block) -> Block {
        match self {}
    }
}

#[cfg(feature = "gcm")]
pub(super) mod carryless {
    use super::AesInstructions;
    use crate::simd::carryless::{CarrylessKernel, JointKernel};

    /// This target has no carry-less multiplication.
    #[derive(Clone, Copy)]
    pub(crate) enum Multipliers {}

    impl Multipliers {
        #[inline(always)]
        pub fn detect() -> Option<Self> {
            None
        }

        pub fn run(self, _: impl CarrylessKernel) {
            match self {}
        }

        pub fn run_narrow(self, _: impl CarrylessKernel) {
            match self {}
        }

        pub fn run_with(self, _: AesInstructions, _: impl JointKernel) {
            match self {}
        }
    }
}

/// Data that only vector kernels read. Here it takes no room, and a kernel that is compiled for
/// a vector all the same fails the build.
#[derive(Clone, Copy)]
pub(crate) struct VectorOnly<T>(PhantomData<T>);

impl<T: Copy> VectorOnly<T> {
    pub const fn new(_: T) -> Self {
        Self(PhantomData)
    }

    pub fn get<S: Simd>(&self, _: S) -> &T {
        absent::<S>()
    }

    pub fn get_mut<S: Simd>(&mut self, _: S) -> &mut T {
        absent::<S>()
    }
}

fn absent<S: Simd>() -> ! {
    const { assert!(S::LANES == 0, "a vector back end must declare `vector_only!()`") };
    unreachable!()
}
