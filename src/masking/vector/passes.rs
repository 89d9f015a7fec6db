//! Dividing a batch among the widths of register.

use core::marker::PhantomData;

use rand_core::CryptoRng;

use super::pool::{AnyPool, Pool, Refills};
use super::{Batch, VectorMasking};
use crate::direction::Direction;
use crate::low::compiler::recognise;
use crate::low::memory::{FixedMultiplies, stack};
use crate::masking::MaskRng;
use crate::simd::{AesInstructions, Kernel, Simd, dispatch};

/// Whether this build may have vectors, and has the stack for them. Unoptimised, a pass would take
/// up to 1.4 MiB.
pub(crate) const IS_AVAILABLE: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
    && stack::HAS_ROOM
    && !cfg!(any(aes_finalists_unoptimised, aes_finalists_backend = "portable"));

/// From this many blocks on, every cipher draws several pools of masks.
const LONG_BATCH: usize = 64;

/// A cipher's masked subkeys, and its rounds on vectors of `N` shares.
pub(crate) trait VectorScheme<const N: usize> {
    /// The blocks that one pass takes for each 32-bit lane.
    const BLOCKS_PER_LANE: usize;

    /// The fewest blocks for which a pass on the narrowest registers beats the scalar code, with
    /// masks from AES instructions. Measured on an Ice Lake Xeon.
    const FEWEST_BLOCKS: usize;

    /// The most segments that all shares of a register may have together, for the stack's sake.
    /// Registers of one segment are always allowed.
    const MOST_SEGMENTS: usize = usize::MAX;

    /// Whether the rounds multiply.
    const MULTIPLIES: bool = false;

    /// Takes at most one pass of blocks through the rounds, and refreshes the stored subkeys.
    /// Mark it `#[inline(always)]`.
    fn pass<S: Simd, D: Direction>(&mut self, engine: &mut VectorMasking<S, N>, blocks: Batch<N>);
}

/// Takes as many blocks from the front of `blocks` through `scheme` as are quicker on vectors.
#[inline(always)]
pub(crate) fn crypt<K: VectorScheme<N>, D: Direction, R: CryptoRng, const N: usize>(
    scheme: &mut K,
    blocks: &mut Batch<N>,
    rng: &mut R,
) {
    if blocks.len() < K::FEWEST_BLOCKS || !stack::is_optimised::<R>() {
        return;
    }
    // Empty lanes take masks too, which costs more with a slower generator.
    let has_fast_masks =
        recognise::<MaskRng, R>(rng).is_ok() && AesInstructions::detect().is_some();
    let fewest = if has_fast_masks { K::FEWEST_BLOCKS } else { 2 * K::FEWEST_BLOCKS - 1 };
    if blocks.len() >= fewest {
        on_vectors::<K, D, N>(scheme, blocks, fewest, &mut |bytes| rng.fill_bytes(bytes));
    }
}

#[inline(never)]
fn on_vectors<K: VectorScheme<N>, D: Direction, const N: usize>(
    scheme: &mut K,
    blocks: &mut Batch<N>,
    fewest: usize,
    fill: &mut dyn FnMut(&mut [u8]),
) {
    let _multiplies = K::MULTIPLIES.then(FixedMultiplies::begin);
    let refills = if blocks.len() < LONG_BATCH { Refills::Half } else { Refills::Whole };
    let pool = &mut Pool::new(refills, fill);
    dispatch(Passes::<K, D, N> { scheme, blocks, fewest, pool, direction: PhantomData });
}

struct Passes<'a, 'b, K, D, const N: usize> {
    scheme: &'a mut K,
    blocks: &'a mut Batch<'b, N>,
    /// The fewest blocks that repay a pass.
    fewest: usize,
    pool: &'a mut AnyPool<'a>,
    direction: PhantomData<D>,
}

impl<K: VectorScheme<N>, D: Direction, const N: usize> Passes<'_, '_, K, D, N> {
    /// Runs passes for as long as the blocks would overfill the next narrower one.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) {
        if const { S::SEGMENTS == 1 || S::SEGMENTS * N <= K::MOST_SEGMENTS } {
            let full = K::BLOCKS_PER_LANE * S::LANES;
            let fewest = if S::SEGMENTS == 1 { self.fewest } else { full / 2 + 1 };
            let engine = &mut VectorMasking::new(simd, self.pool);
            while self.blocks.len() >= fewest {
                pass::<K, S, D, N>(self.scheme, engine, self.blocks.take(full));
            }
        }
    }
}

impl<K: VectorScheme<N>, D: Direction, const N: usize> Kernel for Passes<'_, '_, K, D, N> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(mut self, simd: S) {
        self.run(simd);
        self.run(simd.narrow());
        self.run(simd.narrow().narrow());
    }

    #[inline(always)]
    fn portable(self) {}
}

#[inline(always)]
fn pass<K: VectorScheme<N>, S: Simd, D: Direction, const N: usize>(
    scheme: &mut K,
    engine: &mut VectorMasking<S, N>,
    blocks: Batch<N>,
) {
    engine.simd.enter(inlined!(move || scheme.pass::<S, D>(engine, blocks)));
}
