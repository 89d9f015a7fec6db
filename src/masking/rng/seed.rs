//! The check that a source of entropy is not stuck. Only its verdict reaches a branch.

use crate::low::compiler::opaque;

/// The bytes in a seed.
pub(super) const LEN: usize = 32;
const HALF: usize = LEN / 2;

/// The seed, and a second answer of the same source.
type Answers = [[u8; LEN]; 2];

/// Whether the answers are equal, or one of them repeats a pattern of up to 16 bytes.
#[inline(never)]
pub(super) fn looks_stuck(answers: &Answers) -> bool {
    let bytes = answers.as_flattened();
    let mut sound = differs_from_shifted(bytes, LEN);
    // Each shorter period has a multiple among these.
    for period in HALF / 2 + 1..=HALF {
        for answer in answers {
            sound &= differs_from_shifted(answer, period);
        }
    }
    sound == 0
}

/// 1 if any byte differs from the one `distance` places on, and otherwise 0.
///
/// There are 16 to 32 such pairs, so the first 16 and the last 16 cover them all.
#[inline(never)]
fn differs_from_shifted(bytes: &[u8], distance: usize) -> u32 {
    let difference = inlined!(|| {
        let late = bytes.get(distance..)?;
        let early = bytes.get(..late.len())?;
        let number = inlined!(|half: &[u8; HALF]| u128::from_ne_bytes(*half));
        let first = number(early.first_chunk()?) ^ number(late.first_chunk()?);
        Some(first | number(early.last_chunk()?) ^ number(late.last_chunk()?))
    });
    let wide = difference().unwrap_or(0);
    let word = opaque((wide | wide >> 32 | wide >> 64 | wide >> 96) as u32);
    opaque(word | opaque(word.wrapping_neg())) >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_definition([seed, check]: &Answers) -> bool {
        let periodic =
            |bytes: &[u8]| (1..=16).any(|period| bytes[period..] == bytes[..32 - period]);
        seed == check || periodic(seed) || periodic(check)
    }

    #[test]
    fn every_bit_counts_at_every_period() {
        let sound = core::array::from_fn(|i| 100 + i as u8);
        for period in 1..=LEN {
            let pattern = core::array::from_fn(|i| (i % period) as u8);
            for answers in [[pattern, sound], [sound, pattern], [pattern, pattern]] {
                assert_eq!(looks_stuck(&answers), by_definition(&answers), "{answers:?}");
                for bit in 0..2 * LEN * 8 {
                    let mut changed = answers;
                    changed.as_flattened_mut()[bit / 8] ^= 1 << (bit % 8);
                    assert_eq!(looks_stuck(&changed), by_definition(&changed), "{changed:?}");
                }
            }
        }
    }
}
