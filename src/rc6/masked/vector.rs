//! Masked batches, with a block in each lane.

use super::Subkeys;
use crate::direction::Direction;
use crate::masking::Boolean;
use crate::masking::gadgets::draws;
use crate::masking::vector::{Batch, VectorMasking, VectorScheme};
use crate::rc6::rounds;
use crate::rc6::spec::{LG_32, ROUNDS};
use crate::simd::Simd;

/// The masks for one subkey's half of a round, on two shares.
const HALF_ROUND: usize = draws::remask(2)
    + draws::mul(2)
    + draws::rotate_by_boolean(2)
    + draws::to_arithmetic(2)
    + 2 * draws::to_boolean(2);

impl<const N: usize> VectorScheme<N> for Subkeys<Boolean<N>> {
    const BLOCKS_PER_LANE: usize = 1;
    const FEWEST_BLOCKS: usize = 2;
    const MULTIPLIES: bool = true;

    #[inline(always)]
    fn pass<S: Simd, D: Direction>(
        &mut self,
        engine: &mut VectorMasking<S, N>,
        mut blocks: Batch<N>,
    ) {
        engine.refresh_arithmetic_keys(self.0.as_flattened_mut());
        let mut words = [blocks.load(engine, 0, 0)];
        engine.enter(inlined!(|engine| rounds::crypt_with::<_, D, 1>(
            engine,
            inlined!(|e, pair| {
                // With two shares a round is all inlined. With more, only its subkeys are.
                e.expect_ands(2 * if N == 2 { HALF_ROUND } else { 1 });
                registers!(|i| e.arithmetic_key(&self.0[pair][i]))
            }),
            (ROUNDS, LG_32),
            &mut words,
        )));
        blocks.store(engine, 0, 0, &mut words[0]);
    }
}
