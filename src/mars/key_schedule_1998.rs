//! The key expansion of IBM's first-round submission, of 1998.

use super::key_schedule::{Scheduler, Version, inside_runs};
use super::spec::{SBOX, Subkeys};
use crate::key::{self, KeyLengths};
use crate::low::memory::Secret;

pub(super) const KEY_LENGTHS: KeyLengths =
    KeyLengths { cipher: "MARS of 1998", min: 16, max: 156, step: 4 };

pub(super) struct FirstRound;

impl Version for FirstRound {
    #[inline(always)]
    fn expand(mut engine: impl Scheduler<Word = u32>, key: &[u8], keys: &mut Subkeys) {
        // The specification's `T`, whose indices run from -7 to 39.
        let mut t = Secret::new([0; 7 + 40]);
        t[..7].copy_from_slice(&SBOX.0[..7]);
        let length = key.len() / 4;
        for (i, index) in (0..39).zip((0..length).cycle()) {
            t[7 + i] = (t[i] ^ t[5 + i]).rotate_left(3) ^ key::word(key, index) ^ i as u32;
        }
        let pool = &mut t[7..];
        pool[39] = length as u32;

        let mut previous = pool[0];
        for step in 1..7 * 40 + 1 {
            let word = &mut pool[step % 40];
            previous = word.wrapping_add(engine.entry(previous)).rotate_left(9);
            *word = previous;
        }
        for (i, word) in pool.iter().enumerate() {
            keys[7 * i % 40] = *word;
        }
        for i in (5..36).step_by(2) {
            keys[i] = fix(&mut engine, keys[i], keys[i + 3]);
        }
    }
}

/// As in the revised schedule, except that bit 31 changes too if it ends a long run of zeros.
#[inline(always)]
fn fix(engine: &mut impl Scheduler<Word = u32>, key: u32, rotation: u32) -> u32 {
    let word = key | 3;
    let inside = inside_runs(engine, word);
    let top = inside << 1 & !word & 1 << 31;
    let pattern = engine.pattern(key);
    word ^ engine.rotl_by(pattern, rotation) & (inside | top)
}
