//! The same memory as words and as bytes.

/// Words as the blocks that vectors store.
#[inline(always)]
pub(crate) fn as_blocks(words: &mut [u32]) -> &mut [[u8; 16]] {
    // SAFETY: four words have the size of a block, which needs no alignment. Any bits are valid.
    unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), words.len() / 4) }
}

/// Groups of bytes as groups of words, if they are aligned.
#[inline(always)]
pub(crate) fn as_words<const BYTES: usize, const WORDS: usize>(
    groups: &mut [[u8; BYTES]],
) -> Option<&mut [[u32; WORDS]]> {
    const { assert!(BYTES == 4 * WORDS) };
    let first = groups.as_mut_ptr().cast::<[u32; WORDS]>();
    // SAFETY: the items are aligned and have the same size, and any bits are valid.
    first.is_aligned().then(|| unsafe { core::slice::from_raw_parts_mut(first, groups.len()) })
}
