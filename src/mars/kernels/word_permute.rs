//! The kernel for registers that permute words, where a look-up needs no change of layout.

use super::unmasked::Unmasked;
use super::word_lanes::{Batch, BatchSbox, State};
use crate::direction::AnyDirection;
use crate::mars::key_schedule::Version;
use crate::mars::rounds::{self, Mixer, Mixing};
use crate::mars::sbox::Sbox;
use crate::mars::spec::{CORE_ROUNDS, SBOX, Subkeys};
use crate::simd::{Permute, Vector};
use crate::words::{Block, Interleaved, Native, Scalar, Word, read_words};

#[inline(always)]
pub(crate) fn expand_key<V: Version>(simd: impl Permute, key: &[u8], keys: &mut Subkeys) {
    V::expand(Unmasked(Native(Scalar), OneIndex(simd)), key, keys);
}

#[inline(always)]
pub(crate) fn crypt<S: Permute>(
    simd: S,
    keys: &Subkeys,
    direction: AnyDirection,
    blocks: &mut [Block],
) {
    for batch in blocks.chunks_mut(2 * S::LANES) {
        if batch.len() > S::LANES {
            Batch::<_, _, 2>(simd, BlockPerLane).crypt(keys, direction, batch);
        } else if batch.len() > S::SEGMENTS {
            Batch::<_, _, 1>(simd, BlockPerLane).crypt(keys, direction, batch);
        } else {
            crypt_few(simd, keys, direction, batch);
        }
    }
}

/// Encrypts or decrypts up to `S::SEGMENTS` blocks.
#[inline(always)]
fn crypt_few<S: Permute>(simd: S, keys: &Subkeys, direction: AnyDirection, blocks: &mut [Block]) {
    let engine = &mut Unmasked(Native(simd), BlockPerSegment(simd));
    let state = spread_words(simd, simd.load(blocks));
    let [a, b, c, d] = rounds::crypt(engine, keys, CORE_ROUNDS, direction, state);
    a.zip_low_32(b).zip_low_64(c.zip_low_32(d)).store(blocks);
}

/// The S-box for a batch: each lane belongs to another block.
struct BlockPerLane;

impl<S: Permute, const N: usize> BatchSbox<S, N> for BlockPerLane {
    #[inline(always)]
    fn entry(simd: S, index: [S::Lanes; N]) -> [S::Lanes; N] {
        generate!(|i| simd.look_up_9(&SBOX.0, index[i]))
    }

    #[inline(always)]
    fn mix(batch: &mut Batch<S, Self, N>, mixing: Mixing, state: State<S, N>) -> State<S, N> {
        rounds::mix(batch, mixing, state)
    }
}

impl<S: Permute, const N: usize> Mixer for Batch<S, BlockPerLane, N> {
    #[inline(always)]
    fn byte_entries(&mut self, word: Self::Word) -> [Self::Word; 4] {
        generate!(|byte| {
            Interleaved(generate!(|i| self
                .0
                .look_up_8(SBOX.half(byte % 2), word.0[i].shr(8 * byte as u32))))
        })
    }
}

/// The S-box for a few blocks. A word fills a segment, so one look-up serves its four bytes.
#[derive(Clone, Copy)]
struct BlockPerSegment<S>(S);

impl<S: Permute> Sbox<S::Lanes> for BlockPerSegment<S> {
    #[inline(always)]
    fn entry(self, index: S::Lanes) -> S::Lanes {
        self.0.look_up_9(&SBOX.0, index)
    }

    #[inline(always)]
    fn byte_entries(self, word: S::Lanes) -> [S::Lanes; 4] {
        const BYTE_PER_LANE: Block =
            [0, 128, 128, 128, 1, 128, 128, 128, 2, 128, 128, 128, 3, 128, 128, 128];
        const BIT_8: Block = [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0];
        let simd = self.0;
        let indices = word.shuffle(simd.broadcast(&BYTE_PER_LANE)) | simd.broadcast(&BIT_8);
        spread_words(simd, simd.look_up_9(&SBOX.0, indices))
    }

    const ENTRIES_AT_ONCE: usize = 3;

    #[inline(always)]
    fn entries(self, [x, y, z]: [S::Lanes; 3]) -> [S::Lanes; 3] {
        let [x, y, z, _] = spread_words(self.0, self.entry(x.zip_low_32(y).zip_low_64(z)));
        [x, y, z]
    }
}

/// Fills each segment of register `i` with that segment's word `i`.
#[inline(always)]
fn spread_words<S: Permute>(simd: S, words: S::Lanes) -> [S::Lanes; 4] {
    generate!(|i| words.shuffle(simd.splat(0x0302_0100 + 0x0404_0404 * i as u32)))
}

/// The S-box for the key schedule, whose words are scalars.
#[derive(Clone, Copy)]
struct OneIndex<S>(S);

impl<S: Permute> OneIndex<S> {
    #[inline(always)]
    fn first_lane(lanes: S::Lanes) -> u32 {
        let mut blocks = [[0; 16]; 4];
        lanes.store(&mut blocks);
        read_words(&blocks[0])[0]
    }
}

impl<S: Permute> Sbox<u32> for OneIndex<S> {
    #[inline(always)]
    fn entry(self, index: u32) -> u32 {
        Self::first_lane(self.0.look_up_9(&SBOX.0, self.0.splat(index)))
    }

    #[inline(always)]
    fn byte_entries(self, word: u32) -> [u32; 4] {
        BlockPerSegment(self.0).byte_entries(self.0.splat(word)).map(Self::first_lane)
    }
}
