//! How many masks each gadget draws, for `n` shares.

use super::conversion::EXPONENTIAL_LIMIT;
use super::rotation::MULTIPLEXERS_FROM;

/// One for each pair of shares.
pub(crate) const fn and(n: usize) -> usize {
    n * (n - 1) / 2
}

pub(crate) const fn refresh(n: usize) -> usize {
    and(n)
}

pub(crate) const fn remask(n: usize) -> usize {
    n - 1
}

pub(crate) const fn mul(n: usize) -> usize {
    refresh(n) + and(n)
}

pub(crate) const fn add(n: usize) -> usize {
    if n == 2 { 3 } else { 7 * and(n) }
}

pub(crate) const fn to_boolean(n: usize) -> usize {
    if n == 1 { 0 } else { to_boolean(n / 2) + to_boolean(n.div_ceil(2)) + add(n) }
}

pub(crate) const fn to_arithmetic(n: usize) -> usize {
    match n {
        1 => 0,
        2..=EXPONENTIAL_LIMIT => n + 2 * to_arithmetic(n - 1),
        _ => n - 1 + to_boolean(n) + add(n) + refresh(n),
    }
}

pub(crate) const fn rotate_by_arithmetic(n: usize) -> usize {
    if n == 2 { refresh(n) } else { (n + 1) * refresh(n) }
}

pub(crate) const fn rotate_by_boolean(n: usize) -> usize {
    if n < MULTIPLEXERS_FROM { to_arithmetic(n) + rotate_by_arithmetic(n) } else { 5 * and(n) }
}

#[cfg(test)]
mod tests {
    use crate::masking::Random;
    use crate::masking::gadgets::{self, Rotation::Left, draws};

    struct Counter(usize);

    impl Random<u32> for Counter {
        fn draw(&mut self) -> u32 {
            self.0 += 1;
            0
        }
    }

    fn check<const N: usize>() {
        let x = [0u32; N];
        let count = |gadget: &dyn Fn(&mut Counter) -> [u32; N]| {
            let mut counter = Counter(0);
            gadget(&mut counter);
            counter.0
        };
        assert_eq!(count(&|rng| gadgets::and(x, x, rng)), draws::and(N));
        assert_eq!(count(&|rng| gadgets::refresh_boolean(x, rng)), draws::refresh(N));
        assert_eq!(count(&|rng| gadgets::remask_boolean(x, rng)), draws::remask(N));
        assert_eq!(count(&|rng| gadgets::mul(x, x, rng)), draws::mul(N));
        assert_eq!(count(&|rng| gadgets::add(x, x, rng)), draws::add(N));
        assert_eq!(count(&|rng| gadgets::to_boolean(x, rng)), draws::to_boolean(N));
        assert_eq!(count(&|rng| gadgets::to_arithmetic(x, rng)), draws::to_arithmetic(N));
        assert_eq!(
            count(&|rng| gadgets::rotate_by_arithmetic(x, x, Left, rng)),
            draws::rotate_by_arithmetic(N)
        );
        assert_eq!(
            count(&|rng| gadgets::rotate_by_boolean(x, x, Left, rng)),
            draws::rotate_by_boolean(N)
        );
    }

    #[test]
    fn each_gadget_draws_what_it_states() {
        check::<2>();
        check::<3>();
        check::<4>();
        check::<5>();
        check::<10>();
    }
}
