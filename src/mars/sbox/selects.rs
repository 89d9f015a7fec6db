//! Look-ups for one block on cores that choose between two words in one instruction.

use super::Sbox;
use crate::low::arch::select_word;
use crate::mars::spec::{SBOX, WordTable};
use crate::words::{Bits, GateWords};

/// Bits 6 to 8 of an index name its group.
type Group = [u32; 64];

#[inline(always)]
pub(crate) const fn groups(WordTable(words): &WordTable) -> &[Group] {
    words.as_chunks().0
}

/// The XOR of all `groups`.
pub(crate) const fn parity(groups: &[Group]) -> Group {
    let (mut sum, mut i) = ([0; 64], 0);
    while i < 64 * groups.len() {
        sum[i % 64] ^= groups[i / 64][i % 64];
        i += 1;
    }
    sum
}

/// All ones if two indices lie in the same one of `groups`, whose number is a power of two.
#[inline(always)]
fn same_group(groups: &[Group], x: u32, y: u32) -> u32 {
    GateWords::spread_top_bit((((x ^ y) >> 6) & (groups.len() as u32 - 1)).wrapping_sub(1))
}

/// The entry for the low bits of `index`.
#[inline(never)]
pub(crate) fn look_up(groups: &[Group], index: u32) -> u32 {
    let mut entry = 0;
    for (group, i) in groups.iter().zip(0..) {
        entry ^= select_word(group, index) & same_group(groups, index, i << 6);
    }
    entry
}

/// Two entries in one scan, by the batch code of [`super::byte_planes`].
#[inline(never)]
pub(crate) fn look_up_twice(groups: &[Group], parity: &Group, [x, y]: [u32; 2]) -> [u32; 2] {
    let together = same_group(groups, x, y);
    let (mut first, mut second) = (0, select_word(parity, y) & together);
    for (group, i) in groups.iter().zip(0..) {
        let is_first = same_group(groups, x, i << 6);
        let found = select_word(group, is_first.select(x, y));
        first ^= found & is_first;
        second ^= found & (same_group(groups, y, i << 6) ^ together);
    }
    [first, second]
}

const HALVES: (&[Group], &[Group]) = groups(&SBOX).split_at(4);

/// The parities of `S0`, of `S1` and of `S`.
static PARITIES: [Group; 3] = [parity(HALVES.0), parity(HALVES.1), parity(groups(&SBOX))];

/// One block's look-ups with [`select_word`].
#[derive(Clone, Copy)]
pub(crate) struct SelectScan;

impl Sbox<u32> for SelectScan {
    #[inline(always)]
    fn entry(self, index: u32) -> u32 {
        look_up(groups(&SBOX), index)
    }

    #[inline(always)]
    fn byte_entries(self, word: u32) -> [u32; 4] {
        let [a, c] = look_up_twice(HALVES.0, &PARITIES[0], [word, word >> 16]);
        let [b, d] = look_up_twice(HALVES.1, &PARITIES[1], [word >> 8, word >> 24]);
        [a, b, c, d]
    }

    const ENTRIES_AT_ONCE: usize = 2;

    #[inline(always)]
    fn entries(self, [unused, x, y]: [u32; 3]) -> [u32; 3] {
        let [x, y] = look_up_twice(groups(&SBOX), &PARITIES[2], [x, y]);
        [unused, x, y]
    }
}
