//! The masks of one call, taken from the generator in bulk.

use core::ops::Range;

use super::Lanes;
use crate::low::memory::wipe;
use crate::masking::Random;
use crate::simd::Simd;
use crate::words::Block;

/// Long enough that the generator runs at its full speed.
const LEN: usize = 8192;

/// `MaskRng` writes whole multiples of this straight to their place.
const STEP: usize = 512;

/// What the widest ChaCha12 makes at once. Less takes it as long.
const TWO_STEPS: usize = 2 * STEP;

/// How much of a pool is refilled at once. The value is the length that stays idle.
///
/// Held as a plain number it would have no bound, and every draw would keep its check: batches then
/// take up to 40% longer.
#[derive(Clone, Copy)]
pub(crate) enum Refills {
    Whole = 0,
    /// For a short batch, in which the masks that are left over would count.
    Half = LEN as isize / 2,
}

#[repr(align(64))]
struct Bytes([u8; LEN]);

/// Room for random bytes, and the function that makes them. It is wiped on drop.
pub(crate) struct Pool<F: ?Sized> {
    bytes: Bytes,
    refills: Refills,
    fill: F,
}

/// A pool with any generator.
pub(crate) type AnyPool<'r> = Pool<dyn FnMut(&mut [u8]) + 'r>;

impl<F: FnMut(&mut [u8])> Pool<F> {
    #[inline(always)]
    pub fn new(refills: Refills, fill: F) -> Self {
        Self { bytes: Bytes([0; LEN]), refills, fill }
    }
}

/// Hands out each byte of a pool once. It is small enough to be kept in registers.
pub(super) struct Cursor<'p> {
    pool: &'p mut AnyPool<'p>,
    spent: usize,
}

impl<'p> Cursor<'p> {
    /// Takes all that the pool holds as spent.
    #[inline(always)]
    pub fn new(pool: &'p mut AnyPool<'p>) -> Self {
        Self { pool, spent: LEN }
    }

    /// Gives `f` a copy to keep in registers, and goes on from where that stopped.
    ///
    /// `in_registers` would do the same, but its guard against unwinding splits a kernel into so
    /// many blocks that it takes twice as long to compile. No cursor outlives a panic.
    #[inline(always)]
    pub fn lend<T>(&mut self, f: impl FnOnce(Cursor<'_>) -> (T, Cursor<'_>)) -> T {
        let (result, copy) = f(Cursor { pool: self.pool, spent: self.spent });
        self.spent = copy.spent;
        result
    }

    #[inline(always)]
    pub fn take_blocks(&mut self, count: usize) -> &[Block] {
        self.take(count * size_of::<Block>()).as_chunks().0
    }

    /// Makes sure of `len` bytes, or of a full pool.
    ///
    /// Every draw checks for itself. After this the compiler can drop those checks, and with them
    /// the calls around which it would save every register.
    #[inline(always)]
    pub fn reserve(&mut self, len: usize) {
        if self.spent > LEN.saturating_sub(len) {
            // Only spent bytes need replacing. Unless the whole pool is wanted, some can wait, so
            // that no fresh mask is overwritten.
            let (start, end) = if len <= LEN - TWO_STEPS {
                let end = self.spent.next_multiple_of(align_of::<Bytes>());
                let idle = if len <= LEN / 2 - TWO_STEPS { self.pool.refills as usize } else { 0 };
                (idle + end % TWO_STEPS, end)
            } else {
                (0, self.spent.next_multiple_of(STEP))
            };
            refill(self.pool, start..end);
            self.spent = start;
        }
    }

    /// Calls `f` on each item, and lets it draw single words, `words` at most.
    #[inline(always)]
    pub fn for_each<T>(&mut self, items: &mut [T], words: usize, f: impl Fn(&mut T, &mut Cursor)) {
        let mut masks = Cursor { pool: self.pool, spent: self.spent };
        let (fours, rest) = items.as_chunks_mut::<4>();
        for four in fours {
            masks.reserve(4 * words * size_of::<u32>());
            four.iter_mut().for_each(|item| f(item, &mut masks));
        }
        rest.iter_mut().for_each(|item| f(item, &mut masks));
        // No register that is taken next may straddle two cache lines.
        self.spent = masks.spent.next_multiple_of(align_of::<Bytes>());
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> &[u8] {
        self.reserve(len);
        let start = self.spent;
        self.spent = start + len;
        &self.pool.bytes.0[start..][..len]
    }
}

#[cold]
#[inline(never)]
fn refill(pool: &mut AnyPool, range: Range<usize>) {
    (pool.fill)(&mut pool.bytes.0[range]);
}

impl Random<u32> for Cursor<'_> {
    #[inline(always)]
    fn draw(&mut self) -> u32 {
        u32::from_ne_bytes(self.take(4).as_chunks().0[0])
    }
}

/// Masks that have left the pool, and are read a register at a time.
#[derive(Clone, Copy)]
pub(super) struct Taken<'a, S> {
    pub simd: S,
    pub blocks: &'a [Block],
}

impl<S: Simd> Random<Lanes<S>> for Taken<'_, S> {
    #[inline(always)]
    fn draw(&mut self) -> Lanes<S> {
        let next;
        (next, self.blocks) = self.blocks.split_at(S::SEGMENTS);
        Lanes { simd: self.simd, bits: self.simd.load(next) }
    }
}

impl<F: ?Sized> Drop for Pool<F> {
    fn drop(&mut self) {
        wipe(&mut self.bytes.0, 0);
    }
}
