//! The stack that a masked type's batches take.

use probes::Stack;

use super::Subject;
use crate::support::cipher::Direction::{Decrypt, Encrypt};

/// 48 KiB, less the buffer that a mode adds.
const LIMIT: usize = (48 - 8) << 10;

pub fn a_call_fits_its_stack(subject: &Subject) {
    let cipher = (subject.with_key)(&[1; 32]).unwrap();
    // A pass of each width, and then scalar code.
    let mut blocks = vec![0; (512 + 256 + 128 + 1) * subject.definition.block_len];
    let mut stack = Stack::new();
    for direction in [Encrypt, Decrypt] {
        let depth = stack.run(&mut || cipher.crypt_batch(direction, &mut blocks)).len();
        assert!((100..=LIMIT).contains(&depth), "{direction:?} took {depth} bytes");
    }
}
