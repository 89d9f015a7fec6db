//! Entry points that draw from `MaskRng`.

use aes_finalists::Error;
use aes_finalists::masking::MaskRng;

/// For the price of a random word.
#[macro_export]
macro_rules! mask_rng {
    () => {
        use $crate::aes_finalists::masking::MaskRng;
        use $crate::rand_core::Rng;

        $crate::setup!(MaskRng, |_key, mut pool| MaskRng::from_source(&mut pool));
        $crate::entries! {
            fn draw(rng: &mut MaskRng, words: &mut [u32; 1024]) {
                words.fill_with(|| rng.next_u32());
            }
        }
    };
}

/// For its stream from a known seed, in each way of drawing. `lab/src/generator.rs` is the calling side.
#[macro_export]
macro_rules! mask_rng_stream {
    () => {
        use core::slice::from_raw_parts_mut;

        use $crate::aes_finalists::masking::MaskRng;
        use $crate::rand_core::Rng;

        $crate::setup!(MaskRng, |answers, _| $crate::from_answers(answers));
        $crate::entries! {
            fn words(rng: &mut MaskRng, start: *mut u32, len: usize) {
                // SAFETY: the lab passes an aligned buffer that is longer than `len`.
                unsafe { from_raw_parts_mut(start, len / 4) }.fill_with(|| rng.next_u32());
            }

            fn bytes(rng: &mut MaskRng, start: *mut u8, len: usize) {
                // SAFETY: as above.
                rng.fill_bytes(unsafe { from_raw_parts_mut(start, len) });
            }

            fn unaligned(rng: &mut MaskRng, start: *mut u8, len: usize) {
                // SAFETY: as above.
                rng.fill_bytes(unsafe { from_raw_parts_mut(start.add(1), len) });
            }
        }
    };
}

/// Seeds from a source that gives these bytes, and then fails.
#[inline(always)]
pub fn from_answers(answers: &[u8]) -> Result<MaskRng, Error> {
    let mut answers = answers.iter();
    MaskRng::from_fn(|bytes| {
        bytes.iter_mut().try_for_each(|it| answers.next().map(|&byte| *it = byte).ok_or(()))
    })
}
