//! Every gadget is PINI with two and with three shares, and known-bad ones are caught.

use super::conversion::{psi, to_arithmetic_by_adding};
use super::probing::{Probed, Tape, check_three_shares, check_two_shares};
use super::rotation::rotate_by_multiplexers;
use super::*;
use crate::masking::Random;

type Two = Probed<2>;
type Three = Probed<3>;
/// Rotation needs a word size that is a power of two.
type Four = Probed<4>;

const LEFT: Rotation = Rotation::Left;
const RIGHT: Rotation = Rotation::Right;

/// The check takes one output, so this gives the XOR of the sum and the carry.
fn one_bit<W: Share, const N: usize>(
    [a, b, mut carry]: [[W; N]; 3],
    rng: &mut impl Random<W>,
) -> [W; N] {
    xor(full_adder(a, b, &mut carry, rng), carry)
}

/// Rows that are rotations of two operands, and the XOR of the sum's rows.
fn rows<W: Share, const N: usize, const ROWS: usize>(
    operands: [[W; N]; 2],
    rng: &mut impl Random<W>,
) -> [W; N] {
    let [mut a, b] =
        operands.map(|x| generate!(|row| x.map(|share| share.rotl_by(share.constant(row as u32)))));
    add_rows::<W, N, ROWS>(&mut a, &b, rng);
    a.into_iter().reduce(xor).unwrap()
}

mod two_shares {
    use super::*;

    #[test]
    fn refreshes() {
        check_two_shares::<Four, 1>(|[x], rng| refresh_boolean(x, rng)).unwrap();
        check_two_shares::<Four, 1>(|[x], rng| refresh_arithmetic(x, rng)).unwrap();
        check_two_shares::<Four, 1>(|[x], rng| remask_boolean(x, rng)).unwrap();
        check_two_shares::<Four, 1>(|[x], rng| remask_arithmetic(x, rng)).unwrap();
    }

    #[test]
    fn products() {
        check_two_shares::<Four, 2>(|[a, b], rng| and(a, b, rng)).unwrap();
        check_two_shares::<Three, 2>(|[a, b], rng| mul(a, b, rng)).unwrap();
        check_two_shares::<Four, 1>(|[x], rng| mul(x, x, rng)).unwrap();
    }

    #[test]
    fn adder() {
        check_two_shares::<Three, 2>(|[a, b], rng| add(a, b, rng)).unwrap();
        check_two_shares::<Four, 1>(|[x], rng| add(x, linear(x, |x| x << 1), rng)).unwrap();
    }

    #[test]
    fn sliced_adders() {
        check_two_shares::<Two, 3>(one_bit).unwrap();
        check_two_shares::<Two, 2>(rows::<_, 2, 1>).unwrap();
        check_two_shares::<Two, 2>(rows::<_, 2, 2>).unwrap();
    }

    #[test]
    fn conversions() {
        check_two_shares::<Four, 1>(|[x], rng| to_boolean(x, rng)).unwrap();
        check_two_shares::<Four, 1>(|[x], rng| to_arithmetic(x, rng)).unwrap();
    }

    #[test]
    fn rotations() {
        check_two_shares::<Four, 2>(|[x, k], rng| rotate_by_arithmetic(x, k, LEFT, rng)).unwrap();
        check_two_shares::<Four, 2>(|[x, k], rng| rotate_by_arithmetic(x, k, RIGHT, rng)).unwrap();
        check_two_shares::<Four, 1>(|[x], rng| rotate_by_boolean(x, x, LEFT, rng)).unwrap();
    }
}

mod three_shares {
    use super::*;

    #[test]
    fn refreshes() {
        check_three_shares::<Three, 1>(|[x], rng| refresh_boolean(x, rng)).unwrap();
        check_three_shares::<Three, 1>(|[x], rng| refresh_arithmetic(x, rng)).unwrap();
        check_three_shares::<Three, 1>(|[x], rng| remask_boolean(x, rng)).unwrap();
        check_three_shares::<Three, 1>(|[x], rng| remask_arithmetic(x, rng)).unwrap();
    }

    #[test]
    fn products() {
        check_three_shares::<Three, 2>(|[a, b], rng| and(a, b, rng)).unwrap();
        check_three_shares::<Three, 2>(|[a, b], rng| mul(a, b, rng)).unwrap();
        check_three_shares::<Three, 1>(|[x], rng| mul(x, x, rng)).unwrap();
    }

    #[test]
    fn adder() {
        check_three_shares::<Three, 2>(|[a, b], rng| add(a, b, rng)).unwrap();
    }

