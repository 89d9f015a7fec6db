//! A copy of a table on the stack, under one mask for its indices and one for its entries.

use core::mem::MaybeUninit;

use crate::low::arch::for_each_four;
use crate::low::arch::frames::WordEntries;

/// Entry `i` is `table[(i ^ index_mask) % 512] ^ entry_mask`. It holds nothing but masks and
/// public data, and is read at addresses that vary.
pub(crate) struct MaskedCopy {
    pub table: WordEntries,
    pub index_mask: u32,
    pub entry_mask: u32,
}

impl MaskedCopy {
    /// Lends `f` a copy that is built in place. Clearing it first would add half to the time on a
    /// microcontroller, and moving it would double the stack.
    #[inline(always)]
    pub fn with(table: &[u32; 512], index_mask: u32, entry_mask: u32, f: impl FnOnce(&Self)) {
        f(Self::fill(&mut MaybeUninit::uninit(), table, index_mask, entry_mask));
    }

    #[inline(never)]
    fn fill<'c>(
        copy: &'c mut MaybeUninit<Self>,
        table: &[u32; 512],
        index_mask: u32,
        entry_mask: u32,
    ) -> &'c Self {
        let fields = copy.as_mut_ptr();
        // SAFETY: these are fields of `copy`, and the offsets are below 4.
        let columns: [*mut u32; 4] = unsafe {
            (&raw mut (*fields).index_mask).write(index_mask);
            (&raw mut (*fields).entry_mask).write(entry_mask);
            (&raw mut (*fields).table.guard).write(0);
            let entries = (&raw mut (*fields).table.entries).cast::<u32>();
            generate!(|column| entries.add((column ^ index_mask as usize) % 4))
        };
        let (groups, _) = table.as_chunks::<4>().0.as_chunks::<8>();
        let mut row = 0;
        for group in groups {
            for_each_four(
                group,
                inlined!(|words: [u32; 4]| {
                    let offset = row ^ ((index_mask << 2) as usize & 0x7f0);
                    unrolled!(|i| if i < 4 {
                        // SAFETY: a row's offset is a multiple of 16 bytes below 2048.
                        unsafe { columns[i].byte_add(offset).write(words[i] ^ entry_mask) };
                    });
                    row += 16;
                }),
            );
        }
        // SAFETY: XOR with a mask permutes the rows and the columns, so every entry was written.
        unsafe { copy.assume_init_ref() }
    }
}
