//! Counts the random bytes that a variant draws, in a run of its own that is not timed.

use crate::case::{Case, KEY_BITS, Task};
use crate::generators;
use aes_finalists::lab;
use aes_finalists::masking::{MaskRng, MaskedCipher};
use catalogue::{Subject, each_type};

/// The bytes for each block or key.
pub fn bytes_drawn(case: Case) -> usize {
    macro_rules! counter {
        (1, $subject:expr, $($unmasked:tt)*) => {
            ($subject, (|_| 0) as fn(Case) -> usize)
        };
        ($shares:tt, $subject:expr, $name:expr, $type:ty) => {
            ($subject, count::<$shares, $type>)
        };
    }
    let wanted = Subject::new(case.cipher, case.variant);
    let found = each_type!(counter, MaskRng).into_iter().find(|(subject, _)| *subject == wanted);
    found.expect("the cipher has this variant").1(case)
}

fn count<const SHARES: usize, C: MaskedCipher<SHARES, Generator = MaskRng>>(case: Case) -> usize {
    let cipher = C::with_key(&contenders::key(KEY_BITS), generators::take()).expect("a legal key");
    let for_key = lab::bytes_drawn(&cipher);
    match case.task {
        Task::KeySetup => return for_key,
        Task::Alone => cipher.encrypt(&mut [0; 16]),
        Task::Batch => cipher.encrypt_batch(&mut vec![[0; 16]; case.pieces()]),
    }
    (lab::bytes_drawn(&cipher) - for_key).div_ceil(case.pieces())
}
