//! Messerges' method: two shares, and an S-box that is recomputed in RAM under fresh masks.

use rand_core::CryptoRng;

use super::MaskedSbox;
use crate::engine::MaskedCopy;
use crate::mars::spec::SBOX;
use crate::masking::gadgets::refresh_boolean;
use crate::masking::{Boolean, Random, Share};

impl MaskedSbox<2> for MaskedCopy {
    #[inline(always)]
    fn with<R: CryptoRng>(rng: &mut R, f: impl FnOnce(&Self, &mut R)) {
        let (index_mask, entry_mask) = (rng.next_u32(), rng.next_u32());
        Self::with(&SBOX.0, index_mask, entry_mask, inlined!(|copy| f(copy, rng)));
    }

    #[inline(always)]
    fn entry<R: CryptoRng>(&self, index: Boolean<2>, rng: &mut R) -> Boolean<2> {
        let masks = [self.index_mask, self.entry_mask];
        Boolean(look_up(index.0, masks, |address| self.entries[address as usize % 512], rng))
    }

    #[inline(always)]
    fn half_entry<R: CryptoRng>(&self, half: usize, index: Boolean<2>, rng: &mut R) -> Boolean<2> {
        self.entry((index & 0xff) ^ (256 * half as u32), rng)
    }
}

/// The index mask is a whole word, so it also hides the bits above the index. The refresh parts
/// the entry from the mask that all entries share.
#[inline(always)]
fn look_up<W: Share>(
    [first, second]: [W; 2],
    [index_mask, entry_mask]: [W; 2],
    read: impl FnOnce(W) -> W,
    rng: &mut impl Random<W>,
) -> [W; 2] {
    refresh_boolean([read(first.xor(index_mask).xor(second)), entry_mask], rng)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::masking::gadgets::xor;
    use crate::masking::probing::{Probed, Tape, check_two_shares};

    type Three = Probed<3>;

    /// Looks up a word and then its entry under the same masks, and adds the two entries.
    fn twice(word: [Three; 2], masks: [Three; 2], rng: &mut impl Random<Three>) -> [Three; 2] {
        const TABLE: [u32; 8] = [3, 6, 0, 7, 1, 5, 2, 4];
        let value = |share: Three| {
            let mut value = 0;
            share.map(|share| core::mem::replace(&mut value, share));
            value
        };
        // The table is memory: only what goes in and comes out is a value to probe.
        let [m, r] = masks.map(value);
        let read =
            |address: Three| address.map(|v| TABLE[(v ^ m) as usize]).xor(Three::constant(r));
        let first = look_up(word, masks, read, rng);
        xor(first, look_up(first, masks, read, rng))
    }

    #[test]
    fn look_ups_under_the_same_masks_are_probe_isolating() {
        let gadget =
            |[word]: [_; 1], tape: &mut Tape| twice(word, [tape.draw(), tape.draw()], tape);
        assert_eq!(check_two_shares::<Three, 1>(gadget), Ok(()));
    }

    #[test]
    fn look_ups_without_a_refresh_are_caught() {
        let gadget = |[word]: [_; 1], tape: &mut Tape| {
            twice(word, [tape.draw(), tape.draw()], &mut Tape::Digits { rest: 0, bits_drawn: 0 })
        };
        assert!(check_two_shares::<Three, 1>(gadget).is_err());
    }
}
