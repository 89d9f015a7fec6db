//! ChaCha12's stream on Thumb-2, in place of `chacha_stream.rs`.
//!
//! Three columns of the first round and four more steps do not depend on the counter, so they are
//! computed once for each key. The assembly does the rest.

use super::chacha::{self, CONSTANTS, COUNTER};
pub(super) use crate::low::arch::arm::chacha::ChaCha;
use crate::low::arch::arm::chacha::{B_ROTATION, D_ROTATION};

impl ChaCha {
    /// Computes `start` in place, so that no copy of the key is left on the stack.
    #[inline(always)]
    pub fn prepare(&mut self) {
        let x = &mut self.start;
        for column in 0..4 {
            let [a, b, c, d] = [column, column + 4, column + 8, column + 12];
            (x[a], x[b], x[c], x[d]) = (CONSTANTS[a], self.key[a], self.key[b], 0);
            if d != COUNTER {
                chacha::quarter_round(x, [a, b, c, d]);
            }
            x[b] = x[b].rotate_left(B_ROTATION);
            x[d] = x[d].rotate_left(D_ROTATION);
        }
        x[0] = x[0].wrapping_add(x[4].rotate_right(B_ROTATION));
        x[1] = x[1].wrapping_add(x[6].rotate_right(B_ROTATION));
        x[2] = x[2].wrapping_add(x[7].rotate_right(B_ROTATION));
        x[13] = x[2] ^ x[13].rotate_right(D_ROTATION);
        (x[10], x[11], x[12], x[13], x[14], x[15]) = (x[12], x[13], x[14], x[15], x[10], x[11]);
    }
}
