//! What the vector types of all architectures have in common.

/// Implements an operator or trait methods with one intrinsic each.
macro_rules! intrinsics {
    ($($method:ident = $intrinsic:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: a vector exists only on a processor that has its instructions.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

/// Implements the bitwise operators of a vector.
macro_rules! bitwise {
    ($(<const $flag:ident>)? for $vector:ty: $xor:ident, $and:ident, $or:ident) => {
        impl$(<const $flag: bool>)? core::ops::BitXor for $vector {
            type Output = Self;
            intrinsics!(bitxor = $xor;);
        }

        impl$(<const $flag: bool>)? core::ops::BitAnd for $vector {
            type Output = Self;
            intrinsics!(bitand = $and;);
        }

        impl$(<const $flag: bool>)? core::ops::BitOr for $vector {
            type Output = Self;
            intrinsics!(bitor = $or;);
        }

        impl$(<const $flag: bool>)? core::ops::Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.simd().splat(!0)
            }
        }
    };
}

/// Implements `Register`'s loads and stores of words, for a `Simd` token.
macro_rules! transposed_words {
    () => {
        #[inline(always)]
        fn load_words(self, blocks: &[Block]) -> [Self::Lanes; 4] {
            simd::transpose_words(simd::load_registers(self, blocks))
        }

        #[inline(always)]
        fn store_words(self, words: [Self::Lanes; 4], blocks: &mut [Block]) {
            simd::store_registers(self, simd::transpose_words(words), blocks);
        }
    };
}

/// Declares `VectorOnly` for an architecture that has vectors.
macro_rules! vector_only {
    () => {
        /// Data that only vector kernels read, so that other targets need not store it.
        #[derive(Clone, Copy)]
        pub(crate) struct VectorOnly<T>(T);

        impl<T: Copy> VectorOnly<T> {
            #[inline(always)]
            pub const fn new(value: T) -> Self {
                Self(value)
            }

            #[inline(always)]
            pub fn get(&self, _: impl crate::simd::Simd) -> &T {
                &self.0
            }

            #[inline(always)]
            pub fn get_mut(&mut self, _: impl crate::simd::Simd) -> &mut T {
                &mut self.0
            }
        }
    };
}
