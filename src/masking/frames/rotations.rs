//! The distances by which the gadgets rotate, all to the left and modulo 32.
//!
//! Each cross product of two shares is formed at a rotation of its own, so that no other word
//! holds the matching mask in the same position. The values come from a search with the check in
//! `exact`, which still holds the gadgets to them.

/// `engine::frames::FRAME`, for sums of distances.
pub(super) const FRAME: i32 = crate::low::arch::frames::FRAME as i32;

/// A rotation that the control without frames also drops.
const fn apart(distance: i32) -> i32 {
    if FRAME == 0 { 0 } else { distance }
}

/// In an AND, how far the mask that covers `b` is from the mask of the output.
pub(super) const AND_COVER: i32 = apart(19);

/// In an AND, where share 0 of `a` meets the covered `b`.
pub(super) const AND_CROSS: i32 = apart(30);

/// In the conversion to Boolean shares, where share 0 meets the mask.
pub(super) const CONVERSION_CROSS: i32 = apart(21);

/// One level of the carry tree.
pub(super) struct Level {
    /// How far carries have moved before this level.
    pub span: i32,
    /// Where share 0 of *propagate* meets share 1 of the other operand.
    pub first_cross: i32,
    /// Where share 1 of *propagate* meets share 0 of the other operand.
    pub second_cross: i32,
    /// How far the mask of *generate* is from that of *propagate*, so that one word serves both.
    pub generate_mask: i32,
}

pub(super) const LEVELS: [Level; 5] = [
    Level { span: 1, first_cross: apart(7), second_cross: apart(4), generate_mask: 16 },
    Level { span: 2, first_cross: apart(31), second_cross: apart(10), generate_mask: 30 },
    Level { span: 4, first_cross: apart(1), second_cross: apart(16), generate_mask: 2 },
    Level { span: 8, first_cross: apart(28), second_cross: apart(19), generate_mask: 12 },
    Level { span: 16, first_cross: apart(4), second_cross: apart(1), generate_mask: 10 },
];

/// How far apart the words of a round key take their one new mask. It is even and `FRAME` is odd,
/// so no share 0 lines up with any share 1.
pub(super) const KEY_WORD_STEP: i32 = 2;

/// The same for a pair of arithmetic subkeys.
pub(super) const KEY_PAIR_STEP: i32 = 16;
