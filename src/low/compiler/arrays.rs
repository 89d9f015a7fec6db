//! Arrays and short loops whose code is always inlined.

/// `core::array::from_fn` for kernels, since the standard one is not always inlined.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn generate<T: Copy, const N: usize>(mut f: impl FnMut(usize) -> T) -> [T; N] {
    let mut items = [const { core::mem::MaybeUninit::<T>::uninit() }; N];
    let mut i = 0;
    while i < N {
        items[i].write(f(i));
        i += 1;
    }
    // SAFETY: the loop wrote all `N` items, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { items.as_ptr().cast::<[T; N]>().read() }
}

/// [`generate`] with the calls written out, if there are up to four, or eight. At opt-levels s and z
/// a loop would stay a loop, and keep its vectors in memory.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
pub(crate) fn generate_unrolled<T: Copy, const N: usize>(mut f: impl FnMut(usize) -> T) -> [T; N] {
    // SAFETY: in each arm that is reached, the array that is made has the type `[T; N]`.
    unsafe {
        match N {
            1 => core::mem::transmute_copy(&[f(0)]),
            2 => core::mem::transmute_copy(&[f(0), f(1)]),
            3 => core::mem::transmute_copy(&[f(0), f(1), f(2)]),
            4 => core::mem::transmute_copy(&[f(0), f(1), f(2), f(3)]),
            8 => core::mem::transmute_copy(&[f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)]),
            _ => generate(f),
        }
    }
}

/// The body of `unrolled!`.
#[inline(always)]
pub(crate) fn eight_times(mut f: impl FnMut(usize)) {
    f(0);
    f(1);
    f(2);
    f(3);
    f(4);
    f(5);
    f(6);
    f(7);
}
