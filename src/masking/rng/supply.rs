//! Taking a gadget's masks with one check of the generator.

use rand_core::CryptoRng;

use super::generator::Loan;
use crate::low::compiler::recognise;
use crate::masking::{MaskRng, Random};

/// Masks for straight-line code. Drawing more than were reserved panics, with any generator.
pub(crate) struct Masks<'r, R> {
    source: Source<'r, R>,
    drawn: usize,
    reserved: usize,
}

enum Source<'r, R> {
    Lent(Loan<'r>),
    Asked(&'r mut R),
}

/// Reserves `N` masks, at most 40.
///
/// A [`MaskRng`], owned or borrowed, lends them from its buffer, and each draw is then one load.
/// Those that are not drawn are lost. Any other generator is asked at each draw.
#[inline(always)]
pub(crate) fn reserve<const N: usize, R: CryptoRng>(rng: &mut R) -> Masks<'_, R> {
    let source = match recognise::<MaskRng, R>(rng) {
        Ok(ours) => Source::Lent(ours.lend::<N>()),
        Err(other) => Source::Asked(other),
    };
    Masks { source, drawn: 0, reserved: N }
}

impl<R: CryptoRng> Random<u32> for Masks<'_, R> {
    #[inline(always)]
    fn draw(&mut self) -> u32 {
        let index = self.drawn;
        assert!(index < self.reserved, "a gadget drew more masks than it reserved");
        self.drawn = index + 1;
        match &mut self.source {
            Source::Lent(loan) => loan.read(index),
            Source::Asked(rng) => rng.next_u32(),
        }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::collections::BTreeSet;
    use std::vec::Vec;

    use chacha20::ChaCha12Rng;
    use rand_core::{Rng, SeedableRng};

    use super::*;

    fn other() -> ChaCha12Rng {
        ChaCha12Rng::seed_from_u64(1)
    }

    fn ours() -> MaskRng {
        MaskRng::from_source(&mut other()).unwrap()
    }

    fn take<const N: usize>(rng: &mut impl CryptoRng) -> [u32; N] {
        let mut masks = reserve::<N, _>(rng);
        core::array::from_fn(|_| masks.draw())
    }

    #[test]
    fn only_our_generator_lends() {
        assert!(matches!(reserve::<1, _>(&mut ours()).source, Source::Lent(_)));
        assert!(matches!(reserve::<1, _>(&mut &mut ours()).source, Source::Lent(_)));
        let mut expected = other();
        assert_eq!(take::<3>(&mut other()), core::array::from_fn(|_| expected.next_u32()));
    }

    #[test]
    fn loans_of_any_length_repeat_and_waste_nothing() {
        let mut rng = ours();
        let mut words = Vec::new();
        for _ in 0..200 {
            words.extend(take::<40>(&mut rng));
            words.extend(take::<7>(&mut &mut rng));
            words.push(rng.next_u32());
            words.extend(take::<23>(&mut rng));
        }
        let distinct = BTreeSet::from_iter(words.iter().copied());
        assert_eq!(distinct.len(), words.len());

        // All but a buffer's worth of them are the first words of the stream.
        let mut singly = ours();
        let early = words.iter().filter(|_| distinct.contains(&singly.next_u32())).count();
        assert!(words.len() - early <= size_of::<MaskRng>() / 4);
    }

    #[test]
    #[should_panic = "more masks than it reserved"]
    fn drawing_too_many_panics() {
        let mut rng = ours();
        let mut masks = reserve::<1, _>(&mut rng);
        masks.draw();
        masks.draw();
    }
}
