//! AND and the carry tree, in frames. A sharing is `[share 0, share 1]` as they are stored.

use super::rotations::{AND_COVER, AND_CROSS, CONVERSION_CROSS, FRAME, LEVELS, Level};
use crate::low::compiler::opaque;
use crate::masking::Random;

/// A stored word. The tests compute with formulas instead.
pub(super) trait Lanes: Copy {
    fn xor(self, other: Self) -> Self;

    fn and(self, other: Self) -> Self;

    /// Rotates left, modulo 32. Arm folds this into the next gate.
    fn rol(self, distance: i32) -> Self;

    /// Computes the value now. Otherwise the compiler would take `a.rol(i).and(b.rol(j))` for a
    /// rotated product of other alignment, which is another word.
    fn pin(self) -> Self;

    /// The XOR that completes a product. Later gates see its result as a new secret.
    #[inline(always)]
    fn complete(self, last_term: Self, _other_share: Self) -> Self {
        self.xor(last_term)
    }
}

impl Lanes for u32 {
    #[inline(always)]
    fn xor(self, other: u32) -> u32 {
        opaque(self ^ other)
    }

    #[inline(always)]
    fn and(self, other: u32) -> u32 {
        opaque(self & other)
    }

    #[inline(always)]
    fn rol(self, distance: i32) -> u32 {
        self.rotate_left(distance as u32 % 32)
    }

    #[inline(always)]
    fn pin(self) -> u32 {
        opaque(self)
    }
}

#[inline(always)]
pub(super) fn xor<W: Lanes>([a0, a1]: [W; 2], [b0, b1]: [W; 2]) -> [W; 2] {
    [a0.xor(b0), a1.xor(b1)]
}

/// Adds `mask`, rotated by `offset`, to both shares.
#[inline(always)]
pub(super) fn remask<W: Lanes>(x: [W; 2], mask: W, offset: i32) -> [W; 2] {
    xor(x, [mask.rol(offset - FRAME), mask.rol(offset)])
}

/// `a & b` in eleven gates. The operands may be related, but a bare output of this gadget may
/// only be `b`: as `a`, it would meet its own partial sums.
#[inline(always)]
pub(super) fn and<W: Lanes>([a0, a1]: [W; 2], [b0, b1]: [W; 2], mask: W) -> [W; 2] {
    // `covered` and `cover` are a new sharing of `b`. Each is multiplied by both shares of `a`.
    let cover = mask.rol(-AND_COVER);
    let covered = b1.xor(b0.xor(cover).rol(FRAME));
    let sum = a1.and(covered).xor(mask);
    let sum = mask.and(a1.rol(AND_COVER - FRAME)).xor(sum.rol(AND_COVER - FRAME));
    let cross = a0.rol(AND_CROSS).pin().and(covered.rol(AND_CROSS - FRAME));
    let sum = cross.xor(sum.rol(AND_CROSS - AND_COVER));
    [sum.rol(-AND_CROSS).complete(a0.and(cover), mask), mask]
}

/// A sharing of `n0 & n1`: the carries that start in the sum of two arithmetic shares.
#[inline(always)]
pub(super) fn and_of_shares<W: Lanes>([n0, n1]: [W; 2], mask: W) -> [W; 2] {
    let covered = n1.xor(mask.rol(FRAME - CONVERSION_CROSS));
    let sum = mask.and(n0.rol(CONVERSION_CROSS)).xor(mask.rol(CONVERSION_CROSS - FRAME));
    [sum.rol(-CONVERSION_CROSS).complete(n0.and(covered.rol(-FRAME)), mask), mask]
}

/// Kogge and Stone's tree, with one fresh mask for each level: bit `i` of the result is the carry
/// into position `i`. The top bits of both signals must be clear, so rotations serve as shifts.
#[inline(always)]
pub(super) fn carries<W: Lanes>(
    generate: [W; 2],
    propagate: [W; 2],
    masks: &mut impl Random<W>,
) -> [W; 2] {
    let mut signals = Signals { generate, propagate };
    // Calls rather than a loop, so that the distances are constants at every opt-level.
    signals.advance::<0>(masks.draw());
    signals.advance::<1>(masks.draw());
    signals.advance::<2>(masks.draw());
    signals.advance::<3>(masks.draw());
    signals.advance::<4>(masks.draw());
    [signals.generate[0].rol(1), signals.generate[1].rol(1)]
}

struct Signals<W> {
    generate: [W; 2],
    propagate: [W; 2],
}

impl<W: Lanes> Signals<W> {
    #[inline(always)]
    fn advance<const LEVEL: usize>(&mut self, mask: W) {
        let Level { span, first_cross, second_cross, generate_mask } = LEVELS[LEVEL];
        let [p0, p1] = self.propagate;
        let (first, second) = (p0.rol(first_cross).pin(), p1.rol(second_cross - FRAME).pin());
        // `propagate & (x <<< span)`. The operands' masks are independent in every position.
        let pass = inlined!(|[x0, x1]: [W; 2], mask: W| {
            let sum = p1.and(x1.rol(span)).xor(mask);
            let sum =
                first.and(x1.rol(span + first_cross - FRAME)).xor(sum.rol(first_cross - FRAME));
            let sum =
                second.and(x0.rol(span + second_cross)).xor(sum.rol(second_cross - first_cross));
            [sum.rol(-second_cross).complete(p0.and(x0.rol(span)), mask), mask]
        });
        self.generate = xor(self.generate, pass(self.generate, mask.rol(generate_mask)));
        if LEVEL + 1 < LEVELS.len() {
            self.propagate = pass(self.propagate, mask);
        }
    }
}
