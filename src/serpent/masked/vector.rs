//! Masked batches, with a block in each lane.

use super::Subkeys;
use crate::direction::Direction;
use crate::masking::Boolean;
use crate::masking::vector::{Batch, VectorMasking, VectorScheme, VectorWord};
use crate::serpent::key_schedule::RoundKeys;
use crate::serpent::rounds::{self, Layers};
use crate::serpent::sbox::fewest_ands::{self, apply};
use crate::simd::Simd;

impl<const N: usize> VectorScheme<N> for Subkeys<Boolean<N>> {
    const BLOCKS_PER_LANE: usize = 1;
    const FEWEST_BLOCKS: usize = 2;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        mut blocks: Batch<N>,
    ) {
        engine.refresh_keys(self.0.as_flattened_mut());
        let mut words = blocks.load(engine, 0, 0);
        engine.enter(inlined!(|engine| rounds::rolled::<D, _>(
            &mut Pass { keys: &self.0, engine },
            &mut words
        )));
        blocks.store(engine, 0, 0, &mut words);
    }
}

struct Pass<'a, 'p, S, const N: usize> {
    keys: &'a RoundKeys<Boolean<N>>,
    engine: &'a mut VectorMasking<'p, S, N>,
}

impl<S: Simd, const N: usize> Layers for Pass<'_, '_, S, N> {
    type Word = VectorWord<S, N>;

    #[inline(always)]
    fn round_key<D: Direction>(&mut self, n: usize) -> [Self::Word; 4] {
        self.engine.expect_refreshes(self.keys[n].len());
        registers!(|i| self.engine.key(&self.keys[n][i]))
    }

    #[inline(always)]
    fn substitute<D: Direction>(&mut self, n: usize, x: [Self::Word; 4]) -> [Self::Word; 4] {
        self.engine.expect_ands(fewest_ands::MOST_ANDS);
        match n % 8 {
            0 => apply::<0, D, _>(self.engine, x),
            1 => apply::<1, D, _>(self.engine, x),
            2 => apply::<2, D, _>(self.engine, x),
            3 => apply::<3, D, _>(self.engine, x),
            4 => apply::<4, D, _>(self.engine, x),
            5 => apply::<5, D, _>(self.engine, x),
            6 => apply::<6, D, _>(self.engine, x),
            _ => apply::<7, D, _>(self.engine, x),
        }
    }
}
