//! Work that runs on the widest registers at hand.

use super::{Permute, Simd, dispatch};

/// Work that has a form for vector registers and one for processors without them.
///
/// [`dispatch`] calls `vector` inside [`Register::enter`], so mark it `#[inline(always)]`.
pub(crate) trait Kernel: Sized {
    type Output;

    fn vector<S: Simd>(self, simd: S) -> Self::Output;

    /// Runs in place of `vector` on instruction sets that permute words.
    #[inline(always)]
    fn permuting<S: Permute>(self, simd: S) -> Self::Output {
        self.vector(simd)
    }

    fn portable(self) -> Self::Output;
}

/// [`dispatch`] for work on 128 bit planes or more. Unoptimised, it runs on general-purpose
/// registers: each copy of a word of vectors would take 1 KiB of stack.
#[inline(always)]
pub(crate) fn dispatch_planes<K: Kernel>(kernel: K) -> K::Output {
    if const { cfg!(aes_finalists_unoptimised) } { kernel.portable() } else { dispatch(kernel) }
}

/// The name of the back end that [`dispatch`] chooses.
pub(crate) fn backend_name() -> &'static str {
    struct Name;

    impl Kernel for Name {
        type Output = &'static str;

        fn vector<S: Simd>(self, _: S) -> &'static str {
            S::NAME
        }

        fn permuting<S: Permute>(self, simd: S) -> &'static str {
            simd.extended().map_or(S::NAME, |_| S::Extended::NAME)
        }

        fn portable(self) -> &'static str {
            "portable"
        }
    }

    dispatch(Name)
}
