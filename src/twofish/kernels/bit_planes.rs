//! The bitsliced kernel for large batches: one block in each bit of a register.
//!
//! A word takes 32 registers here, so the rounds work in place in a loop of their own.

use super::plane_mixing::{mds, xor};
use crate::direction::AnyDirection;
use crate::low::memory::Secret;
use crate::twofish::key_schedule::Schedule;
use crate::twofish::sbox::circuits::permute;
use crate::twofish::spec::{LAST_LAYER, LAYERS, ROUNDS};
use crate::words::{Bits, Block, PlaneWords, Planes, Register};

/// Takes up to `PlaneWords::<R>::BLOCKS` blocks through the cipher.
#[inline(always)]
pub(crate) fn run<R: Register>(
    register: R,
    schedule: &Schedule,
    blocks: &mut [Block],
    direction: AnyDirection,
) {
    register.enter(inlined!(move || run_inline(register, schedule, blocks, direction)));
}

#[inline(always)]
fn run_inline<R: Register>(
    register: R,
    schedule: &Schedule,
    blocks: &mut [Block],
    direction: AnyDirection,
) {
    let mut keys = Secret::new(Keys { sbox: [[0; 32]; LAST_LAYER], round: [[0; 32]; 2] });
    for layer in schedule.first_layer..LAST_LAYER {
        spread_bits(schedule.sbox[layer], &mut keys.sbox[layer]);
    }
    let [input, output] = schedule.subkeys.outer(direction);
    let mut state = PlaneWords(register).load(blocks);
    whiten(register, &mut state, input, &mut keys.round[0]);

    let [a, b, c, d] = &mut state;
    let (mut left, mut right) = ([a, b], [c, d]);
    let mut t = [Planes([register.splat(0); 32]); 2];
    for step in 0..ROUNDS {
        for (skew, t) in t.iter_mut().enumerate() {
            g(register, &keys.sbox, schedule.first_layer, left[skew], skew, t);
        }
        let round = if direction.decrypts() { ROUNDS - 1 - step } else { step };
        for (subkey, masks) in schedule.subkeys.of_round(round).into_iter().zip(&mut keys.round) {
            spread_bits(subkey, masks);
        }
        add_and_rotate(register, &t, &keys.round, &mut right, direction);
        core::mem::swap(&mut left, &mut right);
    }

    state.rotate_left(2);
    whiten(register, &mut state, output, &mut keys.round[0]);
    PlaneWords(register).store(&mut state, blocks);
}

/// For each bit of a key word, all ones or all zeros.
type Masks = [u32; 32];

#[derive(Clone, Copy)]
struct Keys {
    sbox: [Masks; LAST_LAYER],
    round: [Masks; 2],
}

/// Not inlined, so that the compiler knows nothing of the masks where they are used.
#[inline(never)]
fn spread_bits(word: u32, masks: &mut Masks) {
    *masks = generate!(|bit| ((word << (31 - bit)) as i32 >> 31) as u32);
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn whiten<R: Register>(
    register: R,
    state: &mut [Planes<R>; 4],
    subkeys: &[u32; 4],
    masks: &mut Masks,
) {
    for (word, &subkey) in state.iter_mut().zip(subkeys) {
        spread_bits(subkey, masks);
        for (plane, &mask) in word.0.iter_mut().zip(&*masks) {
            *plane = *plane ^ register.splat(mask);
        }
    }
}

/// Sets `output` to `g` of `word` rotated left by `skew` bytes.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn g<R: Register>(
    register: R,
    keys: &[Masks; LAST_LAYER],
    first_layer: usize,
    word: &Planes<R>,
    skew: usize,
    output: &mut Planes<R>,
) {
    let (bytes, _) = output.0.as_chunks_mut::<8>();
    for (column, output) in bytes.iter_mut().enumerate() {
        let mut byte = word.0.as_chunks::<8>().0[(column + 4 - skew) % 4];
        for (layer, permutations) in LAYERS.iter().enumerate().skip(first_layer) {
            byte = permute(permutations[column], byte);
            if let Some(key) = keys.get(layer) {
                byte = xor(byte, generate!(|i| register.splat(key[8 * column + i])));
            }
        }
        *output = byte;
    }
    bytes.copy_from_slice(&mds([bytes[0], bytes[1], bytes[2], bytes[3]]));
}

/// The rest of a round in one pass from the lowest bit up: four adders, and for each word of
/// `right` a XOR and a rotation by one bit.
#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn add_and_rotate<R: Register>(
    register: R,
    [t0, t1]: &[Planes<R>; 2],
    [k0, k1]: &[Masks; 2],
    [c, d]: &mut [&mut Planes<R>; 2],
    direction: AnyDirection,
) {
    let (xor_first, rotate_first) =
        if direction.decrypts() { (&mut d.0, &mut c.0) } else { (&mut c.0, &mut d.0) };
    // Both top planes are needed at the other end of the pass.
    let (mut below, top) = (rotate_first[31], xor_first[31]);
    let mut carries = [register.splat(0); 4];
    for bit in 0..32 {
        let sum = add(t0.0[bit], t1.0[bit], &mut carries[0]);
        let keyed = add(t1.0[bit], register.splat(k1[bit]), &mut carries[1]);
        let f0 = add(sum, register.splat(k0[bit]), &mut carries[2]);
        let f1 = add(sum, keyed, &mut carries[3]);
        let (early, late) = if direction.decrypts() { (f1, f0) } else { (f0, f1) };
        (rotate_first[bit], below) = (below ^ late, rotate_first[bit]);
        xor_first[(bit + 31) % 32] = if bit == 31 { top } else { xor_first[bit] } ^ early;
    }
}

/// One bit of a rippling sum.
#[inline(always)]
fn add<W: Bits>(a: W, b: W, carry: &mut W) -> W {
    let sum = a ^ b ^ *carry;
    *carry = (a ^ b).select(*carry, a);
    sum
}