    #[test]
    fn sliced_adders() {
        check_three_shares::<Three, 3>(one_bit).unwrap();
        check_three_shares::<Three, 2>(rows::<_, 3, 2>).unwrap();
    }

    #[test]
    fn arithmetic_to_boolean() {
        check_three_shares::<Three, 1>(|[x], rng| to_boolean(x, rng)).unwrap();
    }

    #[test]
    fn boolean_to_arithmetic() {
        check_three_shares::<Three, 1>(|[x], rng| to_arithmetic(x, rng)).unwrap();
    }

    /// The ciphers reach this form and the next only with more shares than can be checked.
    #[test]
    #[ignore = "takes half a minute"]
    fn boolean_to_arithmetic_by_adding() {
        check_three_shares::<Three, 1>(|[x], rng| to_arithmetic_by_adding(&x, rng)).unwrap();
    }

    #[test]
    fn rotation_by_multiplexers() {
        check_three_shares::<Four, 2>(|[x, k], rng| rotate_by_multiplexers(x, k, LEFT, rng))
            .unwrap();
    }

    #[test]
    fn rotations() {
        check_three_shares::<Four, 2>(|[x, k], rng| rotate_by_arithmetic(x, k, LEFT, rng)).unwrap();
        check_three_shares::<Four, 2>(|[x, k], rng| rotate_by_boolean(x, k, RIGHT, rng)).unwrap();
    }
}

mod controls {
    use super::*;

    /// Ishai, Sahai and Wagner's product, which is safe only on independent sharings.
    fn isw<W: Share, const N: usize>(
        [a, b]: [[W; N]; 2],
        [plus, minus, times]: [fn(W, W) -> W; 3],
        rng: &mut impl Random<W>,
    ) -> [W; N] {
        let mut c: [W; N] = generate!(|i| times(a[i], b[i]));
        for i in 0..N {
            for j in i + 1..N {
                let r = rng.draw();
                c[i] = plus(c[i], r);
                c[j] = plus(c[j], plus(minus(times(a[i], b[j]), r), times(a[j], b[i])));
            }
        }
        c
    }

    const GATES: [fn(Three, Three) -> Three; 3] = [Share::xor, Share::xor, Share::and];
    const RING: [fn(Three, Three) -> Three; 3] = [Share::add, Share::sub, Share::mul];

    #[test]
    fn plain_isw_fails() {
        check_two_shares(|inputs, rng| isw(inputs, GATES, rng)).unwrap_err();
        check_three_shares(|inputs, rng| isw(inputs, GATES, rng)).unwrap_err();
    }

    #[test]
    fn sliced_adders_without_masks_fail() {
        check_two_shares::<Two, 3>(|inputs, _| one_bit(inputs, &mut Tape::zeros())).unwrap_err();
        check_three_shares::<Three, 2>(|x, _| rows::<_, 3, 2>(x, &mut Tape::zeros())).unwrap_err();
    }

    #[test]
    fn unrefreshed_squaring_fails() {
        check_two_shares(|[x], rng| isw([x, x], RING, rng)).unwrap_err();
        check_three_shares(|[x], rng| isw([x, x], RING, rng)).unwrap_err();
    }

    /// Messerges (2000) computes `x` or `!x`, as a random bit decides.
    #[test]
    fn messerges_conversion_fails() {
        let verdict = check_two_shares::<Three, 1>(|[[masked, mask]], rng| {
            let flip = Random::<Three>::draw(rng).spread(0);
            let b = flip.xor(mask);
            [b.xor(masked).sub(b).add(flip).xor(flip), mask]
        });
        // Values 0 to 2 are the draw, `flip` and `b`. Value 3 is the one that Coron and Goubin found.
        assert_eq!(verdict, Err(std::vec![crate::masking::gadgets::probing::Probe::Internal(3)]));
    }

    #[test]
    fn goubins_conversion_without_its_refresh_fails() {
        check_two_shares::<Three, 1>(|[[x0, x1]], rng| {
            let r = rng.draw();
            [psi(x0, r).xor(x0).xor(psi(x0, x1.xor(r))), x1]
        })
        .unwrap_err();
    }

    /// This one is subtle, and draws too much to enumerate: it shows that sampling has power.
    #[test]
    fn rotation_with_only_its_outer_refreshes_fails() {
        check_three_shares::<Four, 2>(|[x, amount], rng: &mut Tape| {
            let x = refresh_boolean(x, rng);
            let x = amount.iter().fold(x, |x, &k| x.map(|share| share.rotl_by(k)));
            refresh_boolean(x, rng)
        })
        .unwrap_err();
    }
}
