//! The bitsliced kernel for large batches: one block in each bit of a register.

use super::circuits::permute;
use super::constants::{LAST_LAYER, LAYERS};
use super::key_schedule::{Schedule, Subkeys};
use super::linear::MDS_POLYNOMIAL;
use super::rounds::{Direction, Network, ROUNDS, mix};
use crate::engine::{Bits, Block, PlaneWords, Planes, Register, Words, generate, wipe};

/// Takes up to `PlaneWords::<R>::BLOCKS` blocks through the cipher.
#[inline(always)]
pub(super) fn run<R: Register, D: Direction>(
    register: R,
    schedule: &Schedule,
    blocks: &mut [Block],
) {
    register.enter(
        #[inline(always)]
        move || {
            let mut engine = PlaneWords(register);
            let zero = Planes([register.splat(0); 32]);
            let mut sbox_keys = [zero; LAST_LAYER];
            for layer in schedule.first_layer..LAST_LAYER {
                sbox_keys[layer] = engine.constant(schedule.sbox[layer]);
            }
            let (subkeys, first_layer) = (&schedule.subkeys, schedule.first_layer);
            let mut network = Sliced { engine, subkeys, sbox_keys: &sbox_keys, first_layer };
            let mut state = D::run(&mut network, engine.load(blocks), ROUNDS);
            engine.store(&mut state, blocks);
            wipe(&mut sbox_keys, zero);
        },
    );
}

struct Sliced<'k, R: Register> {
    engine: PlaneWords<R>,
    subkeys: &'k Subkeys,
    sbox_keys: &'k [Planes<R>; LAST_LAYER],
    first_layer: usize,
}

impl<R: Register> Sliced<'_, R> {
    /// `g` of `word` rotated left by `skew` bytes.
    #[inline(always)]
    fn g(&self, word: &Planes<R>, skew: usize) -> Planes<R> {
        self.engine.0.enter(
            #[inline(always)]
            || {
                let (bytes, _) = word.0.as_chunks::<8>();
                let y = generate(
                    #[inline(always)]
                    |column| self.sbox(column, bytes[(column + 4 - skew) % 4]),
                );
                let bytes = mds(y);
                Planes(generate(
                    #[inline(always)]
                    |i| bytes[i / 8][i % 8],
                ))
            },
        )
    }

    #[inline(always)]
    fn sbox(&self, column: usize, mut byte: [R::Lanes; 8]) -> [R::Lanes; 8] {
        for (layer, permutations) in LAYERS.iter().enumerate().skip(self.first_layer) {
            byte = permute(permutations[column], byte);
            if let Some(key) = self.sbox_keys.get(layer) {
                byte = xor(byte, key.0.as_chunks().0[column]);
            }
        }
        byte
    }
}

impl<R: Register> Network for Sliced<'_, R> {
    type Word = Planes<R>;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [Planes<R>; 2] {
        let [even, odd] = self.subkeys.0[pair];
        [self.engine.constant(even), self.engine.constant(odd)]
    }

    #[inline(always)]
    fn f(&mut self, a: Planes<R>, b: Planes<R>, round: usize) -> [Planes<R>; 2] {
        let t = [self.g(&a, 0), self.g(&b, 1)];
        let [k0, k1] = self.subkeys.of_round(round);
        let keys = [self.engine.constant(k0), self.engine.constant(k1)];
        mix(&mut self.engine, t, keys)
    }
}

/// The MDS matrix, in the form that [`mds`](super::linear::mds) shows.
#[inline(always)]
fn mds<W: Bits>([y0, y1, y2, y3]: [[W; 8]; 4]) -> [[W; 8]; 4] {
    let (inner, outer) = (xor(y1, y2), xor(y0, y3));
    let all = xor(inner, outer);
    [row(all, y1, y0), row(all, inner, y3), row(all, outer, y2), row(all, xor(y0, y2), y1)]
}

/// `all + middle / x + (all - left_out) / x²`.
#[inline(always)]
fn row<W: Bits>(all: [W; 8], middle: [W; 8], left_out: [W; 8]) -> [W; 8] {
    xor(all, halve(xor(middle, halve(xor(all, left_out)))))
}

#[inline(always)]
fn halve<W: Bits>(byte: [W; 8]) -> [W; 8] {
    generate(
        #[inline(always)]
        |i| match i {
            7 => byte[0],
            _ if MDS_POLYNOMIAL >> (i + 1) & 1 == 1 => byte[i + 1] ^ byte[0],
            _ => byte[i + 1],
        },
    )
}

#[inline(always)]
fn xor<W: Bits>(a: [W; 8], b: [W; 8]) -> [W; 8] {
    generate(
        #[inline(always)]
        |i| a[i] ^ b[i],
    )
}
